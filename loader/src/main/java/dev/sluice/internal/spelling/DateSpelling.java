package dev.sluice.internal.spelling;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.base.Message;
import dev.sluice.internal.base.Swar;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.value.Digits;
import dev.sluice.options.OptionException;
import java.time.Month;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Dates in any order, with numbers or English month names, and an optional 12- or 24-hour time. */
public final class DateSpelling implements Spelling {
  private static final List<String> ORDERS = List.of("DMY", "MDY", "YMD");
  private static final Pattern FORMAT =
      Pattern.compile("%?([DMYB])\\w*[-/., ]+%?([DMYB])\\w*[-/., ]+%?([DMYB]).*");
  private static final int DMY = 1;
  private static final int MDY = 2;
  private static final int YMD = 4;
  private static final int ALL = DMY | MDY | YMD;
  private static final String[] MONTHS =
      Arrays.stream(Month.values())
          .map(month -> month.name().toLowerCase(Locale.ROOT))
          .toArray(String[]::new);

  private final int[] values = new int[3];

  /** The digits of each part; 0 for a month's name. */
  private final int[] widths = new int[3];

  private int dateEnd;

  /** Dots with a short year are written day first, as in 31.12.23; hardly ever year first. */
  private boolean dotted;

  private int year;
  private int month;
  private int day;

  /**
   * Returns the order that a name such as DMY, or a pattern such as DD/MM/YYYY or %d.%m.%Y, stands
   * for.
   */
  public static String orderOf(String format) {
    Matcher parts = FORMAT.matcher(format.toUpperCase(Locale.ROOT));
    String name = format.toUpperCase(Locale.ROOT);
    String order =
        parts.matches()
            ? (parts.group(1) + parts.group(2) + parts.group(3)).replace('B', 'M')
            : name.equals("YYYYMMDD") ? "YMD" : name;
    if (!ORDERS.contains(order)) {
      throw new OptionException(
          Message.of(
              "--date-format must be DMY, MDY, YMD, or a pattern with separators such as DD/MM/YYYY, not %s.",
              Words.quoted(format)));
    }
    return order;
  }

  public static int conventionOf(String order) {
    return 1 << ORDERS.indexOf(order);
  }

  @Override
  public int readings(byte[] bytes, int from, int to) {
    if (!split(bytes, from, to)) {
      return 0;
    }
    return (arrange(DMY) ? DMY : 0)
        | (arrange(MDY) ? MDY : 0)
        | (arrange(YMD) && !(dotted && hadShortYear()) ? YMD : 0);
  }

  @Override
  public boolean isIndifferent(byte[] bytes, int from, int to) {
    return !split(bytes, from, to) || isSelfEvident() || (widths[2] == 4 && values[0] == values[1]);
  }

  /** Says whether the last date read had a year of two digits. */
  public boolean hadShortYear() {
    return widths[0] != 4 && widths[2] != 4;
  }

  private boolean isSelfEvident() {
    return widths[0] == 4 || widths[0] == 0 || widths[1] == 0;
  }

  private boolean split(byte[] bytes, int from, int to) {
    int at = from;
    while (at < to && bytes[at] == ' ') {
      at++;
    }
    for (int part = 0; part < 3; part++) {
      int separators = at;
      dotted = at < to && bytes[at] == '.';
      while (part > 0 && at < to && at - separators < 2 && isSeparator(bytes[at])) {
        at++;
      }
      int end = Swar.skipDigits(bytes, at, to);
      widths[part] = end - at;
      if (end == at) {
        while (end < to && Character.isLetter(bytes[end])) {
          end++;
        }
        values[part] = monthNamed(bytes, at, end);
      } else {
        values[part] = end - at == 3 || end - at > 4 ? -1 : (int) Digits.parse(bytes, at, end);
      }
      if (values[part] < 0 || (part > 0 && at == separators)) {
        return false;
      }
      at = end;
    }
    dateEnd = at;
    boolean named = widths[0] == 0 || widths[1] == 0;
    boolean ends = at == to || bytes[at] == ' ' || bytes[at] == 'T' || bytes[at] == ',';
    return ends
        && widths[2] != 0
        && widths[0] + widths[1] > 0
        && widths[1] != 4
        && !(named && hadShortYear());
  }

