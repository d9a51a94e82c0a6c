package dev.sluice.internal.objects;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.control.Cancellation;
import dev.sluice.internal.source.BatchReader;
import dev.sluice.internal.source.Span;
import dev.sluice.report.FailureKind;
import dev.sluice.report.LoadException;
import dev.sluice.rows.Field;
import dev.sluice.rows.RecordSource;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * One pass over a source: it cuts batches to size, and checks and passes over what is committed.
 */
final class ObjectReader implements BatchReader, RecordSource.Reader {
  private final RecordSource source;
  private final int batchSize;
  private final @Nullable Duration flushInterval;
  private final long limit;
  private final CommittedSpans committed;
  private final Runnable checkpoint;
  private final List<Field> fields;
  private BatchReader.Receiver receiver = batch -> false;
  private final AtomicLong position = new AtomicLong();
  private long sequence;

  private boolean stopped;

  /**
   * The load's own reason to stop. It does not pass through the source, which might wrap or swallow
   * it.
   */
  private @Nullable RuntimeException failure;

  ObjectReader(
      RecordSource source,
      int batchSize,
      @Nullable Duration flushInterval,
      long limit,
      List<Span> committed,
      Runnable checkpoint) {
    this.source = source;
    this.batchSize = batchSize;
    this.flushInterval = flushInterval;
    this.limit = limit;
    this.committed = new CommittedSpans(source.name(), committed);
    this.checkpoint = checkpoint;
    fields = source.fields();
  }

  @Override
  public void forEach(BatchReader.Receiver next) throws InterruptedException {
    receiver = next;
    try {
      source.read(this);
    } catch (InterruptedException e) {
      throw e;
    } catch (LoadException e) {
      failure = failure != null ? failure : new Failure(e);
    } catch (Exception e) {
      FailureKind kind = e instanceof RuntimeException ? FailureKind.UNEXPECTED : FailureKind.IO;
      failure =
          failure != null
              ? failure
              : new Failure(
                  kind,
                  "Cannot read " + source.name() + ": " + Words.sentence(e.toString()),
                  "",
                  e);
    }
    if (failure != null) {
      throw failure;
    } else if (!stopped) {
      committed.requireAllPassed();
    }
  }

  @Override
  public int batchSize() {
    return (int) Math.max(Math.min(batchSize, limit), 1);
  }

  @Override
  public Optional<Duration> flushInterval() {
    return Optional.ofNullable(flushInterval);
  }

  @Override
  public synchronized boolean accept(RecordSource.Batch batch) throws InterruptedException {
    try {
      for (int from = 0; from < batch.size() && wantsMore(); ) {
        checkpoint.run();
        from += takeNext(batch, from);
      }
    } catch (RuntimeException e) {
      failure = e;
    } catch (InterruptedException e) {
      failure = Cancellation.failure();
      throw e;
    }
    return wantsMore();
  }

  private boolean wantsMore() {
    return failure == null && !stopped && position.get() < limit;
  }

  /** Takes records up to the next edge of a committed span, and returns how many. */
  private int takeNext(RecordSource.Batch batch, int from) throws InterruptedException {
    long first = position.get();
    long most = Math.min(committed.runFrom(first), limit - first);
    int size = (int) Math.min(Math.min(batch.size() - from, batchSize), most);
    var part = new ObjectBatch(source.name(), sequence, batch, from, size, first);
    position.addAndGet(size);
    if (committed.covers(first)) {
      committed.passOver(first + size, part.span(fields).checksum());
    } else {
      sequence++;
      stopped = !receiver.accept(part);
    }
    return size;
  }

  @Override
  public OptionalDouble fraction() {
    long size = Math.min(source.size().orElse(0), limit);
    return size > 0
        ? OptionalDouble.of(Math.min((double) position.get() / size, 1))
        : OptionalDouble.empty();
  }

  @Override
  public void close() {}
}
