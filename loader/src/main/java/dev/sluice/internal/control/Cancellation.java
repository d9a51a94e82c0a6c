package dev.sluice.internal.control;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Threads;
import dev.sluice.report.FailureKind;
import dev.sluice.sink.BufferedDataSink;
import dev.sluice.sink.SluiceException;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Stops a load from outside, but never in the middle of a commit, so that what is committed is
 * known.
 */
public final class Cancellation implements AutoCloseable {
  private static final long POLL_MILLIS = 100;

  private final Runnable haltSessions;
  private final BooleanSupplier cancelled;
  private final Thread caller = Thread.currentThread();
  private final ReentrantLock committing = new ReentrantLock(true);
  private @Nullable Thread watcher;
  private volatile boolean stopped;
  private volatile boolean interrupted;
  private volatile boolean loaded;
  private volatile @Nullable BufferedDataSink<?> sink;
  private volatile @Nullable RuntimeException workerFailure;

  public Cancellation(Runnable haltSessions, BooleanSupplier cancelled) {
    this.haltSessions = haltSessions;
    this.cancelled = cancelled;
  }

  public static Failure failure() {
    return new Failure(FailureKind.CANCELLED, "The load was cancelled.", "", null);
  }

  /** From now on a thread of its own looks out, since the others may be waiting on a socket. */
  public void watchCaller() {
    watcher = Threads.repeat("cancellation", POLL_MILLIS, this::poll);
  }

  private void poll() {
    if (stopped || !isAsked() || !committing.tryLock()) {
      return;
    }
    try {
      stopped = true;
    } finally {
      committing.unlock();
    }
    BufferedDataSink<?> running = sink;
    if (running != null) {
      running.abort(failure());
    }
    haltSessions.run();
  }

  public boolean isAsked() {
    if (watcher != null && caller.isInterrupted()) {
      interrupted = true;
    }
    try {
      return stopped || interrupted || cancelled.getAsBoolean();
    } catch (RuntimeException e) {
      LoggerFactory.getLogger(Cancellation.class)
          .warn("The condition for cancelling failed, which cancels", e);
      return true;
    }
  }

  /** Throws if the load, or the pass that this thread reads for, should stop. */
  public void check() {
    RuntimeException failure = workerFailure;
    if (isAsked() && !loaded) {
      throw failure();
    } else if (failure != null) {
      throw failure;
    }
  }

  public <R> R uninterrupted(Supplier<R> commit) {
    committing.lock();
    try {
      check();
      return commit.get();
    } finally {
      committing.unlock();
    }
  }

  public void watch(@Nullable BufferedDataSink<?> running) {
    sink = running;
    workerFailure = null;
  }

  /** Brings the other workers and the reader to a halt. */
  public void workerFailed(Throwable failure) {
    BufferedDataSink<?> running = sink;
    if (running != null) {
      running.abort(failure);
    }
    if (workerFailure == null) {
      workerFailure = new SluiceException("A worker failed.", failure);
      haltSessions.run();
    }
  }

  /** From here on, cancelling only cuts short what follows the rows. */
  public void rowsCommitted() {
    loaded = true;
  }

  /** Clears the caller's interrupt for the sake of the clean-up. Closing sets it again. */
  public void absorbInterrupt() {
    if (watcher != null && Thread.interrupted()) {
      interrupted = true;
    }
  }

  @Override
  public void close() {
    if (watcher != null) {
      watcher.interrupt();
      Threads.join(watcher, 10 * POLL_MILLIS);
    }
    if (interrupted) {
      caller.interrupt();
    }
  }
}
