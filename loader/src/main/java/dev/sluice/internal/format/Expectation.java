package dev.sluice.internal.format;

import java.util.List;

/** What the table lets the sniffer expect of an input's first rows. */
public interface Expectation {
  /** Whether a row, taken field by column, could be data. */
  enum Likeness {
    DATA,
    NOT_DATA,
    UNKNOWN
  }

  /** Says whether a header may hold this name. */
  boolean knows(String name);

  /** Returns the fields in a record when there is no header. */
  int width();

  /** Says whether the user listed the columns, so that a header's names do not matter. */
  boolean isListed();

  Likeness likeness(List<String> cells);

  /** Returns what to expect of an input with these first rows, if it may leave columns out. */
  default Expectation narrowedTo(List<List<String>> rows) {
    return this;
  }
}
