package dev.sluice.rows;

import org.jspecify.annotations.Nullable;

/**
 * Takes one row's values, one call for each column, in order. The typed methods go straight to the
 * column's binary form where the types agree; in any other case the value is spelled as text and
 * parsed as the column's type.
 */
public interface RowBuilder {
  /** Adds NULL. */
  RowBuilder addNull();

  /** Adds an integer. */
  RowBuilder addLong(long value);

  /** Adds a double-precision number. */
  RowBuilder addDouble(double value);

  /** Adds a single-precision number. */
  RowBuilder addFloat(float value);

  /** Adds a boolean. */
  RowBuilder addBoolean(boolean value);

  /** Adds the number {@code unscaled / 10^scale}. */
  RowBuilder addDecimal(long unscaled, int scale);

  /** Adds a date, in days since 1970. */
  RowBuilder addDate(long epochDay);

  /** Adds a point in time, in microseconds since 1970 UTC. */
  RowBuilder addInstant(long epochMicros);

  /** Adds a wall-clock time with no zone, in microseconds since 1970. */
  RowBuilder addLocalDateTime(long epochMicros);

  /** Adds text that is already UTF-8, in PostgreSQL's spelling of the column's type. */
  RowBuilder addUtf8(byte[] text);

  /**
   * Adds null, an {@code Optional}, a number, boolean, string, enum, UUID, date, time, address or
   * {@code byte[]}, or a collection or array of those. A json or jsonb column also takes maps and
   * records, nested up to 1,000 deep. An object of any other class is refused.
   */
  RowBuilder add(@Nullable Object value);
}
