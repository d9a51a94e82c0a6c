package dev.sluice.spi;

import org.jspecify.annotations.Nullable;

/**
 * A batch's values of one field, where each fits in a long. They can then be copied with no call
 * for each.
 *
 * @param values by row; anything where it is null
 * @param levels by row, below {@code presentLevel} where it is null; or null if none is
 * @param bytes where text lies, with {@link ValueSink#SPARE_BYTES} after it
 */
@SuppressWarnings("ArrayRecordComponent") // A view, which is never compared.
public record FlatColumn(
    Kind kind, long[] values, int @Nullable [] levels, int presentLevel, byte[] bytes) {
  /** Returns -1 if the row's value is null, and otherwise 0. */
  public int nullMask(int row) {
    return levels == null ? 0 : (levels[row] - presentLevel) >> 31;
  }

  /** What the longs are. */
  public enum Kind {
    /** Signed integers. */
    INTEGER,
    /** The bits of floats. */
    FLOAT,
    /** The bits of doubles. */
    DOUBLE,
    /** 0 or 1. */
    BOOLEAN,
    /** Days since 1970. */
    DATE,
    /** Microseconds since 1970 UTC. */
    INSTANT,
    /** Microseconds since 1970, on a clock with no zone. */
    CLOCK,
    /** Places in the bytes: the start in the high half, and the end in the low. */
    TEXT
  }
}
