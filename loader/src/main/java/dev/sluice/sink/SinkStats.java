package dev.sluice.sink;

import java.time.Duration;

/**
 * A snapshot of a sink's counters. A producer that is often blocked means that writing is the
 * limit; idle workers mean that the producer is.
 *
 * @param pushed records accepted
 * @param written records in batches that the writer has finished
 * @param queued batches waiting for a worker
 * @param producerBlocked time that producers waited for room, summed over producers
 * @param workersIdle time that workers waited for a batch, summed over workers
 */
public record SinkStats(
    long pushed, long written, int queued, Duration producerBlocked, Duration workersIdle) {}
