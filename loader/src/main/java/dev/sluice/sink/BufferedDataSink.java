package dev.sluice.sink;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Fills fixed-size batches, hands them to a pool of workers, and blocks the producer while the
 * queue of pending batches is at its limit. It holds at most {@code queueLimit + workers + 1}
 * batches.
 *
 * <p>Several threads may push. With one worker, batches are written in order. The first failure
 * wakes blocked producers, stops the workers and fails every later call with a {@link
 * SluiceException} that has it as its cause.
 *
 * @param <T> the record type
 */
public final class BufferedDataSink<T> implements AutoCloseable {
  private static final AtomicInteger SINKS = new AtomicInteger();

  private final BatchQueue<T> queue;
  private final BatchWriter<T> writer;
  private final @Nullable TransactionalWriter<T> transaction;
  private final ToLongFunction<? super T> sizeOf;
  private final List<Thread> workers = new ArrayList<>();
  private final CompletableFuture<SinkStats> completion = new CompletableFuture<>();
  private final Object ending = new Object();
  private boolean ended;

  private BufferedDataSink(Builder<T> builder) {
    queue =
        new BatchQueue<>(
            new BatchQueue.Limits(
                builder.batchSize, builder.batchBytes, builder.queueLimit, builder.flushNanos));
    writer = builder.writer;
    transaction = builder.transaction;
    sizeOf = builder.sizeOf;
    int sink = SINKS.incrementAndGet();
    for (int i = 1; i <= builder.workers; i++) {
      workers.add(new Thread(this::work, "sluice-" + sink + "-worker-" + i));
    }
  }

  /** Starts a sink whose batches stay written. {@link #close} writes what is left. */
  public static <T> Builder<T> builder(BatchWriter<T> writer) {
    return new Builder<>(requireNonNull(writer), null);
  }

  /** Starts an all-or-nothing sink. It needs {@link #commit}; {@link #close} alone rolls back. */
  public static <T> Builder<T> transactional(TransactionalWriter<T> writer) {
    return new Builder<>(writer::write, writer);
  }

  /** Adds a record, waiting while the queue is full. If interrupted, the record was not added. */
  public void push(T record) throws InterruptedException {
    queue.add(requireNonNull(record), sizeOf.applyAsLong(record), BatchQueue.FOREVER);
  }

  /** Adds a record unless the queue stays full for the whole timeout, and says whether it did. */
  public boolean offer(T record, Duration timeout) throws InterruptedException {
    return queue.add(
        requireNonNull(record), sizeOf.applyAsLong(record), TimeUnit.NANOSECONDS.convert(timeout));
  }

  /** Returns when everything pushed before this call is written. */
  public void flush() throws InterruptedException {
    queue.flush();
  }

  /** Writes what is left, commits a transactional writer, and closes the sink. */
  public void commit() {
    end(true);
  }

  /**
   * Writes what is left, joins the workers and throws any failure. A transactional sink that was
   * not committed rolls back instead, and throws to say so.
   */
  @Override
  public void close() {
    end(transaction == null);
  }

  /** Fails the sink from outside, as a failed write would. It must still be closed. */
  public void abort(Throwable cause) {
    if (!completion.isDone() && queue.fail(cause)) {
      workers.forEach(Thread::interrupt);
      // Dependants may close the sink, which a worker cannot do: it would wait for itself.
      completion.defaultExecutor().execute(() -> completion.completeExceptionally(cause));
    }
  }

  /** Completes when the sink has closed with everything written, or with its first failure. */
  public CompletableFuture<SinkStats> completion() {
    return completion.copy();
  }

  /**
   * Returns a subscriber that withholds demand while the queue is full. It commits and closes the
   * sink when its publisher completes, and fails it when the publisher fails.
   */
  public Flow.Subscriber<T> asSubscriber() {
    return new SinkSubscriber<>(this, queue);
  }

  /** Returns the counters as they stand. */
  public SinkStats stats() {
    return queue.stats();
  }

