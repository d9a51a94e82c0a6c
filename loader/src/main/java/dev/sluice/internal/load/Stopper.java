package dev.sluice.internal.load;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.db.Sessions;
import dev.sluice.sink.BufferedDataSink;
import dev.sluice.sink.SluiceException;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Stops a load from outside, but never in the middle of a commit, so that what is committed is
 * known.
 */
final class Stopper {
  private final Sessions sessions;
  private final BooleanSupplier cancelled;
  private final Thread caller = Thread.currentThread();
  private final ReentrantLock committing = new ReentrantLock(true);
  private volatile boolean stopped;
  private volatile boolean interrupted;
  private volatile boolean loaded;
  private volatile @Nullable BufferedDataSink<?> sink;
  private volatile @Nullable RuntimeException workerFailure;

  Stopper(Sessions sessions, BooleanSupplier cancelled) {
    this.sessions = sessions;
    this.cancelled = cancelled;
  }

  static Failure cancellation() {
    return new Failure("The load was cancelled.", "");
  }

  /** Called now and then by a thread of its own, since the others may be waiting on a socket. */
  void poll() {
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
      running.abort(cancellation());
    }
    sessions.haltAll();
  }

  boolean isAsked() {
    interrupted |= caller.isInterrupted();
    return stopped || interrupted || cancelled.getAsBoolean();
  }

  /** Throws if the load, or the pass that this thread reads for, should stop. */
  void check() {
    RuntimeException failure = workerFailure;
    if (isAsked() && !loaded) {
      throw cancellation();
    } else if (failure != null) {
      throw failure;
    }
  }

  void uninterrupted(Runnable commit) {
    committing.lock();
    try {
      check();
      commit.run();
    } finally {
      committing.unlock();
    }
  }

  void watch(@Nullable BufferedDataSink<?> running) {
    sink = running;
    workerFailure = null;
  }

  /** Brings the other workers and the reader to a halt. */
  void workerFailed(Throwable failure) {
    BufferedDataSink<?> running = sink;
    if (running != null) {
      running.abort(failure);
    }
    if (workerFailure == null) {
      workerFailure = new SluiceException("A worker failed.", failure);
      sessions.haltAll();
    }
  }

  /** From here on, cancelling only cuts the aftercare short. */
  void rowsCommitted() {
    loaded = true;
  }

  /**
   * Clears the caller's interrupt for the sake of the clean-up; {@link #restoreInterrupt} sets it
   * again.
   */
  void absorbInterrupt() {
    interrupted |= Thread.interrupted();
  }

  void restoreInterrupt() {
    if (interrupted) {
      caller.interrupt();
    }
  }
}
