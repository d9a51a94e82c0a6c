package dev.sluice.spi;

import dev.sluice.rows.RowBuilder;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;

/** A sink that takes every typed value but text as an object, through {@link #add}. */
public interface BoxingSink extends ValueSink {
  /** Returns the point in time that {@link #addInstant} means. */
  static Instant instant(long epochMicros) {
    return Instant.EPOCH.plus(epochMicros, ChronoUnit.MICROS);
  }

  /** Returns the wall-clock time that {@link #addLocalDateTime} means. */
  static LocalDateTime clock(long epochMicros) {
    return LocalDateTime.ofInstant(instant(epochMicros), ZoneOffset.UTC);
  }

  @Override
  default RowBuilder addNull() {
    return add(null);
  }

  @Override
  default RowBuilder addLong(long value) {
    return add(value);
  }

  @Override
  default RowBuilder addDouble(double value) {
    return add(value);
  }

  @Override
  default RowBuilder addFloat(float value) {
    return add(value);
  }

  @Override
  default RowBuilder addBoolean(boolean value) {
    return add(value);
  }

  @Override
  default RowBuilder addDecimal(long unscaled, int scale) {
    return add(BigDecimal.valueOf(unscaled, scale));
  }

  @Override
  default RowBuilder addDate(long epochDay) {
    return add(LocalDate.ofEpochDay(epochDay));
  }

  @Override
  default RowBuilder addInstant(long epochMicros) {
    return add(instant(epochMicros));
  }

  @Override
  default RowBuilder addLocalDateTime(long epochMicros) {
    return add(clock(epochMicros));
  }
}
