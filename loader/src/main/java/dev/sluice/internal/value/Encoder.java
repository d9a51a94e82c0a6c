package dev.sluice.internal.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.base.Swar;
import dev.sluice.internal.base.Utf8;
import dev.sluice.spi.FlatColumn;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Writes one value as a length-prefixed binary field. An encoder abstains, it never judges: it
 * returns false for anything but a plain spelling that the server is sure to read the same way, and
 * the caller then discards what it wrote. Each worker has its own encoders.
 *
 * <p>It is a class because the hot loop calls it for each field, and an interface call costs more.
 */
public abstract class Encoder {
  private static final int NANOS = 1000;

  /** Beyond this many seconds from 1970, microseconds may overflow. */
  private static final long MOST_SECONDS = 1L << 40;

  /** Encodes UTF-8 text. The array has {@link Swar#SLACK} spare bytes. */
  public abstract boolean encode(byte[] bytes, int from, int to, Bytes out);

  public boolean encodeLong(long value, Bytes out) {
    return false;
  }

  public boolean encodeDouble(double value, Bytes out) {
    return false;
  }

  public boolean encodeFloat(float value, Bytes out) {
    return false;
  }

  public boolean encodeBoolean(boolean value, Bytes out) {
    return false;
  }

  /** Encodes {@code unscaled / 10^scale}. */
  public boolean encodeDecimal(long unscaled, int scale, Bytes out) {
    return false;
  }

  public boolean encodeDate(long epochDay, Bytes out) {
    return false;
  }

  /** Encodes microseconds since 1970: an instant if {@code zoned}, else a wall-clock time. */
  public boolean encodeTimestamp(long epochMicros, boolean zoned, Bytes out) {
    return false;
  }

  public boolean encodeBinary(byte[] value, Bytes out) {
    return false;
  }

  /** Returns what the typed call for such values writes, if that is as simple as a copy. */
  public @Nullable FixedForm fixedForm(FlatColumn.Kind values) {
    return null;
  }

  /** Encodes microseconds since midnight. */
  boolean encodeTime(long micros, Bytes out) {
    return false;
  }

  boolean encodeUuid(UUID value, Bytes out) {
    return false;
  }

  boolean encodeList(List<?> values, Bytes out) {
    return false;
  }

  boolean encodeFloats(float[] values, Bytes out) {
    return false;
  }

  boolean encodeDoubles(double[] values, Bytes out) {
    return false;
  }

  /** Encodes a value by the call for its class. Anything finer than a microsecond has none. */
  // The nanos are read along with the epoch second.
  @SuppressWarnings("JavaLocalDateTimeGetNano")
  public final boolean encodeObject(Object value, Bytes out) {
    return switch (value) {
      case Long _, Integer _, Short _, Byte _ -> encodeLong(((Number) value).longValue(), out);
      case Double number -> encodeDouble(number, out);
      case Float number -> encodeFloat(number, out);
      case Boolean truth -> encodeBoolean(truth, out);
      case BigDecimal number ->
          number.precision() <= Digits.MOST
              && encodeDecimal(number.unscaledValue().longValue(), number.scale(), out);
      case LocalDate date -> encodeDate(date.toEpochDay(), out);
      case Instant time -> encodeSeconds(time.getEpochSecond(), time.getNano(), true, out);
      case LocalDateTime time ->
          encodeSeconds(time.toEpochSecond(ZoneOffset.UTC), time.getNano(), false, out);
      case LocalTime time ->
          time.toNanoOfDay() % NANOS == 0 && encodeTime(time.toNanoOfDay() / NANOS, out);
      case UUID id -> encodeUuid(id, out);
      case byte[] bytes -> encodeBinary(bytes, out);
      case float[] numbers -> encodeFloats(numbers, out);
      case double[] numbers -> encodeDoubles(numbers, out);
      case List<?> list -> encodeList(list, out);
      case String text when text.indexOf(0) < 0 && Utf8.canEncode(text) -> {
        byte[] bytes = text.getBytes(UTF_8);
        yield encode(Arrays.copyOf(bytes, bytes.length + Swar.SLACK), 0, bytes.length, out);
      }
      default -> false;
    };
  }

  /** Makes a field of all that follows the four bytes that were claimed at this index. */
  static void endField(int header, Bytes out) {
    out.setInt(header, out.size() - header - Integer.BYTES);
  }

  private boolean encodeSeconds(long seconds, int nanos, boolean zoned, Bytes out) {
    return nanos % NANOS == 0
        && Math.abs(seconds) < MOST_SECONDS
        && encodeTimestamp(seconds * 1_000_000 + nanos / NANOS, zoned, out);
  }
}
