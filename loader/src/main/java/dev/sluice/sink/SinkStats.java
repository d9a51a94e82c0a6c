package dev.sluice.sink;

import java.time.Duration;

/**
 * A snapshot of a sink's counters. A producer that is often blocked means that writing is the
 * limit; idle workers mean that the producer is.
 */
public interface SinkStats {
  /** Returns the records accepted. */
  long pushed();

  /** Returns the records in batches that the writer has finished. */
  long written();

  /** Returns the batches waiting for a worker. */
  int queued();

  /** Returns the time that producers waited for room, summed over producers. */
  Duration producerBlocked();

  /** Returns the time that workers waited for a batch, summed over workers. */
  Duration workersIdle();
}
