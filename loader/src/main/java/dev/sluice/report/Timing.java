package dev.sluice.report;

import java.time.Duration;

/**
 * Where a load's time went.
 *
 * @param elapsed the whole load
 * @param readerBlocked the reader waiting for room in the queue
 * @param workersIdle workers waiting for a batch, summed over workers
 * @param converting workers splitting and encoding, summed over workers
 * @param sending workers waiting for the server, summed over workers
 * @param throttled the reader held back by the rate limit
 */
public record Timing(
    Duration elapsed,
    Duration readerBlocked,
    Duration workersIdle,
    Duration converting,
    Duration sending,
    Duration throttled) {
  /** The stage that held the others back. */
  public enum Limit {
    /** Reading, decompressing, or the program that writes the input. */
    READING,
    /** Splitting fields and encoding values. */
    CONVERTING,
    /** The server, or the network to it. */
    SERVER,
    /** The rate limit. */
    MAX_RATE
  }

  /** Returns the stage on which the workers spent most of their time. */
  public Limit limit() {
    if (workersIdle.compareTo(converting.plus(sending)) > 0) {
      return throttled.multipliedBy(2).compareTo(elapsed) > 0 ? Limit.MAX_RATE : Limit.READING;
    }
    return converting.compareTo(sending) > 0 ? Limit.CONVERTING : Limit.SERVER;
  }
}
