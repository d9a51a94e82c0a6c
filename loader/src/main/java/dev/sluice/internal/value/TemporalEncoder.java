package dev.sluice.internal.value;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.base.Swar;
import dev.sluice.spi.FlatColumn;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/** date, time, timetz, timestamp and timestamptz in ISO 8601, years 1 to 9999. */
public final class TemporalEncoder extends Encoder {
  public enum Kind {
    DATE,
    TIME,
    TIMETZ,
    TIMESTAMP,
    TIMESTAMPTZ
  }

  private static final int INVALID = Integer.MIN_VALUE;
  private static final int DATE_LENGTH = 10;
  private static final long MICROS = 1_000_000;
  private static final long SECONDS_PER_DAY = 86_400;
  private static final int DAYS_TO_2000 = 10_957;
  private static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay();
  private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();
  private static final int[] DAYS_BEFORE_MONTH = {
    0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365
  };

  private static final long MIDNIGHT = Swar.word(Bytes.of("00:00:00").array(), 0);

  /**
   * Added to a time's differences from midnight, this overflows each byte that is past its limit.
   */
  private static final long HEADROOM =
      Swar.repeat(0x7F) - (Swar.word(Bytes.of("29:59:59").array(), 0) ^ MIDNIGHT);

  private static final int MINUTE_BITS = Byte.SIZE * "00:00".length();
  private static final long NO_SECONDS = MIDNIGHT & -1L << MINUTE_BITS;

  private final Kind kind;
  private final ZoneOffsets zone;
  private int timeEnd;
  private long lastMonth;
  private int firstOfMonth;
  private int daysInMonth;

  public TemporalEncoder(Kind kind, ZoneOffsets zone) {
    this.kind = kind;
    this.zone = zone;
  }

  @Override
  public boolean encode(byte[] bytes, int from, int to, Bytes out) {
    if (kind == Kind.TIME) {
      long time = timeOfDay(bytes, from, to);
      out.putLongField(time);
      return time >= 0 && timeEnd == to;
    } else if (kind == Kind.TIMETZ) {
      return encodeZonedTime(bytes, from, to, out);
    }
    int day = to - from < DATE_LENGTH ? INVALID : day(bytes, from);
    int at = from + DATE_LENGTH;
    if (day == INVALID) {
      return false;
    } else if (kind == Kind.DATE) {
      out.putIntField(day);
      return at == to;
    }
    long micros = day * SECONDS_PER_DAY * MICROS;
    if (at < to) {
      long time = bytes[at] == ' ' || bytes[at] == 'T' ? timeOfDay(bytes, at + 1, to) : -1;
      if (time < 0) {
        return false;
      }
      micros += time;
      at = timeEnd;
    }
    int offset = at < to ? writtenOffset(bytes, at, to) : 0;
    if (at == to && kind == Kind.TIMESTAMPTZ) {
      offset = zone.secondsEastAt(Math.floorDiv(micros, MICROS));
    }
    // Like the server, a timestamp ignores a written offset.
    out.putLongField(kind == Kind.TIMESTAMPTZ ? micros - offset * MICROS : micros);
    return offset != INVALID;
  }

  /** Without an offset, the server would take today's. */
  private boolean encodeZonedTime(byte[] bytes, int from, int to, Bytes out) {
    long time = timeOfDay(bytes, from, to);
    int offset = time >= 0 && timeEnd < to ? writtenOffset(bytes, timeEnd, to) : INVALID;
    out.putInt(Long.BYTES + Integer.BYTES);
    out.putWords(time, (long) -offset << Integer.SIZE, Long.BYTES + Integer.BYTES);
    return offset != INVALID;
  }

  /** Encodes the endless date or timestamp that often bounds a range. */
  boolean encodeInfinity(byte[] bytes, int from, int to, Bytes out) {
    boolean negative = bytes[from] == '-';
    if (kind == Kind.DATE) {
      out.putIntField(negative ? Integer.MIN_VALUE : Integer.MAX_VALUE);
    } else {
      out.putLongField(negative ? Long.MIN_VALUE : Long.MAX_VALUE);
    }
    return Digits.spells(bytes, negative ? from + 1 : from, to, "infinity");
  }

  /**
   * Returns days since 2000. Neighbouring rows tend to share their month, so the last one is kept.
   */
  private int day(byte[] bytes, int at) {
    long yearAndMonth = Swar.word(bytes, at);
    if (yearAndMonth != lastMonth) {
      readMonth(bytes, at);
      lastMonth = yearAndMonth;
    }
    int day = Digits.pair(bytes, at + 8);
    return day < 1 || day > daysInMonth ? INVALID : firstOfMonth + day - 1;
  }

  /** Reads "YYYY-MM-". If it is no month, it has no days. */
  private void readMonth(byte[] bytes, int at) {
    int year = Digits.pair(bytes, at) * 100 + Digits.pair(bytes, at + 2);
    int month = Digits.pair(bytes, at + 5);
    if (bytes[at + 4] != '-'
        || bytes[at + 7] != '-'
        || year < 1
        || year > 9999
        || month < 1
        || month > 12) {
      daysInMonth = 0;
      return;
    }
    int leapDay = (year & 3) == 0 && (year % 100 != 0 || year % 400 == 0) ? 1 : 0;
    int past = year - 1;
    int daysBeforeYear = past * 365 + past / 4 - past / 100 + past / 400;
    daysInMonth =
        DAYS_BEFORE_MONTH[month] - DAYS_BEFORE_MONTH[month - 1] + (month == 2 ? leapDay : 0);
    firstOfMonth =
        daysBeforeYear
            + DAYS_BEFORE_MONTH[month - 1]
            + (month > 2 ? leapDay : 0)
            + (int) FIRST_DAY
            - DAYS_TO_2000;
  }

