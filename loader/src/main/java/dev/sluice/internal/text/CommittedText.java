package dev.sluice.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.groupingBy;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Message;
import dev.sluice.internal.format.Block;
import dev.sluice.internal.format.BlockReader;
import dev.sluice.internal.format.Document;
import dev.sluice.internal.source.Span;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32C;

/**
 * Checks that what an earlier run committed means the same to this one. The upper half of a span's
 * checksum stands for the folder values that its rows got, and is zero if they got none.
 */
final class CommittedText {
  private static final BlockReader.Limits LIMITS =
      new BlockReader.Limits(Integer.MAX_VALUE, 1 << 18, Long.MAX_VALUE);

  private final List<Document> documents;
  private final Layouts layouts;
  private final Map<Integer, List<Span>> spans;

  CommittedText(List<Document> documents, Layouts layouts, List<Span> committed) {
    this.documents = documents;
    this.layouts = layouts;
    spans = committed.stream().collect(groupingBy(Span::document));
  }

  /** Returns the upper half of the checksums of an input with these folders. */
  static long markOf(Folders folders) {
    if (folders.sent().isEmpty()) {
      return 0;
    }
    var checksum = new CRC32C();
    for (Folders.Sent one : folders.sent()) {
      String value = one.field().value();
      checksum.update(
          (one.slot().name() + (value == null ? "/" : "=" + value + "/")).getBytes(UTF_8));
    }
    return (checksum.getValue() | 1) << Integer.SIZE;
  }

  static long markOf(Span span) {
    return span.checksum() >>> Integer.SIZE << Integer.SIZE;
  }

  /**
   * Makes the checks that must come before any record is loaded.
   *
   * @param byPlace whether the ledger knows the inputs only by their place, and not by name
   */
  void requireSameFiles(boolean byPlace) {
    for (Document document : documents) {
      int index = document.index();
      if (spans.containsKey(index) && !document.isStream()) {
        if (byPlace && index > 0 && !spans.containsKey(index - 1)) {
          // If the inputs have moved up, the one before looks new although it is loaded.
          layouts.of(index);
          readThrough(document, spans.getOrDefault(index, List.of()));
        }
        requireSameFolders(index);
      }
    }
  }

  private static void readThrough(Document document, List<Span> committed) {
    long last = committed.stream().mapToLong(Span::offset).max().orElse(0);
    try (var reader = new BlockReader(LIMITS, Long.MAX_VALUE).knowingInputsByPlace(true)) {
      reader.open(document, committed);
      for (Block block = reader.next();
          block != null && block.origin().offset() < last;
          block = reader.next()) {
        reader.recycle(block);
      }
    }
  }

  /** Binds the input, and throws if its committed rows got other folder values than it has now. */
  void requireSameFolders(int document) {
    Layout layout = layouts.of(document);
    long mark = markOf(layout.folders());
    for (Span span : spans.getOrDefault(document, List.of())) {
      if (markOf(span) != mark && (markOf(span) != 0 || !layout.folders().spare())) {
        throw markOf(span) == 0 ? begunWithout(layout) : begunWithOthers(layout);
      }
    }
  }

  private static Failure begunWithout(Layout layout) {
    List<String> names =
        layout.folders().sent().stream().map(one -> one.field().name()).distinct().toList();
    return new Failure(
        "This load began without reading %s from folder names, as older versions did, so the rest of %s would not match its committed rows."
            .formatted(String.join(", ", names), layout.document().name()),
        Message.of(
            "Delete the rows that it loaded, and use --restart. Or, if no file has such a field"
                + " itself, finish it as it began with %s.",
            Message.join(
                " ", names.stream().map(name -> Message.of("--ignore %s", name)).toList())));
  }

  private static Failure begunWithOthers(Layout layout) {
    return new Failure(
        "The rows that this load committed got other values from folder names than those of %s would now."
            .formatted(layout.document().name()),
        Message.of(
            "Give it the paths and settings that it began with. Or delete the rows that it loaded,"
                + " and use --restart."));
  }
}
