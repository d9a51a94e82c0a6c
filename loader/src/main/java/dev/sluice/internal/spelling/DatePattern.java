package dev.sluice.internal.spelling;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.base.Swar;
import dev.sluice.internal.spelling.PatternSyntax.Part;
import dev.sluice.internal.spelling.PatternSyntax.Step;
import dev.sluice.internal.value.Digits;
import java.time.LocalDate;
import java.time.Year;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads dates and times by a pattern, such as {@code YYYY-MM-DD HH24-MI-SS.US}. A value may end
 * after its date or its minutes, and may lack its fraction.
 */
final class DatePattern implements DateFormat {
  private static final int MISMATCH = -1;
  private static final int NONE = -1;

  /** What {@link DateSpelling} reads by the order alone, in the parts' symbols. */
  private static final String USUAL =
      "(D[-/., ]+[MN]|[MN][-/., ]+D)[-/., ]+[Yy]%1$s|(Y[-/., ]+[MN]|y[-/., ]+M)[-/., ]+D%1$s"
          .formatted("([ ,T]+h:m(:s(\\.f)?)?( ?p)?( ?z)?)?");

  private final Step[] steps;
  private final byte[][] literals;
  private final String symbols;
  private final String dateParts;
  private final int lastDateStep;
  private int year;
  private int month;
  private int day;
  private int dayOfYear;
  private int hour;
  private int minute;
  private int second;
  private int meridian;
  private int fractionStart;
  private int fractionEnd;
  private int zoneStart;
  private int zoneEnd;
  private boolean shortYear;

  DatePattern(String text) {
    List<Step> parsed = PatternSyntax.parse(text);
    steps = parsed.toArray(Step[]::new);
    literals =
        parsed.stream()
            .map(step -> String.valueOf(step.character()).getBytes(UTF_8))
            .toArray(byte[][]::new);
    symbols = parsed.stream().map(step -> String.valueOf(step.character())).collect(joining());
    String parts =
        parsed.stream().map(step -> String.valueOf(step.part().symbol)).collect(joining());
    dateParts = parts.replaceAll("[yR]", "Y").replace('N', 'M').replaceAll("[^YMDJ]", "");
    lastDateStep = parts.replaceAll("[^YyRMNDJ]+$", "").length() - 1;
    if (!dateParts.matches("DMY|MDY|YMD|YM|MY|YJ")
        || !parts.replaceAll("[^hmsf]", "").matches("(h(m(sf?)?)?)?")) {
      throw PatternSyntax.refusal(text, "");
    }
  }

  /** Returns the order of day, month and year, if it has all three. */
  @Nullable String order() {
    return DateSpelling.ORDERS.contains(dateParts) ? dateParts : null;
  }

  /** Says whether the order says all that the pattern does. */
  boolean isUsual() {
    return symbols.matches(USUAL);
  }

  /** Returns the last value's year if it had two digits and the server's century, or else 0. */
  int shortYear() {
    return shortYear ? year : 0;
  }

  @Override
  public boolean rewrite(byte[] bytes, int from, int to, Bytes out) {
    int end = to;
    while (end > from && bytes[end - 1] == ' ') {
      end--;
    }
    int at = match(bytes, ClockSpelling.skipSpaces(bytes, from, end), end);
    boolean timeFollows =
        at != MISMATCH && at < end && hour == NONE && " T,".indexOf(bytes[at]) >= 0;
    if ((at != end && !timeFollows) || !resolve()) {
      return false;
    }
    IsoText.putDate(year, month, day, out);
    if (timeFollows) {
      ClockSpelling.putAfterDate(bytes, at, end, out);
    } else if (hour != NONE || zoneEnd > zoneStart) {
      IsoText.putTime(Math.max(hour, 0), minute, second, out);
      if (fractionEnd > fractionStart) {
        out.put('.');
        out.put(bytes, fractionStart, fractionEnd);
      }
      IsoText.putZone(bytes, zoneStart, zoneEnd, out);
    }
    return true;
  }

