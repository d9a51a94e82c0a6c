package dev.sluice.bench;

import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One way to load an input.
 *
 * @param before untimed SQL, run on the fresh table
 * @param delay the round trip of a proxy before the server, or null for no proxy
 */
record Contender(
    String name, Kind kind, Input input, Command command, String before, @Nullable Duration delay) {

  enum Kind {
    /** The command, whose summary is checked. */
    SLUICE,
    LIBRARY,
    /** Another way to do the same job. */
    PEER,
    /** A peer that numbers the rows in another order, so that only their count is checked. */
    UNORDERED_PEER,
    /** Is spared part of the job. The server made its input, so only the count is checked. */
    LIMIT,
    /** Stores nothing. */
    IDLE;

    boolean isPeer() {
      return this == PEER || this == UNORDERED_PEER;
    }
  }

  /** Makes the files that the contender needs, and returns the bash script to time. */
  interface Command {
    String script(Data data) throws IOException;
  }

  Contender(String name, Kind kind, Input input, Command command) {
    this(name, kind, input, command, "", null);
  }

  Contender named(String newName) {
    return new Contender(newName, kind, input, command, before, delay);
  }

  Contender unordered() {
    return new Contender(name, Kind.UNORDERED_PEER, input, command, before, delay);
  }

  Contender after(String sql) {
    return new Contender(name, kind, input, command, sql, delay);
  }

  Contender throughProxy(Duration roundTrip) {
    return new Contender(name, kind, input, command, before, roundTrip);
  }
}
