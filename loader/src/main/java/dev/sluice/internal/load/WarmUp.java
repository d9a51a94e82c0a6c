package dev.sluice.internal.load;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Has a load's workers convert one at a time while the JVM is cold. Until the hot code is optimized
 * it counts its every branch, and threads that share those counters slow each other and take the
 * compiler's core.
 */
final class WarmUp {
  private static final AtomicLong NANOS_LEFT = new AtomicLong(Duration.ofMillis(350).toNanos());

  private final Lock turn = new ReentrantLock();

  void run(Runnable conversion) {
    if (NANOS_LEFT.get() <= 0 || !ranAlone(conversion)) {
      conversion.run();
    }
  }

  private boolean ranAlone(Runnable conversion) {
    try {
      // Another conversion may be waiting for more of a slow stream.
      if (!turn.tryLock(NANOS_LEFT.get(), TimeUnit.NANOSECONDS)) {
        return false;
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
    try {
      if (NANOS_LEFT.get() <= 0) {
        return false;
      }
      long start = System.nanoTime();
      conversion.run();
      NANOS_LEFT.addAndGet(start - System.nanoTime());
      return true;
    } finally {
      turn.unlock();
    }
  }
}
