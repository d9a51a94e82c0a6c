package dev.sluice.internal.encode;

import static dev.sluice.internal.db.Builtins.sql;
import static java.util.stream.Collectors.joining;

import java.util.List;

/**
 * Gives a key its share, by the sum of its columns' hashes: inputs may have their columns in
 * different orders. SQL can repeat this for integers.
 */
public final class KeyShares {
  private static final int BITS = 24;
  private static final long MASK = (1L << BITS) - 1;

  /** The golden ratio's part of 2^24, whose multiples spread evenly. */
  private static final long SPREAD = 10_368_889;

  private KeyShares() {}

  /** Runs of 256 stay together, so that neighbouring ids are not on pages that two lanes want. */
  static long hash(long integer) {
    return integer >> Byte.SIZE;
  }

  static long hash(byte[] bytes, int from, int to) {
    long hash = 0;
    for (int at = from; at < to; at++) {
      hash = hash * 257 + (bytes[at] & 0xFF);
    }
    // The top bits of a product depend on all the bits below them.
    return (hash * 0x9E3779B97F4A7C15L) >>> (Long.SIZE - BITS);
  }

  static int of(long sum, int shares) {
    return (int) (((((sum & MASK) * SPREAD) & MASK) * shares) >> BITS);
  }

  /** Returns the share of a key of these integers, which are SQL. */
  public static String sqlOf(List<String> integers, int shares) {
    String sum =
        integers.stream()
            .map(value -> sql("(%s::bigint {>>} 8)", value))
            .collect(joining(sql(" {+} ")));
    return sql(
        "(%1$s {&} %2$s {*} %3$s {&} %2$s {*} %4$s {>>} %5$s)", sum, MASK, SPREAD, shares, BITS);
  }
}