  /** Returns microseconds, or -1, and sets {@code timeEnd}. */
  private long timeOfDay(byte[] bytes, int from, int to) {
    long word = Swar.word(bytes, from);
    timeEnd = from + Long.BYTES;
    if (timeEnd > to || (byte) (word >>> MINUTE_BITS) != ':') {
      word = (word & ~(-1L << MINUTE_BITS)) | NO_SECONDS;
      timeEnd = from + MINUTE_BITS / Byte.SIZE;
    } else if (timeEnd < to && bytes[timeEnd] == '.') {
      long fraction = fraction(bytes, timeEnd + 1, to);
      long micros = wholeSeconds(word);
      return (fraction | micros) < 0 ? -1 : micros + fraction;
    }
    return timeEnd > to ? -1 : wholeSeconds(word);
  }

  /** Returns the microseconds of "HH:MM:SS", or -1. */
  private static long wholeSeconds(long word) {
    long digits = word ^ MIDNIGHT;
    long pairs = digits * 10 + (digits >>> Byte.SIZE);
    long hour = pairs & 0xFF;
    long minute = pairs >>> 24 & 0xFF;
    long second = pairs >>> 48 & 0xFF;
    boolean valid = ((digits + HEADROOM | digits) & Swar.HIGHS) == 0 && hour < 24;
    return valid ? (hour * 3600 + minute * 60 + second) * MICROS : -1;
  }

  /** Returns microseconds, or -1, and sets {@code timeEnd}. */
  private long fraction(byte[] bytes, int from, int to) {
    long word = Swar.word(bytes, from);
    int digits = Math.min(Long.numberOfTrailingZeros(Swar.nonDigits(word)) >>> 3, to - from);
    timeEnd = from + digits;
    if (digits <= 6) {
      return digits == 0 ? -1 : Digits.ofWord(word, digits) * Digits.POWERS[6 - digits];
    }
    timeEnd = Swar.skipDigits(bytes, from, to);
    if (timeEnd - from > 9) {
      return -1;
    }
    // The server rounds through a double. A carry into the seconds is left to it.
    double exact =
        (double) Digits.parse(bytes, from, timeEnd) / (double) Digits.POWERS[timeEnd - from];
    long rounded = (long) Math.rint(exact * 1e6);
    return rounded < MICROS ? rounded : -1;
  }

  private static int writtenOffset(byte[] bytes, int from, int to) {
    int length = to - from;
    if (bytes[from] != '+' && bytes[from] != '-') {
      return (length == 1 && bytes[from] == 'Z') || Digits.spells(bytes, from, to, " utc")
          ? 0
          : INVALID;
    } else if (length != 3 && length != 5 && (length != 6 || bytes[from + 3] != ':')) {
      return INVALID;
    }
    int hours = Digits.pair(bytes, from + 1);
    int minutes = length == 3 ? 0 : Digits.pair(bytes, to - 2);
    int seconds = hours * 3600 + minutes * 60;
    return hours > 15 || minutes > 59 ? INVALID : bytes[from] == '-' ? -seconds : seconds;
  }

  @Override
  public boolean encodeDate(long epochDay, Bytes out) {
    out.putIntField((int) epochDay - DAYS_TO_2000);
    return kind == Kind.DATE && epochDay >= FIRST_DAY && epochDay <= LAST_DAY;
  }

  @Override
  public boolean encodeTimestamp(long epochMicros, boolean zoned, Bytes out) {
    long day = epochMicros / (SECONDS_PER_DAY * MICROS);
    long micros = epochMicros - DAYS_TO_2000 * SECONDS_PER_DAY * MICROS;
    int offset =
        zoned || kind != Kind.TIMESTAMPTZ ? 0 : zone.secondsEastAt(Math.floorDiv(micros, MICROS));
    out.putLongField(micros - offset * MICROS);
    return (kind == Kind.TIMESTAMPTZ || kind == Kind.TIMESTAMP)
        && offset != ZoneOffsets.UNKNOWN
        && day > FIRST_DAY
        && day < LAST_DAY;
  }

  @Override
  boolean encodeTime(long micros, Bytes out) {
    out.putLongField(micros);
    return kind == Kind.TIME;
  }

  @Override
  public @Nullable FixedForm fixedForm(FlatColumn.Kind values) {
    long day = SECONDS_PER_DAY * MICROS;
    if (kind == Kind.DATE && values == FlatColumn.Kind.DATE) {
      return new FixedForm(Integer.BYTES, -DAYS_TO_2000, FIRST_DAY, LAST_DAY);
    }
    boolean same =
        kind == Kind.TIMESTAMPTZ
            ? values == FlatColumn.Kind.INSTANT
            : kind == Kind.TIMESTAMP
                && (values == FlatColumn.Kind.CLOCK || values == FlatColumn.Kind.INSTANT);
    return same
        ? new FixedForm(Long.BYTES, -DAYS_TO_2000 * day, FIRST_DAY * day, LAST_DAY * day)
        : null;
  }
}
