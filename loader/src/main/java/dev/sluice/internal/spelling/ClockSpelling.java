package dev.sluice.internal.spelling;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.base.Swar;
import dev.sluice.internal.value.Digits;

/**
 * The time after a date: {@code 9:05}, {@code 1:05:09 PM}, Oracle's {@code 01.05.00.250000000 PM}
 * and SQL Server's {@code 1:05:00:250PM} and {@code 10:00:00.0000000 +01:00}.
 */
final class ClockSpelling {
  private static final int PART = ":00".length();

  private ClockSpelling() {}

  /** Appends whatever follows a date. What it does not know is kept for the server. */
  static void putAfterDate(byte[] bytes, int dateEnd, int to, Bytes out) {
    int at = dateEnd;
    int end = to;
    while (end > at && bytes[end - 1] == ' ') {
      end--;
    }
    while (at < end
        && (bytes[at] == ' '
            || bytes[at] == ','
            || (at == dateEnd && (bytes[at] == 'T' || isJoinedTime(bytes, at, end))))) {
      at++;
    }
    if (at < end) {
      out.put(' ');
      int mark = out.size();
      if (!put(bytes, at, end, out)) {
        out.truncate(mark);
        out.put(bytes, at, end);
      }
    }
  }

  /** Db2 writes 2021-11-23-13.05.00, and SAS and web servers 23/Nov/2021:13:05:00. */
  static boolean isJoinedTime(byte[] bytes, int at, int to) {
    char mark = bytes[at] == '-' ? '.' : ':';
    return hasPart(bytes, at, to, bytes[at] == '-' ? '-' : ':')
        && hasPart(bytes, at + PART, to, mark)
        && hasPart(bytes, at + 2 * PART, to, mark);
  }

  private static boolean put(byte[] bytes, int from, int to, Bytes out) {
    int hourEnd = Swar.skipDigits(bytes, from, to);
    char mark = hourEnd < to && bytes[hourEnd] == '.' ? '.' : ':';
    if (hourEnd == from || hourEnd - from > 2 || !hasPart(bytes, hourEnd, to, mark)) {
      return false;
    }
    boolean seconds = hasPart(bytes, hourEnd + PART, to, mark);
    int wholeEnd = hourEnd + (seconds ? 2 * PART : PART);
    int clockEnd = seconds ? fractionEnd(bytes, wholeEnd, to) : wholeEnd;
    int zone = skipSpaces(bytes, clockEnd, to);
    int hour = (int) Digits.parse(bytes, from, hourEnd);
    boolean meridian = isMeridian(bytes, zone, to);
    if (meridian) {
      if (hour < 1 || hour > 12) {
        return false;
      }
      hour = hour % 12 + ((bytes[zone] | 0x20) == 'p' ? 12 : 0);
      zone = skipSpaces(bytes, zone + 2, to);
    }
    boolean zoneFits =
        zone == to || bytes[zone] == '+' || bytes[zone] == '-' || Character.isLetter(bytes[zone]);
    // 13.50 could be half past one.
    if (!zoneFits || (mark == '.' && !seconds && !meridian)) {
      return false;
    }
    IsoText.putPair(hour, out);
    for (int at = hourEnd; at < wholeEnd; at += PART) {
      out.put(':');
      out.put(bytes, at + 1, at + PART);
    }
    if (clockEnd > wholeEnd) {
      out.put('.');
      out.put(bytes, wholeEnd + 1, clockEnd);
    }
    IsoText.putZone(bytes, zone, to, out);
    return true;
  }

  private static boolean hasPart(byte[] bytes, int at, int to, char mark) {
    return at + PART <= to && bytes[at] == mark && Swar.skipDigits(bytes, at + 1, to) == at + PART;
  }

  /** After a colon, fewer than three digits would be thousandths, or frames of a film. */
  private static int fractionEnd(byte[] bytes, int at, int to) {
    if (at == to || (bytes[at] != '.' && bytes[at] != ',' && bytes[at] != ':')) {
      return at;
    }
    int end = Swar.skipDigits(bytes, at + 1, to);
    return end - at > (bytes[at] == ':' ? 3 : 1) ? end : at;
  }

  static boolean isMeridian(byte[] bytes, int at, int to) {
    return at + 2 <= to
        && (at + 2 == to || !Character.isLetter(bytes[at + 2]))
        && (Digits.spells(bytes, at, at + 2, "am") || Digits.spells(bytes, at, at + 2, "pm"));
  }

  static int skipSpaces(byte[] bytes, int from, int to) {
    int at = from;
    while (at < to && bytes[at] == ' ') {
      at++;
    }
    return at;
  }
}
