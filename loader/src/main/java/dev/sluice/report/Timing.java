package dev.sluice.report;

import java.time.Duration;

/** Where a load's time went. */
public interface Timing {
  /** Returns the time of the whole load. */
  Duration elapsed();

  /** Returns how long the reader waited for room in the queue. */
  Duration readerBlocked();

  /** Returns how long workers waited for a batch, summed over workers. */
  Duration workersIdle();

  /** Returns how long workers split and encoded, summed over workers. */
  Duration converting();

  /** Returns how long workers waited for the server, summed over workers. */
  Duration sending();

  /** Returns how long the reader was held back by the rate limit. */
  Duration throttled();

  /** The stage that held the others back. */
  enum Limit {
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
  default Limit limit() {
    if (workersIdle().compareTo(converting().plus(sending())) > 0) {
      return throttled().multipliedBy(2).compareTo(elapsed()) > 0 ? Limit.MAX_RATE : Limit.READING;
    }
    return converting().compareTo(sending()) > 0 ? Limit.CONVERTING : Limit.SERVER;
  }
}
