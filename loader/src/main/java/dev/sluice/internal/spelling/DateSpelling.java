package dev.sluice.internal.spelling;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.base.Message;
import dev.sluice.internal.base.Swar;
import dev.sluice.internal.value.Digits;
import java.time.Month;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Dates in any order, with numbers or English month names, and an optional 12- or 24-hour time. */
public final class DateSpelling implements Spelling {
  static final List<String> ORDERS = List.of("DMY", "MDY", "YMD");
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

  /** Whether 21-NOV-23 has its year first. Then it is left to the server, which knows that too. */
  private final boolean yearFirst;

  public DateSpelling() {
    this(null);
  }

  /** Takes the order that the server is set to, if any. */
  public DateSpelling(@Nullable String serverOrder) {
    yearFirst = "YMD".equals(serverOrder);
  }

  /** The server's own rule for a year of two digits. */
  static int inCentury(int shortYear) {
    return shortYear + (shortYear < 70 ? 2000 : 1900);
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

  /** Returns the year of the last date rewritten if it had two digits, or else 0. */
  public int shortYear() {
    return hadShortYear() ? year : 0;
  }

  public boolean hadMonthName() {
    return widths[0] == 0 || widths[1] == 0;
  }

  private boolean isSelfEvident() {
    return widths[0] == 4 || hadMonthName();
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
      if (values[part] < 0 || (part > 0 && at == separators && !touchesName(part))) {
        return false;
      }
      at = end;
    }
    dateEnd = at;
    boolean ends =
        at == to
            || bytes[at] == ' '
            || bytes[at] == 'T'
            || bytes[at] == ','
            || ClockSpelling.isJoinedTime(bytes, at, to);
    return ends
        && widths[2] != 0
        && widths[0] + widths[1] > 0
        && widths[1] != 4
        && !(yearFirst && hadMonthName() && hadShortYear());
  }

  /** SAS writes 09JUL2018. */
  private boolean touchesName(int part) {
    return widths[0] > 0 && widths[1] == 0 && (part == 1 || widths[2] > 0);
  }

  private static boolean isSeparator(byte code) {
    return code == ' ' || code == ',' || code == '-' || code == '.' || code == '/';
  }

  /** Returns the month's number, or -1. */
  static int monthNamed(byte[] bytes, int from, int to) {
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
      year = inCentury(year);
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
    IsoText.putDate(year, month, day, out);
    ClockSpelling.putAfterDate(bytes, dateEnd, to, out);
    return true;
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
