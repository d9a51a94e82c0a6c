package dev.sluice.options;

/** Which work is put off until the rows are in. */
public enum Defer {
  /** Indexes and foreign keys, for a large load into an empty or replaced table. */
  AUTO,
  /** None. */
  NONE,
  /** Indexes, even if the table holds rows. Its readers wait until the load ends. */
  INDEXES,
  /** Indexes and foreign keys. Referenced tables may be locked too. */
  ALL
}
