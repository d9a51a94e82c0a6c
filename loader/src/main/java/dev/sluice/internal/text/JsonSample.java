package dev.sluice.internal.text;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Message;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.catalog.Column;
import dev.sluice.internal.format.Block;
import dev.sluice.internal.format.Document;
import dev.sluice.internal.format.JsonOutline;
import dev.sluice.internal.format.JsonPaths;
import dev.sluice.internal.format.JsonSplitter;
import dev.sluice.internal.format.OpenKeys;
import dev.sluice.internal.format.RecordCursor;
import dev.sluice.internal.mapping.ColumnMatcher;
import dev.sluice.internal.mapping.Transform;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The keys of an input's first JSON records, and whether they are the ones meant for the table. */
final class JsonSample {
  private final Document document;
  private final Block sample;
  private final JsonPaths paths;
  private final ColumnMatcher matcher;
  private final Transform transform;
  private final List<String> keys;

  JsonSample(
      Document document,
      Block sample,
      JsonPaths paths,
      ColumnMatcher matcher,
      Transform transform) {
    this.document = document;
    this.sample = sample;
    this.paths = paths;
    this.matcher = matcher;
    this.transform = transform;
    var seen = new OpenKeys(paths, key -> paths.isParent(key) && isUnknown(key));
    var records = new RecordCursor(new JsonSplitter(seen, List.of()), 0);
    for (records.open(sample); records.nextWellFormed(); ) {
      // Splitting a record adds its keys.
    }
    keys = sample.count() > 0 ? seen.names() : document.outline().keys();
  }

  List<String> keys() {
    return keys;
  }

  private boolean isLoaded(String key) {
    return !matcher.isIgnored(key) && (matcher.of(key) != null || transform.nameOf(key) != null);
  }

  private boolean isUnknown(String key) {
    return !matcher.isIgnored(key) && !isLoaded(key);
  }

  /**
   * Throws if what the table wants lies deeper: in an array of records, or in nested objects.
   *
   * @param lenient whether a key that has no column is no fault in itself
   */
  void requireRightLevel(boolean lenient) {
    JsonOutline outline = document.outline();
    if (outline.keys().stream().noneMatch(paths::isParent)) {
      outline.requireRecord(document.name(), keys, this::isLoaded);
    }
    if (sample.count() == 0
        || keys.stream().noneMatch(this::isUnknown)
        || (lenient && keys.stream().anyMatch(this::isLoaded))) {
      return;
    }
    Map<String, String> byColumn = new LinkedHashMap<>();
    for (List<String> path : JsonOutline.nestedKeys(sample)) {
      Column column = matcher.of(path.getLast());
      if (column != null
          && !paths.isParent(path.getFirst())
          && isUnknown(path.getFirst())
          && keys.stream().noneMatch(key -> column.equals(matcher.of(key)))) {
        byColumn.putIfAbsent(column.name(), String.join(".", path));
      }
    }
    if (!byColumn.isEmpty()) {
      throw nested(byColumn);
    }
  }

  private Failure nested(Map<String, String> byColumn) {
    List<String> unknown = keys.stream().filter(this::isUnknown).map(Words::quoted).toList();
    return new Failure(
        "%s: no column matches %s, but one matches the nested key %s."
            .formatted(
                document.place(sample.line(0)),
                Words.shortened(String.join(", ", unknown), 1000),
                Words.quoted(byColumn.values().iterator().next())),
        Message.of(
            "Use %s --extra-fields ignore to load what matches. Or leave out a whole key with --ignore.",
            Message.join(
                " ",
                byColumn.entrySet().stream()
                    .map(pair -> Message.of("--map %s=%s", pair.getValue(), pair.getKey()))
                    .toList())));
  }
}
