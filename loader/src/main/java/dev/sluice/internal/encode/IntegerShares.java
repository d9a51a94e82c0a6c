package dev.sluice.internal.encode;

import static dev.sluice.internal.db.Builtins.sql;

/** Gives an integer its share, alike in Java and in SQL. Runs of 256 stay together. */
public final class IntegerShares {
  private static final int BITS = 24;
  private static final long MASK = (1L << BITS) - 1;

  /** The golden ratio's part of 2^24, whose multiples spread evenly. */
  private static final long SPREAD = 10_368_889;

  private IntegerShares() {}

  static int of(long value, int shares) {
    return (int) ((((((value >> Byte.SIZE) & MASK) * SPREAD) & MASK) * shares) >> BITS);
  }

  public static String sqlOf(String value, int shares) {
    return sql(
        "(%1$s::bigint {>>} 8 {&} %2$s {*} %3$s {&} %2$s {*} %4$s {>>} %5$s)",
        value, MASK, SPREAD, shares, BITS);
  }
}
