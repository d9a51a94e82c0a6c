package dev.sluice.internal.plan;

/** Why an attempt was rolled back, as far as that bears on the next. */
public enum Setback {
  /** The server refused a value. */
  BAD_VALUE,
  /** A row broke NOT NULL or a check. */
  BROKEN_CHECK,
  /** A row is bad by itself in some other way. */
  BAD_ROW,
  /** Rows clash with each other, or a violation showed only after the last row. */
  CONFLICT,
  /** Rows that had to go in one statement turned out to need two. */
  SPLIT_STATEMENT,
  /** A key is spelled so that only the server can read it. */
  UNREADABLE_KEY,
  /** A wait for a lock ended it. The load's own connections can wait for each other. */
  BLOCKED,
  /** A deferral gave up its lock for another session. */
  GAVE_WAY,
  /** The server ran out of locks, memory or another resource. */
  EXHAUSTED,
  /** The server refused it for any other reason. */
  REFUSED,
  /** The suspect batches all passed. */
  NOT_LOCATED
}