  private void work() {
    try {
      for (var batch = queue.take(); batch != null; batch = queue.take()) {
        int records = batch.records().size();
        writer.write(batch.records());
        queue.markWritten(batch.number(), records);
      }
    } catch (Throwable e) {
      abort(e);
    }
  }

  private void end(boolean keep) {
    synchronized (ending) {
      if (!ended) {
        ended = true;
        if (!keep) {
          abort(new IllegalStateException("Closed without commit(): nothing was written."));
        }
        queue.close();
        joinWorkers();
        if (transaction != null) {
          endTransaction(transaction);
        }
        if (!queue.hasFailed()) {
          completion.complete(stats());
        }
      }
      try {
        if (queue.hasFailed()) {
          queue.throwFailure();
        }
      } catch (SluiceException e) {
        completion.completeExceptionally(requireNonNull(e.getCause()));
        throw e;
      }
    }
  }

  private void joinWorkers() {
    boolean interrupted = false;
    for (Thread worker : workers) {
      while (worker.isAlive()) {
        try {
          worker.join();
        } catch (InterruptedException e) {
          interrupted = true;
          abort(e);
        }
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private void endTransaction(TransactionalWriter<T> open) {
    try {
      if (!queue.hasFailed()) {
        open.commit();
        return;
      }
    } catch (Exception e) {
      abort(e);
    }
    try {
      open.rollback();
    } catch (Exception e) {
      try {
        queue.throwFailure();
      } catch (SluiceException first) {
        first.addSuppressed(e);
        throw first;
      }
    }
  }

  /**
   * Collects a sink's settings.
   *
   * @param <T> the record type
   */
  public static final class Builder<T> {
    private static final int MOST_WORKERS = 1024;

    private final BatchWriter<T> writer;
    private final @Nullable TransactionalWriter<T> transaction;
    private int batchSize = 10_000;
    private long batchBytes = Long.MAX_VALUE;
    private ToLongFunction<? super T> sizeOf = record -> 0;
    private int queueLimit = 4;
    private int workers = 1;
    private long flushNanos = BatchQueue.FOREVER;

    private Builder(BatchWriter<T> writer, @Nullable TransactionalWriter<T> transaction) {
      this.writer = writer;
      this.transaction = transaction;
    }

    /** Sets the records in a full batch; 10,000 by default. */
    public Builder<T> batchSize(int records) {
      batchSize = (int) inRange("batchSize", records, Integer.MAX_VALUE);
      return this;
    }

    /** Caps a batch's bytes, as {@code sizeOf} counts them. A larger record travels alone. */
    public Builder<T> batchBytes(long bytes, ToLongFunction<? super T> sizeOf) {
      batchBytes = inRange("batchBytes", bytes, Long.MAX_VALUE);
      this.sizeOf = requireNonNull(sizeOf);
      return this;
    }

    /** Sets how many full batches may wait for a worker; 4 by default. */
    public Builder<T> queueLimit(int batches) {
      queueLimit = (int) inRange("queueLimit", batches, Integer.MAX_VALUE);
      return this;
    }

    /** Sets how many threads write; 1 by default. */
    public Builder<T> workers(int threads) {
      workers = (int) inRange("workers", threads, MOST_WORKERS);
      return this;
    }

    /** Hands over a partial batch once its first record has waited this long; never by default. */
    public Builder<T> flushInterval(Duration interval) {
      flushNanos = inRange("flushInterval", TimeUnit.NANOSECONDS.convert(interval), Long.MAX_VALUE);
      return this;
    }

    /** Creates the sink and starts its workers. */
    public BufferedDataSink<T> build() {
      var sink = new BufferedDataSink<>(this);
      sink.workers.forEach(Thread::start);
      return sink;
    }

    private static long inRange(String name, long value, long most) {
      if (value < 1 || value > most) {
        String range = value < 1 ? "positive" : "at most " + most;
        throw new IllegalArgumentException(name + " must be " + range + ", not " + value + ".");
      }
      return value;
    }
  }
}
