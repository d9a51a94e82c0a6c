package dev.sluice.cli;

import java.util.concurrent.locks.LockSupport;

/**
 * Keeps the heap near what is in use. The serial collector grows the old generation to its limit
 * before it first collects there, and a large array, such as that of a decompressor, goes straight
 * into it. A hundred small xz files would leave a gigabyte.
 */
final class HeapTrimmer {
  private static final long PAUSE_NANOS = 50_000_000;
  private static final long SLACK_BYTES = 48 << 20;

  private HeapTrimmer() {}

  static void start() {
    var thread = new Thread(HeapTrimmer::run, "sluice-heap");
    thread.setDaemon(true);
    thread.start();
  }

  /**
   * The room for garbage grows with what is live, so collecting stays a small share of the work.
   */
  private static void run() {
    for (long live = 0; ; LockSupport.parkNanos(PAUSE_NANOS)) {
      if (used() > 2 * live + SLACK_BYTES) {
        System.gc();
        live = used();
      }
    }
  }

  private static long used() {
    return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
  }
}
