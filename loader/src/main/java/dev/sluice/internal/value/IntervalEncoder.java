package dev.sluice.internal.value;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.base.Swar;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * interval, as in "1 year 2 mons 3 days 04:05:06.7", "90 minutes" or "P1Y2M3DT4H5M6.7S". Units go
 * from large to small, and only seconds have decimals. The server does any rounding.
 */
@SuppressWarnings("EnumOrdinal") // The units are declared in order of size.
final class IntervalEncoder extends Encoder {
  private static final long SECOND = 1_000_000;
  private static final int DECIMALS = 6;

  /** So few that no sum overflows. */
  private static final int MOST_DIGITS = 8;

  private enum Unit {
    YEARS(12, 0, 0, 'Y', "years", "year"),
    MONTHS(1, 0, 0, 'M', "mons", "mon", "months", "month"),
    WEEKS(0, 7, 0, 'W', "weeks", "week"),
    DAYS(0, 1, 0, 'D', "days", "day"),
    HOURS(0, 0, 3600 * SECOND, 'H', "hours", "hour"),
    MINUTES(0, 0, 60 * SECOND, 'M', "minutes", "minute", "mins", "min"),
    SECONDS(0, 0, SECOND, 'S', "seconds", "second", "secs", "sec", "s"),
    MILLISECONDS(0, 0, 1000, ' ', "ms", "milliseconds", "millisecond");

    final int months;
    final int days;
    final long micros;
    final char letter;

    @SuppressWarnings("ImmutableEnumChecker") // It is made by List.of.
    final List<String> names;

    Unit(int months, int days, long micros, char letter, String... names) {
      this.months = months;
      this.days = days;
      this.micros = micros;
      this.letter = letter;
      this.names = List.of(names);
    }
  }

  private static final Unit[] UNITS = Unit.values();

  private final boolean modified;
  private int at;
  private Unit largestLeft = Unit.YEARS;
  private long months;
  private long days;
  private long micros;

  // The number that was read last.
  private int sign;
  private long whole;
  private long fraction;

  /** {@code modified} is for a type such as "interval minute to second". */
  IntervalEncoder(boolean modified) {
    this.modified = modified;
  }

  @Override
  public boolean encode(byte[] bytes, int from, int to, Bytes out) {
    at = from;
    largestLeft = Unit.YEARS;
    months = 0;
    days = 0;
    micros = 0;
    boolean read = from < to && (bytes[from] == 'P' ? readIso(bytes, to) : readWords(bytes, to));
    out.putInt(2 * Long.BYTES);
    out.putWords(micros, days << Integer.SIZE | (months & 0xFFFFFFFFL), 2 * Long.BYTES);
    return read;
  }

  private boolean readWords(byte[] bytes, int to) {
    boolean leadingMinus = bytes[at] == '-';
    for (int part = 0, laterSigns = 0; ; part++, at++) {
      laterSigns += part > 0 && (bytes[at] == '-' || bytes[at] == '+') ? 1 : 0;
      if (!readNumber(bytes, to) || at == to) {
        return false;
      } else if (!(bytes[at] == ':' ? readClock(bytes, to) : readUnit(bytes, to))) {
        return false;
      } else if (at == to) {
        // Under IntervalStyle sql_standard, a minus that is the only sign applies to every part.
        return !leadingMinus || part == 0 || laterSigns > 0;
      }
      // Python writes a comma after the days.
      at += bytes[at] == ',' ? 1 : 0;
      if (at == to || bytes[at] != ' ') {
        return false;
      }
    }
  }

  private boolean readUnit(byte[] bytes, int to) {
    int start = bytes[at] == ' ' ? at + 1 : at;
    at = start;
    while (at < to && bytes[at] != ' ' && bytes[at] != ',') {
      at++;
    }
    Unit unit = named(bytes, start, at);
    return unit != null && add(unit, at == to);
  }

  private @Nullable Unit named(byte[] bytes, int from, int to) {
    for (int index = largestLeft.ordinal(); index < UNITS.length; index++) {
      for (String name : UNITS[index].names) {
        if (Digits.spells(bytes, from, to, name)) {
          return UNITS[index];
        }
      }
    }
    return null;
  }

  /** Reads what follows the hours, which must be all that is left. */
  private boolean readClock(byte[] bytes, int to) {
    int minutes = Digits.pair(bytes, at + 1);
    int seconds = 0;
    boolean valid = fraction < 0 && largestLeft.compareTo(Unit.HOURS) <= 0 && minutes < 60;
    at += 3;
    if (at + 3 <= to && bytes[at] == ':') {
      seconds = Digits.pair(bytes, at + 1);
      at += 3;
      valid &= seconds < 60 && readFraction(bytes, to);
    } else {
      // Some modifiers make two parts minutes and seconds.
      valid &= !modified;
    }
    micros = sign * (((whole * 60 + minutes) * 60 + seconds) * SECOND + Math.max(fraction, 0));
    return valid && at == to;
  }

  private boolean readIso(byte[] bytes, int to) {
    Unit smallest = Unit.DAYS;
    at++;
    do {
      if (smallest == Unit.DAYS && at < to && bytes[at] == 'T') {
        largestLeft = Unit.HOURS;
        smallest = Unit.SECONDS;
        at++;
      }
      if (bytes[at] == '+' || !readNumber(bytes, to) || at == to) {
        return false;
      }
      int index = largestLeft.ordinal();
      while (index <= smallest.ordinal() && UNITS[index].letter != bytes[at]) {
        index++;
      }
      if (index > smallest.ordinal() || !add(UNITS[index], ++at == to)) {
        return false;
      }
    } while (at < to);
    return true;
  }

  private boolean add(Unit unit, boolean last) {
    months += sign * whole * unit.months;
    days += sign * whole * unit.days;
    micros += sign * (whole * unit.micros + Math.max(fraction, 0));
    if (last) {
      return fraction < 0 || unit == Unit.SECONDS;
    } else if (fraction >= 0 || unit == Unit.MILLISECONDS) {
      return false;
    }
    largestLeft = UNITS[unit.ordinal() + 1];
    return true;
  }

  private boolean readNumber(byte[] bytes, int to) {
    sign = bytes[at] == '-' ? -1 : 1;
    int start = sign < 0 || bytes[at] == '+' ? at + 1 : at;
    at = Swar.skipDigits(bytes, start, to);
    if (at <= start || at - start > MOST_DIGITS) {
      return false;
    }
    whole = Digits.parse(bytes, start, at);
    return readFraction(bytes, to);
  }

  /** Sets {@code fraction} to microseconds, or to -1 if there is no point. */
  private boolean readFraction(byte[] bytes, int to) {
    fraction = -1;
    if (at == to || bytes[at] != '.') {
      return true;
    }
    int start = at + 1;
    at = Swar.skipDigits(bytes, start, to);
    if (at == start || at - start > DECIMALS) {
      return false;
    }
    fraction = Digits.parse(bytes, start, at) * Digits.POWERS[DECIMALS - (at - start)];
    return true;
  }
}
