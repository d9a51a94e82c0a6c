package dev.sluice.internal.text;

import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.format.Document;
import dev.sluice.internal.mapping.ColumnMatcher;
import dev.sluice.internal.mapping.SentField;
import dev.sluice.internal.mapping.TableSettings;
import dev.sluice.internal.mapping.Transform;
import dev.sluice.internal.spelling.Conventions;
import dev.sluice.internal.spelling.ReadAhead;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Binds each input of a load to the table. A stream is not opened before its turn. */
public final class Layouts {
  /**
   * What the server contributes to reading values.
   *
   * @param moneyHasPoint whether the server reads money with a decimal point
   */
  public record Context(
      Conventions.Context conventions, boolean moneyHasPoint, ReadAhead readAhead) {}

  private final List<Document> documents;
  private final TableInfo table;
  private final TableSettings settings;
  private final Context context;
  private final ColumnMatcher matcher;
  private final Map<Integer, Layout> bound = new ConcurrentHashMap<>();
  private final List<Document> streams;
  private final Map<String, Integer> provedByFiles = new ConcurrentHashMap<>();
  private final Set<String> folderFields = new LinkedHashSet<>();
  private volatile Transform transform;

  public Layouts(
      List<Document> documents, TableInfo table, TableSettings settings, Context context) {
    this.documents = documents;
    this.streams = documents.stream().filter(Document::isStream).toList();
    this.table = table;
    this.settings = settings;
    this.context = context;
    matcher = new ColumnMatcher(table, settings, documents.get(0).settings().strict);
    transform = Transform.of(settings, matcher);
    documents.forEach(document -> folderFields.addAll(document.folderFields().keySet()));
  }

  /** Returns the names of the fields in any input's folders. */
  Set<String> folderFields() {
    return folderFields;
  }

  public ColumnMatcher matcher() {
    return matcher;
  }

  public Transform transform() {
    return transform;
  }

  /** Binds the inputs anew, with these computed columns' own fields as text. */
  public void readAsText(Set<String> rawFields) {
    transform = transform.readingAsText(rawFields);
    bound.clear();
    provedByFiles.clear();
  }

  /** Returns the layouts that can be known before the load starts. */
  List<Layout> known() {
    return documents.stream()
        .filter(d -> d.index() == 0 || d.isRereadable())
        .map(d -> of(d.index()))
        .toList();
  }

  /** Returns the columns that any input bound so far may give values for. */
  public Set<String> provided() {
    return bound.values().stream()
        .flatMap(layout ->
            layout.sparse()
                ? layout.slots().stream().map(SentField::name)
                : layout.provided().stream())
        .collect(Collectors.toSet());
  }

  /** Says whether every row gives values for the same columns. */
  public boolean isUniform() {
    List<Layout> known = known();
    return known.size() == documents.size()
        && known.stream()
            .allMatch(
                layout -> !layout.sparse() && layout.provided().equals(known.get(0).provided()));
  }

  /** Returns the input's layout if it has one by now. */
  @Nullable Layout ifBound(int document) {
    return bound.get(document);
  }

  Layout of(int document) {
    Layout previous = bound.get(document - 1);
    return bound.computeIfAbsent(
        document,
        index ->
            new LayoutBinder(table, settings, context, this).bind(documents.get(index), previous));
  }

  /**
   * Returns every convention that the files prove for a column, and the streams that come before
   * the asking input. A later stream has not begun.
   */
  int provedFor(String column, Document asking) {
    return provedByFiles.computeIfAbsent(
            column, name -> proved(name, documents.stream().filter(d -> !d.isStream())))
        | proved(column, streams.stream().filter(d -> d.index() < asking.index()));
  }

  private int proved(String column, Stream<Document> inputs) {
    return inputs
        .mapToInt(input -> of(input.index()).conventions().provedFor(column))
        .reduce(0, (a, b) -> a | b);
  }
}
