package dev.sluice.internal.spelling;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.base.Message;
import dev.sluice.internal.base.RecordError;
import dev.sluice.internal.base.Swar;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.input.ReadSettings;
import dev.sluice.internal.value.Digits;
import dev.sluice.internal.value.PgType;
import java.time.Year;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What holds for a date column whatever its order: the user's format comes first, a bare number is
 * no far year, and a doubtful century is mentioned. Each worker has its own.
 */
final class DateRules {
  private static final String DAY = "(19|20)\\d\\d(0[1-9]|1[012])(0[1-9]|[12]\\d|3[01])";
  private static final Pattern COMPACT_DATE = Pattern.compile(DAY);
  private static final Pattern ELEMENT =
      Pattern.compile("(?<=[{\\[,])\\s*+(?:\"([^\"\\\\]++)\"|'([^'\\\\]++)'|([^,{}\\[\\]\"']++))");
  private static final int DATE_DIGITS = 8;
  private static final int LAST_NEAR_YEAR = 2200;
  private static final int QUARTER_HOUR = 900;

  /** The first digits of the count in the last years before 10000. */
  private static final int ENDLESS_EPOCH = 2533;

  private final @Nullable DateFormat format;
  private final boolean strict;
  private final String column;
  private final boolean array;
  private final boolean dateOnly;
  private final Consumer<Message> notes;
  private int thisYear;
  private boolean noted;

  DateRules(ReadSettings settings, String column, PgType type, Consumer<Message> notes) {
    format = DateFormat.of(settings);
    strict = settings.strict;
    this.column = column;
    array = type.element() != null;
    dateOnly = type.scalar().receiver().equals("date_recv");
    this.notes = notes;
  }

  /** Says whether the format could give a plain spelling another meaning. */
  boolean comesFirst() {
    return format instanceof DatePattern;
  }

  /**
   * Appends the value in ISO 8601 if it is in the user's format, or else returns false.
   *
   * @throws RecordError if it is a number that the server would misread
   */
  boolean rewrite(byte[] bytes, int from, int to, Bytes out) {
    return array
        ? rewriteElements(new String(bytes, from, to - from, UTF_8), out)
        : rewriteOne(bytes, ClockSpelling.skipSpaces(bytes, from, to), to, out);
  }

  private boolean rewriteElements(String list, Bytes out) {
    var rewritten = new StringBuilder();
    var iso = new Bytes();
    Matcher element = ELEMENT.matcher(list);
    while (element.find()) {
      Bytes text = Bytes.of(element.group().strip().replaceAll("^[\"']|[\"']$", ""));
      iso.truncate(0);
      if (rewriteOne(text.array(), 0, text.size(), iso)) {
        element.appendReplacement(rewritten, Matcher.quoteReplacement("\"" + iso + "\""));
      }
    }
    if (rewritten.isEmpty()) {
      return false;
    }
    out.put(element.appendTail(rewritten).toString());
    return true;
  }

  private boolean rewriteOne(byte[] bytes, int from, int to, Bytes out) {
    int start = from < to && bytes[from] == '-' ? from + 1 : from;
    int digits = Swar.skipDigits(bytes, start, to) - start;
    if (format instanceof Epoch unit && !isCompactDate(bytes, from, to)) {
      if (!isTooLong(unit, bytes, start, digits) && unit.rewrite(bytes, from, to, out)) {
        noteUnit(unit, bytes, from, to, digits);
        return true;
      }
    } else if (format instanceof DatePattern pattern && pattern.rewrite(bytes, from, to, out)) {
      noteCentury(pattern.shortYear(), bytes, from, to);
      return true;
    }
    if ((format != null || !strict) && isCount(bytes, from, start, start + digits, to)) {
      throw notADate(new String(bytes, from, to - from, UTF_8).strip(), digits);
    } else if (digits == "YYMMDD".length() && to - from == digits) {
      noteCentury(
          DateSpelling.inCentury((int) Digits.parse(bytes, from, from + 2)), bytes, from, to);
    }
    return false;
  }

