package dev.sluice.internal.control;

import dev.sluice.internal.plan.RunSettings;
import dev.sluice.internal.source.RecordBatch;
import java.util.concurrent.locks.LockSupport;

/** Holds the reader to a rate. Time lost to a stall is made up for one second at most. */
public final class Throttle {
  private static final long SECOND = 1_000_000_000;
  private static final long STEP = 50_000_000;

  private final RunSettings run;
  private final Runnable checkpoint;
  private long due = System.nanoTime();

  public Throttle(RunSettings run, Runnable checkpoint) {
    this.run = run;
    this.checkpoint = checkpoint;
  }

  /** Waits until the batch's share of time has passed, and returns how long that took. */
  public long admit(RecordBatch batch) {
    double seconds =
        Math.max(
            run.rowsPerSecond > 0 ? batch.size() / run.rowsPerSecond : 0,
            run.bytesPerSecond > 0 ? batch.bytes() / run.bytesPerSecond : 0);
    if (seconds == 0) {
      return 0;
    }
    long start = System.nanoTime();
    due = start + Math.max(due - start, -SECOND) + (long) (seconds * SECOND);
    for (long left = due - start; left > 0; left = due - System.nanoTime()) {
      checkpoint.run();
      LockSupport.parkNanos(Math.min(left, STEP));
    }
    return System.nanoTime() - start;
  }
}
