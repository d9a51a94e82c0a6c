package dev.sluice.parquet;

import java.util.concurrent.atomic.AtomicInteger;

/** Counts the users of pooled arrays, its maker first. If one never lets go, they are garbage. */
final class Lease {
  private final AtomicInteger users = new AtomicInteger(1);
  private final Runnable giveBack;

  Lease(Runnable giveBack) {
    this.giveBack = giveBack;
  }

  void retain() {
    users.incrementAndGet();
  }

  void release() {
    if (users.decrementAndGet() == 0) {
      giveBack.run();
    }
  }
}
