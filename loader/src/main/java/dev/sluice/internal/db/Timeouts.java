package dev.sluice.internal.db;

import java.time.Duration;

/**
 * How long a load waits before it gives up.
 *
 * @param lock for a lock that another session holds
 * @param silence for a server that neither answers nor works, and for one to come back
 */
public record Timeouts(Duration lock, Duration silence) {
  public static final Timeouts DEFAULT =
      new Timeouts(Duration.ofSeconds(30), Duration.ofSeconds(20));
}
