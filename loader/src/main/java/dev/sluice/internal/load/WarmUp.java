package dev.sluice.internal.load;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Has a load's workers convert one at a time while the JVM is cold. Until the hot code is optimized
 * it counts its every branch, and threads that share those counters slow each other and take the
 * compiler's core.
 */
final class WarmUp {
  private static final AtomicLong NANOS_LEFT = new AtomicLong(Duration.ofMillis(350).toNanos());

  /** The conversion must not wait for another worker. */
  void run(Runnable conversion) {
    if (NANOS_LEFT.get() <= 0 || !ranAlone(conversion)) {
      conversion.run();
    }
  }

  private synchronized boolean ranAlone(Runnable conversion) {
    if (NANOS_LEFT.get() <= 0) {
      return false;
    }
    long start = System.nanoTime();
    conversion.run();
    NANOS_LEFT.addAndGet(start - System.nanoTime());
    return true;
  }
}