  private static boolean isSeparator(byte code) {
    return code == ' ' || code == ',' || code == '-' || code == '.' || code == '/';
  }

  private static int monthNamed(byte[] bytes, int from, int to) {
    for (int index = 0; to - from >= 3 && index < MONTHS.length; index++) {
      String name = MONTHS[index];
      boolean matches = to - from == 3 || to - from == name.length();
      for (int at = from; matches && at < to; at++) {
        matches = (bytes[at] | 0x20) == name.charAt(at - from);
      }
      if (matches) {
        return index + 1;
      }
    }
    return -1;
  }

  /** Sets year, month and day from the parts, and says whether they could be a date. */
  private boolean arrange(int convention) {
    int order = widths[0] == 4 ? YMD : widths[0] == 0 ? MDY : widths[1] == 0 ? DMY : convention;
    int yearAt = order == YMD ? 0 : 2;
    int dayAt = order == DMY ? 0 : order == MDY ? 1 : 2;
    year = values[yearAt];
    month = values[order == MDY ? 0 : 1];
    day = values[dayAt];
    if (widths[yearAt] == 2) {
      // The server's own rule for the century.
      year += year < 70 ? 2000 : 1900;
    }
    return widths[yearAt] >= 2
        && widths[dayAt] <= 2
        && month >= 1
        && month <= 12
        && day >= 1
        && day <= 31;
  }

  @Override
  public boolean rewrite(byte[] bytes, int from, int to, int convention, Bytes out) {
    if (!split(bytes, from, to) || !arrange(convention)) {
      return false;
    }
    putPair(year / 100, out);
    putPair(year % 100, out);
    out.put('-');
    putPair(month, out);
    out.put('-');
    putPair(day, out);
    int at = dateEnd;
    int end = to;
    while (end > at && bytes[end - 1] == ' ') {
      end--;
    }
    while (at < end
        && (bytes[at] == ' ' || bytes[at] == ',' || (bytes[at] == 'T' && at == dateEnd))) {
      at++;
    }
    if (at < end) {
      out.put(' ');
      putTime(bytes, at, end, out);
    }
    return true;
  }

  /** Pads the hour and resolves AM and PM. Anything else is kept for the server. */
  private static void putTime(byte[] bytes, int from, int to, Bytes out) {
    int colon = Swar.skipDigits(bytes, from, to);
    if (colon == from || colon - from > 2 || colon == to || bytes[colon] != ':') {
      out.put(bytes, from, to);
      return;
    }
    int hour = (int) Digits.parse(bytes, from, colon);
    int end = to;
    boolean pm = Digits.spells(bytes, to - 2, to, "pm");
    if ((pm || Digits.spells(bytes, to - 2, to, "am")) && hour >= 1 && hour <= 12) {
      int clockEnd = bytes[to - 3] == ' ' ? to - 3 : to - 2;
      if (Digits.isDigit(bytes[clockEnd - 1])) {
        hour = hour % 12 + (pm ? 12 : 0);
        end = clockEnd;
      }
    }
    putPair(hour, out);
    out.put(bytes, colon, end);
  }

  private static void putPair(int value, Bytes out) {
    out.putShort(('0' + value / 10) << 8 | ('0' + value % 10));
  }

  @Override
  public int all() {
    return ALL;
  }

  @Override
  public String describe(int convention) {
    return "the " + (convention == DMY ? "day" : convention == MDY ? "month" : "year") + " first";
  }

  @Override
  public Message flag(int convention) {
    return Message.of("--date-format %s", ORDERS.get(Integer.numberOfTrailingZeros(convention)));
  }
}
