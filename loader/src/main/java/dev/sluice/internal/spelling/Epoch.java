package dev.sluice.internal.spelling;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.base.Swar;
import dev.sluice.internal.value.Digits;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Times as a count of units since 1970 began in UTC. */
public enum Epoch implements DateFormat {
  SECONDS("epoch", 0),
  MILLISECONDS("epoch-ms", 3),
  MICROSECONDS("epoch-us", 6),
  NANOSECONDS("epoch-ns", 9);

  private static final Pattern NUMBER = Pattern.compile("[-+]?\\d+(\\.\\d*)?([eE][-+]?\\d{1,2})?");
  private static final int NANO_DIGITS = 9;
  private static final int LONG_DIGITS = 18;
  private static final int LONGEST = 40;
  private static final long YEAR_1 = -62_135_596_800L;
  private static final long YEAR_1990 = 631_152_000L;
  private static final long YEAR_2100 = 4_102_444_800L;
  private static final long YEAR_10000 = 253_402_300_800L;

  private final String format;
  private final int scale;
  private final long perSecond;

  Epoch(String format, int scale) {
    this.format = format;
    this.scale = scale;
    perSecond = Math.powExact(10L, scale);
  }

  static @Nullable Epoch named(String format) {
    for (Epoch unit : values()) {
      if (unit.format.equalsIgnoreCase(format)) {
        return unit;
      }
    }
    return null;
  }

  /** Returns the unit in which a whole number of this many digits is nearest to our time. */
  static Epoch likeliest(int digits) {
    return values()[Math.clamp((digits - NANO_DIGITS) / 3, 0, values().length - 1)];
  }

  String format() {
    return format;
  }

  /** Returns false also for a time outside the years 1 to 9999. */
  @Override
  public boolean rewrite(byte[] bytes, int from, int to, Bytes out) {
    Instant instant = read(bytes, from, to);
    if (instant == null) {
      return false;
    }
    var time = LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
    IsoText.putDate(time.getYear(), time.getMonthValue(), time.getDayOfMonth(), out);
    IsoText.putTime(time.getHour(), time.getMinute(), time.getSecond(), out);
    int nanos = time.get(ChronoField.NANO_OF_SECOND);
    if (nanos > 0) {
      out.put('.');
      IsoText.putDigits(nanos, NANO_DIGITS, out);
    }
    out.put('Z');
    return true;
  }

  /** Says whether a number is a time so near to ours that it is unlikely to be anything else. */
  public boolean isRecent(byte[] bytes, int from, int to) {
    Instant instant = read(bytes, from, to);
    return instant != null
        && instant.getEpochSecond() >= YEAR_1990
        && instant.getEpochSecond() < YEAR_2100;
  }

  private @Nullable Instant read(byte[] bytes, int from, int to) {
    if (to > from && to - from <= LONG_DIGITS && Swar.skipDigits(bytes, from, to) == to) {
      long units = Digits.parse(bytes, from, to);
      long seconds = units / perSecond;
      long nanos = units % perSecond * (1_000_000_000 / perSecond);
      return seconds < YEAR_10000 ? Instant.ofEpochSecond(seconds, nanos) : null;
    }
    String text = to - from > LONGEST ? "" : new String(bytes, from, to - from, ISO_8859_1).strip();
    if (!NUMBER.matcher(text).matches()) {
      return null;
    }
    BigDecimal seconds = new BigDecimal(text).movePointLeft(scale);
    BigDecimal whole = seconds.setScale(0, RoundingMode.FLOOR);
    return whole.doubleValue() < YEAR_1 || whole.doubleValue() >= YEAR_10000
        ? null
        : Instant.ofEpochSecond(
            whole.longValue(), seconds.subtract(whole).movePointRight(NANO_DIGITS).longValue());
  }
}
