package dev.sluice.internal.load;

import static java.util.Objects.requireNonNull;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.format.Block;
import dev.sluice.internal.format.BlockReader;
import dev.sluice.internal.format.Document;
import dev.sluice.internal.format.Span;
import dev.sluice.internal.mapping.Layouts;
import dev.sluice.report.Batching;
import dev.sluice.sink.BufferedDataSink;
import dev.sluice.sink.SluiceException;
import java.time.Duration;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.LongPredicate;

/** One pass over the input: the reader on this thread, feeding workers through the sink. */
final class Feed {
  interface Worker {
    void handle(Block block) throws InterruptedException;
  }

  private final Job job;
  private final Batching batching;
  private final List<Span> committed;
  private IntConsumer beforeDocument = index -> {};
  private LongPredicate wanted = sequence -> true;
  private long lastSequence = Long.MAX_VALUE;
  private boolean throttled;
  private boolean drains;

  Feed(Job job, Batching batching, List<Span> committed) {
    this.job = job;
    this.batching = batching;
    this.committed = committed;
  }

  /**
   * Makes this the pass that loads: it binds each input in its turn, and keeps to the rate limit.
   */
  Feed loading(Layouts layouts) {
    beforeDocument = layouts::of;
    throttled = true;
    return this;
  }

  Feed only(long first, long last) {
    wanted = sequence -> sequence >= first;
    lastSequence = last;
    throttled = false;
    return this;
  }

  /** Lets the batches before an unreadable record be written. */
  Feed draining() {
    drains = true;
    return this;
  }

  /** Throws the first failure of the reader or a worker, as it was thrown. */
  void run(String phase, Worker worker) {
    Duration interval = job.run().flushInterval;
    var limits =
        new BlockReader.Limits(
            batching.batchSize(),
            batching.batchBytes(),
            interval == null ? Long.MAX_VALUE : interval.toNanos());
    try (var reader = new BlockReader(limits, job.documents().get(0).settings().limit)) {
      // The reader cuts whole batches straight from the file's bytes, so each is one item to the
      // sink.
      BufferedDataSink<Block> sink =
          BufferedDataSink.<Block>builder(blocks -> work(worker, blocks.get(0), reader))
              .batchSize(1)
              .queueLimit(batching.queueLimit())
              .workers(batching.workers())
              .build();
      boolean sized = job.documents().stream().allMatch(document -> document.size() >= 0);
      long size = sized ? job.documents().stream().mapToLong(Document::size).sum() : -1;
      job.meters()
          .begin(new Meters.Pass(sink, reader, size, batching.queueLimit(), System.nanoTime()));
      job.meters().phase(phase);
      job.stopper().watch(sink);
      try {
        readInto(sink, reader);
        sink.close();
        job.documents().forEach(Document::requireUnchanged);
      } catch (RuntimeException | Error | InterruptedException e) {
        throw shutDown(sink, e);
      } finally {
        job.stopper().watch(null);
      }
    }
  }

  private void readInto(BufferedDataSink<Block> sink, BlockReader reader)
      throws InterruptedException {
    var throttle = new Throttle(job.run(), job.stopper()::check);
    for (Document document : job.documents()) {
      beforeDocument.accept(document.index());
      reader.open(document, committed);
      for (Block block = reader.next(); block != null; block = reader.next()) {
        long sequence = block.origin().sequence();
        boolean waits = block.isOutsize(batching.batchBytes());
        if (sequence > lastSequence) {
          return;
        } else if (wanted.test(sequence)) {
          job.meters().throttled.addAndGet(throttled ? throttle.admit(block) : 0);
          sink.push(block);
        } else {
          reader.recycle(block);
        }
        if (waits) {
          sink.flush();
        }
      }
    }
  }

  private void work(Worker worker, Block block, BlockReader reader) throws InterruptedException {
    long start = System.nanoTime();
    try {
      worker.handle(block);
    } catch (RuntimeException | Error e) {
      job.stopper().workerFailed(e);
      throw e;
    }
    job.meters().finished(block, System.nanoTime() - start);
    reader.recycle(block);
  }

  private RuntimeException shutDown(BufferedDataSink<Block> sink, Throwable thrown) {
    if (thrown instanceof InterruptedException) {
      Thread.currentThread().interrupt();
    }
    job.stopper().absorbInterrupt();
    // A cancellation reaches the workers through the stopper, which lets a commit finish first.
    if (!(drains && thrown instanceof Failure) && !job.stopper().isAsked()) {
      job.stopper().workerFailed(thrown);
    }
    Throwable first = thrown;
    try {
      sink.close();
    } catch (SluiceException e) {
      first = requireNonNull(e.getCause());
    }
    if (first instanceof Error error) {
      throw error;
    }
    return first instanceof RuntimeException failure ? failure : Stopper.cancellation();
  }
}