  /**
   * Milliseconds of the 1970s are seconds of a far year. Only the year 9999, for no end, is meant.
   */
  private static boolean isTooLong(Epoch unit, byte[] bytes, int start, int digits) {
    return Epoch.likeliest(digits).compareTo(unit) > 0
        && Digits.parse(bytes, start, start + 4) < ENDLESS_EPOCH;
  }

  /** A file with epoch times may have YYYYMMDD in a date column. A day would begin on the hour. */
  private boolean isCompactDate(byte[] bytes, int from, int to) {
    return dateOnly
        && to - from == DATE_DIGITS
        && COMPACT_DATE.matcher(new String(bytes, from, DATE_DIGITS, UTF_8)).matches()
        && Digits.parse(bytes, from, to) % QUARTER_HOUR != 0;
  }

  /**
   * The server takes the last four of six or more digits for month and day, and the rest for a
   * year.
   */
  private static boolean isCount(byte[] bytes, int from, int start, int end, int to) {
    if (end - start > DATE_DIGITS) {
      return true;
    } else if (end < to || end == start) {
      return false;
    } else if (end - from != DATE_DIGITS || start > from) {
      return start > from || end - start == DATE_DIGITS - 1;
    }
    long date = Digits.parse(bytes, start, end);
    // As in 99991231, which stands for no end.
    boolean endless = date % 10_000 == 1231 || date % 10_000 == 101;
    return date / 10_000 > LAST_NEAR_YEAR && !endless;
  }

  private RecordError notADate(String value, int digits) {
    String pattern =
        value.matches(DAY + "([01]\\d|2[0-3])([0-5]\\d){0,2}")
            ? "YYYYMMDDHH24" + "MISS".substring(0, value.length() - "YYYYMMDDHH".length())
            : value.matches("(19|20)\\d\\d[0-3]\\d\\d")
                ? "YYYYDDD"
                : value.matches("[0-3]\\d(0\\d|1[012])(19|20)\\d\\d") ? "DDMMYYYY" : "";
    Epoch unit = Epoch.likeliest(digits);
    Message count =
        unit == format
            ? Message.of("")
            : Message.of(
                "--date-format %s if it counts %s since 1970",
                unit.format(), unit.name().toLowerCase(Locale.ROOT));
    Message ways =
        pattern.isEmpty()
            ? count
            : Message.join(", or ", List.of(Message.of("--date-format %s", pattern), count));
    return new RecordError(
        "22007",
        column,
        Words.quoted(value)
            + (format instanceof Epoch
                ? " would be thousands of years away."
                : " is a number, and not a date."),
        ways.isEmpty() ? ways : Message.of("Use %s", ways));
  }

  private void noteUnit(Epoch unit, byte[] bytes, int from, int to, int digits) {
    Epoch likely = Epoch.likeliest(digits);
    if (!noted && likely != unit && likely.isRecent(bytes, from, to)) {
      noted = true;
      notes.accept(
          Message.of(
              "%s in %s is read as a time in January 1970. If it is not, use --date-format %s.",
              new String(bytes, from, to - from, UTF_8), column, likely.format()));
    }
  }

  /** Takes the year that a value's two digits were read as, or 0. */
  void noteCentury(int year, byte[] bytes, int from, int to) {
    if (year == 0 || noted) {
      return;
    } else if (thisYear == 0) {
      thisYear = Year.now(ZoneOffset.UTC).getValue();
    }
    if (year > thisYear) {
      noted = true;
      notes.accept(
          Message.of(
              "%s in %s has a two-digit year, which is read as %s. In a pattern for --date-format, RR"
                  + " reads 50 to 99 as 1950 to 1999.",
              Words.quoted(new String(bytes, from, to - from, UTF_8)), column, year));
    }
  }
}
