package dev.sluice.internal.create;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.base.Swar;
import dev.sluice.internal.format.Fields;
import dev.sluice.internal.input.ReadSettings;
import dev.sluice.internal.spelling.DateFormat;
import dev.sluice.internal.spelling.DateSpelling;
import dev.sluice.internal.spelling.Epoch;
import dev.sluice.internal.spelling.NumberSpelling;
import dev.sluice.internal.value.Digits;
import dev.sluice.internal.value.Encoder;
import dev.sluice.internal.value.TemporalEncoder;
import dev.sluice.internal.value.ZoneOffsets;
import java.time.Year;
import java.time.ZoneOffset;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the kind of a value, such that a column of that kind would store it unchanged. */
final class Classifier {
  private static final int LONGEST_NUMBER = 1000;
  private static final int LONGEST_DATE = 64;
  private static final int BIGINT_DIGITS = 18;
  private static final int DATE_LENGTH = 10;
  private static final int SECONDS_END = 19;
  private static final long POINTS = Swar.repeat('.');
  private static final long COMMAS = Swar.repeat(',');
  private static final Pattern UUID_TEXT =
      Pattern.compile("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}");

  private final ReadSettings settings;
  private final NumberSpelling numbers = new NumberSpelling();
  private final DateSpelling dates;
  private final @Nullable DateFormat format;
  private final int thisYear = Year.now(ZoneOffset.UTC).getValue();
  private final Encoder timestamps =
      new TemporalEncoder(TemporalEncoder.Kind.TIMESTAMP, ZoneOffsets.NONE);
  private final Encoder times = new TemporalEncoder(TemporalEncoder.Kind.TIME, ZoneOffsets.NONE);
  private final Matcher uuid = UUID_TEXT.matcher("");
  private final Bytes rewritten = new Bytes();
  private final Bytes discarded = new Bytes();
  private final Profile unheeded = new Profile();

  Classifier(ReadSettings settings) {
    this.settings = settings;
    dates = new DateSpelling(settings.dateOrder);
    format = DateFormat.of(settings);
  }

  /** Returns the kind, and narrows the profile's conventions to those that can read the value. */
  int kindOf(byte[] bytes, int from, int to, int origin, Profile profile) {
    int formatted = format == null ? 0 : formattedDate(bytes, from, to);
    if (formatted == 0) {
      int kind = ownKind(bytes, from, to, origin, profile);
      profile.kindsByFormat |= kind;
      return kind;
    }
    // A number is a date only if the rest of its column is too.
    profile.kindsByFormat |= formatted;
    int number = (origin & Fields.STRING) != 0 ? 0 : plainNumber(bytes, from, to, unheeded);
    return number != 0 ? number : formatted;
  }

  private int formattedDate(byte[] bytes, int from, int to) {
    if (format instanceof Epoch unit) {
      return unit.isRecent(bytes, from, to) ? Profile.TIMESTAMPTZ : 0;
    }
    rewritten.truncate(0);
    return to - from <= LONGEST_DATE && requireNonNull(format).rewrite(bytes, from, to, rewritten)
        ? isoDate(rewritten.array(), 0, rewritten.size())
        : 0;
  }

  private int ownKind(byte[] bytes, int from, int to, int origin, Profile profile) {
    if ((origin & Fields.BINARY) != 0) {
      return Profile.BYTES;
    } else if ((origin & (Fields.NESTED | Fields.BOOLEAN)) != 0) {
      return (origin & Fields.NESTED) != 0 ? Profile.NESTED : Profile.BOOLEAN;
    } else if ((origin & Fields.DURATION) != 0) {
      return Profile.INTERVAL;
    } else if ((origin & Fields.NUMBER) != 0) {
      // It says nothing of the decimal mark in the text beside it.
      int kind = plainNumber(bytes, from, to, unheeded);
      return kind == 0 ? Profile.DECIMAL : kind;
    }
    // A JSON string or a text cell says itself that it is not a number, unless a mark is named.
    boolean string = (origin & Fields.STRING) != 0 && settings.decimal == null;
    int kind = string ? 0 : plainNumber(bytes, from, to, profile);
    if (kind == 0) {
      kind = isoDate(bytes, from, to);
    }
    if (kind == 0 && !string) {
      kind = word(bytes, from, to);
    }
    if (kind == 0 && !string && (!settings.strict || settings.decimal != null)) {
      kind = localNumber(bytes, from, to, profile);
    }
    if (kind == 0
        && to - from <= LONGEST_DATE
        && (!settings.strict || settings.dateOrder != null)) {
      kind = localDate(bytes, from, to, profile);
    }
    return kind != 0 ? kind : other(bytes, from, to);
  }

