package dev.sluice.internal.lane;

import java.util.HashSet;
import java.util.Set;

/** Follows batches that end out of order, in room that does not grow with their number. */
public final class Watermark {
  private final Set<Long> endedEarly = new HashSet<>();
  private long firstMissing;
  private long lastBegun;

  public synchronized void begin(long sequence) {
    lastBegun = Math.max(lastBegun, sequence);
  }

  public synchronized void end(long sequence) {
    endedEarly.add(sequence);
    while (endedEarly.remove(firstMissing)) {
      firstMissing++;
    }
  }

  /** Returns the first batch that has not ended. */
  public synchronized long firstMissing() {
    return firstMissing;
  }

  public synchronized long lastBegun() {
    return lastBegun;
  }
}
