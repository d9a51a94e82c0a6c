package dev.sluice.internal.plan;

/**
 * How much trouble an attempt expects. Each failed attempt is rolled back, and the next expects
 * more.
 */
public enum Caution {
  /** None: no savepoints, and parallel where the table allows. */
  FAST,
  /** A row breaks a constraint: stage all rows, and find the bad ones as a set. */
  STAGED,
  /** Any row may fail in any way: a savepoint for each batch. */
  CAREFUL;

  public Caution next() {
    return this == FAST ? STAGED : CAREFUL;
  }
}
