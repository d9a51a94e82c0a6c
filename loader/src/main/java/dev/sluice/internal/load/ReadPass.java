package dev.sluice.internal.load;

import static java.util.Objects.requireNonNull;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.control.Cancellation;
import dev.sluice.internal.control.Meters;
import dev.sluice.internal.control.Throttle;
import dev.sluice.internal.source.BatchReader;
import dev.sluice.internal.source.BoundRecords;
import dev.sluice.internal.source.RecordBatch;
import dev.sluice.internal.source.Span;
import dev.sluice.report.Batching;
import dev.sluice.report.Progress;
import dev.sluice.sink.BufferedDataSink;
import dev.sluice.sink.SluiceException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One pass over the input: the reader on this thread, feeding workers through the sink. */
final class ReadPass {

  /** Does the work on a batch, and releases it. */
  interface Worker {
    void handle(RecordBatch batch) throws InterruptedException;
  }

  /** Batches by their sequence numbers, both included. */
  record Range(long first, long last) {
    static final Range ALL = new Range(0, Long.MAX_VALUE);
  }

  private final Job job;
  private final Batching batching;
  private final List<Span> committed;
  private final @Nullable BoundRecords bound;
  private Range range = Range.ALL;
  private boolean drains;

  ReadPass(Job job, Batching batching, List<Span> committed, @Nullable BoundRecords bound) {
    this.job = job;
    this.batching = batching;
    this.committed = committed;
    this.bound = bound;
  }

  ReadPass only(Range wanted) {
    range = wanted;
    return this;
  }

  /** Lets the batches before an unreadable record be written. */
  ReadPass draining() {
    drains = true;
    return this;
  }

  /** Throws the first failure of the reader or a worker, as it was thrown. */
  void run(String phase, Worker worker) {
    try (BatchReader reader =
        job.records.reader(batching, job.run.flushInterval, committed, bound)) {
      // The reader cuts whole batches, so each is one item to the sink.
      BufferedDataSink<RecordBatch> sink =
          BufferedDataSink.<RecordBatch>builder(batches -> work(worker, batches.get(0)))
              .batchSize(1)
              .queueLimit(batching.queueLimit())
              .workers(batching.workers())
              .build();
      job.meters.begin(new Meters.Pass(sink, reader, batching.queueLimit(), System.nanoTime()));
      job.meters.phase(phase);
      job.cancellation.watch(sink);
      try {
        readInto(sink, reader, phase.equals(Progress.LOADING));
        sink.close();
        reader.requireUnchanged();
      } catch (RuntimeException | Error | InterruptedException e) {
        throw shutDown(sink, e);
      } finally {
        job.cancellation.watch(null);
      }
    }
  }

  private void readInto(BufferedDataSink<RecordBatch> sink, BatchReader reader, boolean throttled)
      throws InterruptedException {
    var throttle = new Throttle(job.run, job.cancellation::check);

    reader.forEach(batch -> {
      long sequence = batch.sequence();
      boolean waits = batch.isOutsize(batching.batchBytes());
      if (sequence < range.first()) {
        batch.release();
        return true;
      }
      job.meters.throttled(throttled ? throttle.admit(batch) : 0);
      sink.push(batch);
      if (waits) {
        sink.flush();
      }
      return sequence < range.last();
    });
  }

  private void work(Worker worker, RecordBatch batch) throws InterruptedException {
    long start = System.nanoTime();
    int records = batch.size();
    int bytes = batch.bytes();
    try {
      worker.handle(batch);
    } catch (RuntimeException | Error e) {
      job.cancellation.workerFailed(e);
      throw e;
    }
    job.meters.finished(records, bytes, System.nanoTime() - start);
  }

  private RuntimeException shutDown(BufferedDataSink<RecordBatch> sink, Throwable thrown) {
    if (thrown instanceof InterruptedException) {
      Thread.currentThread().interrupt();
    }
    job.cancellation.absorbInterrupt();
    // A cancellation reaches the workers by its own thread, which lets a commit finish first.
    if (!(drains && thrown instanceof Failure) && !job.cancellation.isAsked()) {
      job.cancellation.workerFailed(thrown);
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
    return first instanceof RuntimeException failure ? failure : Cancellation.failure();
  }
}