  /** Returns where the pattern ends in the value. */
  private int match(byte[] bytes, int from, int to) {
    day = 1;
    dayOfYear = hour = meridian = NONE;
    minute = second = fractionStart = fractionEnd = zoneStart = zoneEnd = 0;
    int at = from;
    for (int index = 0; index < steps.length && at != MISMATCH; index++) {
      if (at == to && index > lastDateStep) {
        return at;
      }
      boolean marksFraction = steps[index].part() == Part.LITERAL && is(index + 1, Part.FRACTION);
      int next = at == to ? MISMATCH : read(index, bytes, at, to);
      if (marksFraction && next == MISMATCH && bytes[at] == ',') {
        next = at + 1;
      } else if (marksFraction && next == MISMATCH) {
        next = at;
        index++;
      }
      at = next;
    }
    return at;
  }

  private boolean is(int index, Part part) {
    return index < steps.length && steps[index].part() == part;
  }

  private int read(int index, byte[] bytes, int at, int to) {
    return switch (steps[index].part()) {
      case LITERAL -> readLiteral(literals[index], bytes, at, to);
      case WORD -> skipLetters(bytes, at, to);
      case MONTH_NAME -> {
        int end = skipLetters(bytes, at, to);
        month = DateSpelling.monthNamed(bytes, at, end);
        yield month < 0 ? MISMATCH : end;
      }
      case MERIDIAN -> {
        meridian = (bytes[at] | 0x20) == 'p' ? 12 : 0;
        yield ClockSpelling.isMeridian(bytes, at, to) ? at + 2 : MISMATCH;
      }
      case FRACTION -> {
        fractionStart = at;
        fractionEnd = Swar.skipDigits(bytes, at, to);
        yield fractionEnd;
      }
      case ZONE -> {
        zoneStart = ClockSpelling.skipSpaces(bytes, at, to);
        zoneEnd =
            index == steps.length - 1 ? to : Swar.find(bytes, zoneStart, to, Swar.repeat(' '));
        yield Digits.isDigit(bytes[zoneStart]) ? MISMATCH : zoneEnd;
      }
      default -> readNumber(index, bytes, at, to);
    };
  }

  private static int readLiteral(byte[] literal, byte[] bytes, int at, int to) {
    if (literal[0] == ' ') {
      return ClockSpelling.skipSpaces(bytes, at, to);
    }
    int end = at + literal.length;
    return end <= to && Arrays.equals(literal, 0, literal.length, bytes, at, end) ? end : MISMATCH;
  }

  private static int skipLetters(byte[] bytes, int from, int to) {
    int at = from;
    while (at < to && Character.isLetter(bytes[at])) {
      at++;
    }
    return at;
  }

  /** Where nothing parts two numbers, each has its full width. */
  private int readNumber(int index, byte[] bytes, int at, int to) {
    Part part = steps[index].part();
    boolean isYear = part.compareTo(Part.ROUND_YEAR) <= 0;
    int full = part == Part.YEAR ? 4 : part == Part.DAY_OF_YEAR ? 3 : 2;
    int width = Swar.skipDigits(bytes, at, to) - at;
    boolean joinsNext = index + 1 < steps.length && steps[index + 1].part().isDigits();
    boolean joined = joinsNext || (index > 0 && steps[index - 1].part().isDigits());
    width = joinsNext ? Math.min(width, full) : width;
    if (joined ? width != full : isYear ? width != 2 && width != 4 : width < 1 || width > full) {
      return MISMATCH;
    }
    int value = (int) Digits.parse(bytes, at, at + width);
    switch (part) {
      case MONTH -> month = value;
      case DAY -> day = value;
      case DAY_OF_YEAR -> dayOfYear = value;
      case HOUR -> hour = value;
      case MINUTE -> minute = value;
      case SECOND -> second = value;
      default -> {
        shortYear = width == 2 && part != Part.ROUND_YEAR;
        year =
            shortYear
                ? DateSpelling.inCentury(value)
                : width == 4 ? value : value + (value < 50 ? 2000 : 1900);
      }
    }
    return at + width;
  }

  /** Works out what the day of the year and AM or PM mean, if they can mean anything. */
  private boolean resolve() {
    if (dayOfYear != NONE) {
      if (dayOfYear < 1 || dayOfYear > Year.of(year).length()) {
        return false;
      }
      LocalDate date = LocalDate.ofYearDay(year, dayOfYear);
      month = date.getMonthValue();
      day = date.getDayOfMonth();
    }
    if (meridian != NONE) {
      if (hour < 1 || hour > 12) {
        return false;
      }
      hour = hour % 12 + meridian;
    }
    return true;
  }
}
