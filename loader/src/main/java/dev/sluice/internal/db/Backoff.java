package dev.sluice.internal.db;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Pauses between tries, each time twice as long, up to a cap and until a deadline. */
public final class Backoff {
  private static final long LONGEST_MILLIS = 2000;
  private static final long STEP_MILLIS = 50;

  private final long deadline;
  private final Runnable checkpoint;
  private long millis = STEP_MILLIS;

  public Backoff(Duration patience, Runnable checkpoint) {
    this.deadline = System.nanoTime() + patience.toNanos();
    this.checkpoint = checkpoint;
  }

  /** Returns false, at once, if it is time to give up. */
  public boolean pause() {
    if (System.nanoTime() - deadline >= 0) {
      return false;
    }
    for (long waited = 0; waited < millis; waited += STEP_MILLIS) {
      checkpoint.run();
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(STEP_MILLIS));
    }
    millis = Math.min(2 * millis, LONGEST_MILLIS);
    return true;
  }
}
