package dev.sluice.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.rows.RowBuilder;
import dev.sluice.spi.ValueSink;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Turns an entry into an object, for a list or a map to hold. */
final class Boxer implements ValueSink {
  private static final char REPLACEMENT = 0xFFFD;

  /** Why the value that is being put together cannot be loaded. */
  @Nullable String problem;

  private @Nullable Object boxed;

  @Nullable Object box(Vector vector, int entry) {
    vector.write(entry, this);
    return vector.column.type().kind() == ValueType.Kind.JSON && boxed instanceof String text
        ? new JsonText(text)
        : boxed;
  }

  private static Instant instant(long epochMicros) {
    return Instant.EPOCH.plus(epochMicros, ChronoUnit.MICROS);
  }

  @Override
  public RowBuilder add(@Nullable Object value) {
    boxed = value;
    return this;
  }

  @Override
  public void addInvalid(String why, Object standIn) {
    problem = why;
    boxed = standIn;
  }

  @Override
  public void addUtf8(byte[] text, int from, int to) {
    String decoded = new String(text, from, to - from, UTF_8);
    boxed = decoded;
    if (decoded.indexOf(REPLACEMENT) >= 0) {
      byte[] bytes = Arrays.copyOfRange(text, from, to);
      if (!Arrays.equals(decoded.getBytes(UTF_8), bytes)) {
        addInvalid("a string in the value is not valid UTF-8.", bytes);
      }
    }
  }

  @Override
  public RowBuilder addUtf8(byte[] text) {
    addUtf8(text, 0, text.length);
    return this;
  }

  @Override
  public RowBuilder addNull() {
    return add(null);
  }

  @Override
  public RowBuilder addLong(long value) {
    return add(value);
  }

  @Override
  public RowBuilder addDouble(double value) {
    return add(value);
  }

  @Override
  public RowBuilder addFloat(float value) {
    return add(value);
  }

  @Override
  public RowBuilder addBoolean(boolean value) {
    return add(value);
  }

  @Override
  public RowBuilder addDecimal(long unscaled, int scale) {
    return add(BigDecimal.valueOf(unscaled, scale));
  }

  @Override
  public RowBuilder addDate(long epochDay) {
    return add(LocalDate.ofEpochDay(epochDay));
  }

  @Override
  public RowBuilder addInstant(long epochMicros) {
    return add(instant(epochMicros));
  }

  @Override
  public RowBuilder addLocalDateTime(long epochMicros) {
    return add(LocalDateTime.ofInstant(instant(epochMicros), ZoneOffset.UTC));
  }
}
