package dev.sluice.sink;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The state that producers and workers share: the batch being filled and those waiting. */
final class BatchQueue<T> {
  static final long FOREVER = Long.MAX_VALUE;

  record Limits(int batchSize, long batchBytes, int queueLimit, long flushNanos) {}

  record Batch<T>(long number, List<T> records) {}

  private final Limits limits;
  private final ReentrantLock lock = new ReentrantLock();
  private final Condition progress = lock.newCondition();
  private final Condition work = lock.newCondition();
  private final Deque<Batch<T>> waiting = new ArrayDeque<>();
  private final NavigableSet<Long> unwritten = new TreeSet<>();
  private final List<CompletableFuture<Boolean>> roomWatchers = new ArrayList<>();
  private final OpenBatch<T> filling;
  private long fillingSince;
  private long batches;
  private long handedOver;
  private long written;
  private long blockedNanos;
  private long idleNanos;
  private boolean closed;
  private @Nullable Throwable failure;

  BatchQueue(Limits limits) {
    this.limits = limits;
    filling = new OpenBatch<>(limits.batchSize(), limits.batchBytes());
  }

  /** Waits before it adds, so that a timeout or an interrupt leaves the record with the caller. */
  boolean add(T record, long bytes, long timeoutNanos) throws InterruptedException {
    return filling.tryAdd(record, bytes) || addUnderLock(record, bytes, timeoutNanos);
  }

  private boolean addUnderLock(T record, long bytes, long timeoutNanos)
      throws InterruptedException {
    lock.lock();
    try {
      long remaining = timeoutNanos;
      while (true) {
        requireOpen();
        boolean overflows = filling.isOverflowedBy(bytes);
        boolean completes = filling.isCompletedBy(bytes);
        if ((overflows || completes) && isFull()) {
          if (remaining <= 0) {
            return false;
          }
          remaining = awaitRoom(remaining);
        } else if (overflows) {
          handOver();
        } else {
          append(record, bytes);
          if (completes) {
            handOver();
          } else {
            filling.admit();
          }
          return true;
        }
      }
    } finally {
      lock.unlock();
    }
  }

  private void append(T record, long bytes) {
    if (filling.isEmpty() && limits.flushNanos() != FOREVER) {
      fillingSince = System.nanoTime();
      work.signal();
    }
    filling.add(record, bytes);
  }

  @SuppressWarnings("WaitNotInLoop") // The caller loops.
  private long awaitRoom(long nanos) throws InterruptedException {
    long start = System.nanoTime();
    try {
      return progress.awaitNanos(nanos);
    } finally {
      blockedNanos += System.nanoTime() - start;
    }
  }

  private boolean isFull() {
    return waiting.size() >= limits.queueLimit();
  }

  private void handOver() {
    List<T> records = filling.take();
    unwritten.add(batches);
    waiting.add(new Batch<>(batches++, records));
    handedOver += records.size();
    work.signal();
  }

  void flush() throws InterruptedException {
    lock.lock();
    try {
      requireOpen();
      long end = filling.isEmpty() ? batches : batches + 1;
      while (batches < end || unwritten.lower(end) != null) {
        if (batches < end && !isFull()) {
          handOver();
        } else {
          progress.await();
          throwFailure();
        }
      }
    } finally {
      lock.unlock();
    }
  }

  /** Returns the next batch, or null when there will be no more. */
  @Nullable Batch<T> take() throws InterruptedException {
    lock.lock();
    try {
      while (failure == null && waiting.isEmpty()) {
        // An idle worker serves as the flush timer: while none is idle, nobody could write.
        long untilDue = nanosUntilDue();
        if (!filling.isEmpty() && (closed || untilDue <= 0)) {
          handOver();
        } else if (closed) {
          return null;
        } else {
          long start = System.nanoTime();
          long _ = work.awaitNanos(untilDue);
          idleNanos += System.nanoTime() - start;
        }
      }
      if (failure != null) {
        return null;
      }
      progress.signalAll();
      roomWatchers.forEach(watcher -> watcher.complete(true));
      roomWatchers.clear();
      if (!filling.isEmpty()) {
        work.signal();
      }
      return waiting.remove();
    } finally {
      lock.unlock();
    }
  }

  private long nanosUntilDue() {
    return filling.isEmpty() || limits.flushNanos() == FOREVER
        ? FOREVER
        : limits.flushNanos() - (System.nanoTime() - fillingSince);
  }

  void markWritten(long number, int records) {
    change(() -> {
      unwritten.remove(number);
      written += records;
      progress.signalAll();
    });
  }

  /** Completes under the lock, so dependants must be asynchronous. */
  CompletableFuture<Boolean> room() {
    var room = new CompletableFuture<Boolean>();
    change(() -> {
      if (isFull()) {
        roomWatchers.add(room);
      } else {
        room.complete(true);
      }
    });
    return room;
  }

  void close() {
    change(() -> {
      closed = true;
      filling.shut();
      progress.signalAll();
      work.signalAll();
    });
  }

  /** Records the first failure, and returns whether this was it. */
  boolean fail(Throwable cause) {
    return read(() -> {
      if (failure != null) {
        return false;
      }
      failure = cause;
      filling.shut();
      progress.signalAll();
      work.signalAll();
      return true;
    });
  }

  /** Each call throws a new exception, since try-with-resources cannot suppress one in itself. */
  void throwFailure() {
    Throwable cause = failure;
    if (cause != null) {
      throw new SluiceException(requireNonNullElse(cause.getMessage(), cause.toString()), cause);
    }
  }

  boolean hasFailed() {
    return read(() -> failure != null);
  }

  SinkStats stats() {
    return read(() ->
        new StatsSnapshot(
            handedOver + filling.size(),
            written,
            waiting.size(),
            Duration.ofNanos(blockedNanos),
            Duration.ofNanos(idleNanos)));
  }

  private void requireOpen() {
    throwFailure();
    if (closed) {
      throw new IllegalStateException("The sink is closed.");
    }
  }

  private void change(Runnable action) {
    lock.lock();
    try {
      action.run();
    } finally {
      lock.unlock();
    }
  }

  private <R> R read(Supplier<R> value) {
    lock.lock();
    try {
      return value.get();
    } finally {
      lock.unlock();
    }
  }
}
