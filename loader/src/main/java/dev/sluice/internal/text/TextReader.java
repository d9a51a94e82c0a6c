package dev.sluice.internal.text;

import dev.sluice.internal.base.Words;
import dev.sluice.internal.format.Block;
import dev.sluice.internal.format.BlockReader;
import dev.sluice.internal.format.Document;
import dev.sluice.internal.input.DecompressAhead;
import dev.sluice.internal.input.SheetText;
import dev.sluice.internal.source.BatchReader;
import dev.sluice.internal.source.Span;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Reads the documents one after another.
 *
 * @param binding binds each document in its turn, since a stream must not be opened before. It
 *     gives no layout to a pass that only looks at the records
 */
record TextReader(
    List<Document> documents,
    BlockReader blocks,
    DecompressAhead ahead,
    List<Span> committed,
    IntFunction<@Nullable Layout> binding,
    Consumer<CharSequence> notices)
    implements BatchReader {
  private static final int MOST_NOTES = 10;

  @Override
  public void forEach(BatchReader.Receiver receiver) throws InterruptedException {
    var nullWords = new NullWords(notices);
    for (Document document : documents) {
      Layout layout = binding.apply(document.index());
      if (!blocks.reachedLimit()) {
        document.fetchAhead();
        ahead.reach(document.index());
      }
      blocks.open(document, committed);
      long noted = 0;
      TotalsRow totals = layout == null ? null : TotalsRow.of(layout, blocks.sample(), committed);
      // A row in doubt must not be committed before it is known not to be the last.
      Queue<Block> held = new ArrayDeque<>();
      for (Block block = blocks.next(); block != null; block = blocks.next()) {
        if (layout != null) {
          noted = note(block, noted);
          nullWords.lookAt(block, layout);
        }
        if (totals != null && totals.advance(block) && !send(held, document, receiver)) {
          return;
        }
        held.add(block);
        if ((totals == null || !totals.isInDoubt()) && !send(held, document, receiver)) {
          return;
        }
      }
      if (totals != null && totals.isInDoubt() && !blocks.reachedLimit()) {
        throw totals.failure();
      } else if (!send(held, document, receiver)) {
        return;
      }
      if (noted > MOST_NOTES) {
        notices.accept(
            "%s: skipped %s more such lines."
                .formatted(document.name(), Words.count(noted - MOST_NOTES)));
      }
      noteMergedCells(document);
      noteFooter(document);
    }
  }

  /** Empties the queue, or returns false if the receiver wants no more. */
  private boolean send(Queue<Block> held, Document document, BatchReader.Receiver receiver)
      throws InterruptedException {
    while (!held.isEmpty()) {
      if (!receiver.accept(new TextBatch(held.remove(), document, blocks))) {
        return false;
      }
    }
    return true;
  }

  /** Passes on an input's first notes of skipped lines, and returns how many it has had. */
  private long note(Block block, long earlier) {
    block.warning().ifPresent(notices);
    List<String> skipped = block.skipped();
    skipped.subList(0, Math.clamp(MOST_NOTES - earlier, 0, skipped.size())).forEach(notices);
    return earlier + skipped.size();
  }

  private void noteFooter(Document document) {
    document.footer().stream()
        .filter(line -> !line.isBlank())
        .limit(MOST_NOTES)
        .map(line -> document.sheet() == null ? line : line.replaceAll("(^|\t+).", " "))
        .forEach(line ->
            notices.accept(
                document.name() + ": skipped as a footer: " + Words.quoted(line.strip())));
  }

  /** A sheet lists its merged cells after its rows. Those in its titles and header do no harm. */
  private void noteMergedCells(Document document) {
    long headerEnd = document.settings().skipLines + document.dialect().preamble().lines();
    Optional.ofNullable(document.sheet())
        .flatMap(SheetText::lowestMergedRange)
        .filter(range -> range.lastRow() > headerEnd)
        .ifPresent(range ->
            notices.accept(
                "%s has merged cells, such as %s. Only the first cell of each has its value."
                    .formatted(document.name(), range.reference())));
  }

  @Override
  public void requireUnchanged() {
    documents.forEach(Document::requireUnchanged);
  }

  @Override
  public OptionalDouble fraction() {
    long size = documents.stream().mapToLong(Document::size).sum();
    return size > 0 && documents.stream().allMatch(document -> document.size() >= 0)
        ? OptionalDouble.of(Math.min((double) blocks.consumed() / size, 1))
        : OptionalDouble.empty();
  }

  @Override
  public void close() {
    blocks.close();
    ahead.close();
  }
}
