package dev.sluice.sink;

import java.time.Duration;

/** The record behind {@link SinkStats}. */
record StatsSnapshot(
    long pushed, long written, int queued, Duration producerBlocked, Duration workersIdle)
    implements SinkStats {
  @Override
  public String toString() {
    return "SinkStats[pushed=%s, written=%s, queued=%s, producerBlocked=%s, workersIdle=%s]"
        .formatted(pushed, written, queued, producerBlocked, workersIdle);
  }
}
