package dev.sluice.internal.columnar;

import dev.sluice.internal.format.Document;
import dev.sluice.internal.objects.BoundTyped;
import dev.sluice.internal.objects.CommittedSpans;
import dev.sluice.internal.source.BatchReader;
import dev.sluice.internal.source.Span;
import dev.sluice.report.Batching;
import dev.sluice.spi.ColumnarFile;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;

/** One pass over the files: it cuts batches, and checks and passes over what is committed. */
final class ColumnarReader implements BatchReader {
  /** A scan begins to fetch as it is opened, which hides a remote file's round trips. */
  private static final int FILES_AHEAD = 2;

  private final List<ColumnarInput> inputs;
  private final BoundTyped bound;
  private final Batching batching;
  private final Map<Integer, List<Span>> committed;
  private final Runnable checkpoint;
  private final long wanted;
  private final AtomicLong position = new AtomicLong();
  private final Deque<ColumnarFile.Scan> scans = new ArrayDeque<>();
  private long sequence;

  ColumnarReader(
      List<ColumnarInput> inputs,
      BoundTyped bound,
      Batching batching,
      long limit,
      List<Span> committed,
      Runnable checkpoint) {
    this.inputs = inputs;
    this.bound = bound;
    this.batching = batching;
    this.committed = committed.stream().collect(Collectors.groupingBy(Span::document));
    this.checkpoint = checkpoint;
    wanted = Math.min(inputs.stream().mapToLong(ColumnarInput::rows).sum(), limit);
  }

  @Override
  public void forEach(Receiver receiver) throws InterruptedException {
    int opened = 0;
    long rowsOpened = 0;
    for (int index = 0; index < inputs.size(); index++) {
      for (;
          opened < inputs.size()
              && (opened == index || (opened <= index + FILES_AHEAD && rowsOpened < wanted));
          opened++) {
        scans.add(inputs.get(opened).scan(bound.layout(opened).read()));
        rowsOpened += inputs.get(opened).rows();
      }
      try (ColumnarFile.Scan scan = scans.remove()) {
        if (!read(index, scan, receiver)) {
          return;
        }
      } catch (IOException e) {
        throw ColumnarInput.failure(inputs.get(index).document(), e);
      }
    }
  }

  /** Says whether the pass goes on. */
  private boolean read(int index, ColumnarFile.Scan scan, Receiver receiver)
      throws IOException, InterruptedException {
    Document document = inputs.get(index).document();
    var spans = new CommittedSpans(document.name(), committed.getOrDefault(index, List.of()));
    int ownFields = bound.layout(index).read().size();
    FolderValues constants = FolderValues.of(document, bound.layout(index));
    for (long row = 0; row < inputs.get(index).rows(); ) {
      long left = wanted - position.get();
      if (left == 0) {
        return false;
      }
      checkpoint.run();
      int most = (int) Math.min(Math.min(batching.batchSize(), left), spans.runFrom(row));
      ColumnarFile.Batch rows = scan.next(most, batching.batchBytes());
      // Afterwards, so that no byte of another version is ever used.
      document.requireUnchanged();
      var batch =
          new ColumnarBatch(
              document, sequence, row, position.getAndAdd(rows.size()), rows, ownFields, constants);
      if (spans.covers(row)) {
        spans.passOver(row + batch.size(), batch.checksum());
        batch.release();
      } else if (receiver.accept(batch)) {
        sequence++;
      } else {
        return false;
      }
      row += batch.size();
    }
    spans.requireAllPassed();
    return true;
  }

  @Override
  public void requireUnchanged() {
    inputs.forEach(input -> input.document().requireUnchanged());
  }

  @Override
  public OptionalDouble fraction() {
    return wanted > 0
        ? OptionalDouble.of((double) position.get() / wanted)
        : OptionalDouble.empty();
  }

  @Override
  public void close() {
    scans.forEach(ColumnarFile.Scan::close);
  }
}