  /** A leading zero or a plus sign makes a code, and so does "12E3". */
  private int plainNumber(byte[] bytes, int from, int to, Profile profile) {
    int start = bytes[from] == '-' ? from + 1 : from;
    int point = Swar.skipDigits(bytes, start, to);
    if ((point - start > 1 && bytes[start] == '0') || to - from > LONGEST_NUMBER) {
      return 0;
    } else if (point == to) {
      return point == start ? 0 : point - start > BIGINT_DIGITS ? Profile.DECIMAL : Profile.INTEGER;
    }
    int end = bytes[point] == '.' ? Swar.skipDigits(bytes, point + 1, to) : point;
    if (end == point + 1
        || end == start
        || (end < to && !isExponent(bytes, end, to, end > point))) {
      return 0;
    } else if (end > point) {
      profile.sawPoint = true;
      if ((profile.decimalMarks & NumberSpelling.COMMA) != 0) {
        profile.decimalMarks &= numbers.readings(bytes, from, to);
      }
    }
    return Profile.DECIMAL;
  }

  private static boolean isExponent(byte[] bytes, int from, int to, boolean afterFraction) {
    boolean signed = from + 1 < to && (bytes[from + 1] == '-' || bytes[from + 1] == '+');
    int digits = from + (signed ? 2 : 1);
    return (bytes[from] | 0x20) == 'e'
        && (signed || afterFraction)
        && digits < to
        && to - digits <= 3
        && Swar.skipDigits(bytes, digits, to) == to;
  }

  private int localNumber(byte[] bytes, int from, int to, Profile profile) {
    int first = from;
    while (first < to && !Digits.isDigit(bytes[first])) {
      first++;
    }
    if (to - from > LONGEST_NUMBER
        || first == to
        || bytes[from] == '+'
        || "0123456789)- ".indexOf(bytes[to - 1]) < 0) {
      return 0;
    }
    boolean code = bytes[first] == '0' && first + 1 < to && Digits.isDigit(bytes[first + 1]);
    boolean point = Swar.find(bytes, from, to, POINTS) < to;
    boolean comma = Swar.find(bytes, from, to, COMMAS) < to;
    boolean exponent = Swar.find(bytes, from, to, Swar.repeat('e'), Swar.repeat('E')) < to;
    int readings = code || (exponent && !comma) ? 0 : numbers.readings(bytes, from, to);
    if (readings == 0) {
      return 0;
    }
    profile.decimalMarks &= readings;
    profile.sawPoint |= point;
    profile.sawComma |= comma;
    return Profile.LOCAL_NUMBER;
  }

  private int isoDate(byte[] bytes, int from, int to) {
    discarded.truncate(0);
    if (!timestamps.encode(bytes, from, to, discarded)) {
      return 0;
    } else if (to - from == DATE_LENGTH) {
      return Profile.DATE;
    }
    int end = Math.min(from + SECONDS_END, to);
    if (end - from < SECONDS_END || bytes[end - 3] != ':') {
      end = from + SECONDS_END - 3;
    } else if (end < to && bytes[end] == '.') {
      int micros = end + 7;
      end = Swar.skipDigits(bytes, end + 1, to);
      if (end > micros && Digits.parse(bytes, micros, end) != 0) {
        return Profile.TEXT;
      }
    }
    return end < to ? Profile.TIMESTAMPTZ : Profile.TIMESTAMP;
  }

  /** Unasked, a year of two digits needs a month's name, since "1.2.10" may be a version. */
  private int localDate(byte[] bytes, int from, int to, Profile profile) {
    int readings = dates.readings(bytes, from, to);
    boolean unasked = readings != 0 && dates.hadShortYear() && settings.dateOrder == null;
    if (readings == 0 || (unasked && !dates.hadMonthName())) {
      return 0;
    }
    int kind = 0;
    int valid = 0;
    for (int left = readings & profile.dateOrders; left != 0; left &= left - 1) {
      rewritten.truncate(0);
      int order = Integer.lowestOneBit(left);
      int found =
          dates.rewrite(bytes, from, to, order, rewritten)
              ? isoDate(rewritten.array(), 0, rewritten.size())
              : 0;
      valid |= found == 0 ? 0 : order;
      kind |= found;
    }
    profile.dateOrders &= valid;
    profile.doubtfulCentury |= unasked && dates.shortYear() > thisYear;
    return kind;
  }

  private static int word(byte[] bytes, int from, int to) {
    if (to - from == 1) {
      return bytes[from] == 't' ? Profile.LETTER_T : bytes[from] == 'f' ? Profile.LETTER_F : 0;
    }
    return Digits.spells(bytes, from, to, "true") || Digits.spells(bytes, from, to, "false")
        ? Profile.BOOLEAN
        : 0;
  }

  private int other(byte[] bytes, int from, int to) {
    int length = to - from;
    discarded.truncate(0);
    if (length >= "00:00:00".length()
        && length <= "00:00:00.000000".length()
        && times.encode(bytes, from, to, discarded)) {
      return Profile.TIME;
    }
    if (MissingValueWords.contains(bytes, from, to)) {
      return Profile.MARKER;
    }
    return length == 36 && uuid.reset(new String(bytes, from, length, ISO_8859_1)).matches()
        ? Profile.UUID
        : Profile.TEXT;
  }
}
