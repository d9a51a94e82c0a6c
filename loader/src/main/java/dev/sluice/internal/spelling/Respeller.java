package dev.sluice.internal.spelling;

import static java.util.stream.Collectors.joining;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Message;
import dev.sluice.internal.base.RecordError;
import dev.sluice.internal.base.Swar;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.format.Block;
import dev.sluice.internal.format.Fields;
import dev.sluice.internal.report.Reports;
import dev.sluice.internal.value.Encoder;
import dev.sluice.internal.value.PgType;
import java.math.BigDecimal;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Rewrites one field's local spellings as PostgreSQL's own. Each worker has its own. */
public final class Respeller {
  /** Above this, a spreadsheet's exponent notation has usually lost digits. */
  private static final int LARGEST_PADDED_DIGITS = 11;

  private static final int DAY_OR_MONTH =
      DateSpelling.conventionOf("DMY") | DateSpelling.conventionOf("MDY");
  private static final Pattern EMBEDDED_DATE =
      Pattern.compile("(?<![\\d:/.-])0?([1-9]|1[012])([/.-])0?([1-9]|1[012])\\2\\d\\d");

  private final Conventions conventions;
  private final Conventions.Watched watched;

  /** Whether "12.0" is rewritten as "12". */
  private final boolean whole;

  private final Spelling spelling;
  private final @Nullable DateRules dateRules;
  private int convention;

  public Respeller(Conventions conventions, Conventions.Watched watched, PgType type) {
    this.conventions = conventions;
    this.watched = watched;
    this.whole = watched.kind() == Conventions.Kind.INTEGERS;
    spelling =
        watched.dates() ? new DateSpelling(conventions.serverDateOrder()) : watched.newSpelling();
    dateRules = watched.dates() ? conventions.newDateRules(watched.column(), type) : null;
  }

  /** Says whether a plain encoder could misread this field, so that it must be respelled first. */
  public boolean comesFirst() {
    convention = conventions.of(watched);
    return dateRules != null
        ? dateRules.comesFirst()
        : !whole && convention != NumberSpelling.POINT;
  }

  /**
   * While no value has shown the decimal mark, returns an encoder that takes those with none. A
   * column of whole numbers, or of NULLs, never shows it.
   */
  public @Nullable Encoder forUnmarked(Encoder plain) {
    if (convention != Conventions.OPEN || watched.dates()) {
      return null;
    }
    return new Encoder() {
      @Override
      public boolean encode(byte[] bytes, int from, int to, Bytes out) {
        return spelling.isIndifferent(bytes, from, to) && plain.encode(bytes, from, to, out);
      }
    };
  }

  /**
   * Appends the value in PostgreSQL's spelling, or returns false to leave it as it is.
   *
   * @throws RecordError if it contradicts the column's convention
   * @throws Failure if it is ambiguous
   */
  public boolean respell(Fields fields, Block block, int record, String file, Bytes out) {
    int field = watched.field();
    byte[] bytes = fields.bytes(field);
    int from = fields.start(field);
    int to = fields.end(field);
    boolean jsonNumber = (fields.kind(field) & Fields.NUMBER) != 0;
    if (dateRules != null && dateRules.rewrite(bytes, from, to, out)) {
      return true;
    } else if (to - from > Spelling.LONGEST || (jsonNumber && watched.dates())) {
      return false;
    }
    int known = jsonNumber ? NumberSpelling.POINT : convention;
    if (known != Conventions.OPEN && spelling.rewrite(bytes, from, to, known, out)) {
      return finish(bytes, from, to, out);
    } else if (!watched.dates() && Swar.skipDigits(bytes, from, to) == to) {
      return false;
    }
    int readings = spelling.readings(bytes, from, to);
    if (readings == 0) {
      if (watched.dates()
          && conventions.serverDateOrder() == null
          && holdsAmbiguousDate(fields.text(field))) {
        throw ambiguous(fields.text(field), DAY_OR_MONTH, file, block.line(record));
      }
      return false;
    } else if (spelling.isIndifferent(bytes, from, to)) {
      known = Integer.lowestOneBit(readings);
    } else if (known == Conventions.OPEN) {
      convention = conventions.settle(watched);
      known = convention;
      if (known == Conventions.OPEN) {
        throw ambiguous(fields.text(field), readings, file, block.line(record));
      }
    }
    out.truncate(0);
    if (!spelling.rewrite(bytes, from, to, known, out)) {
      if (conventions.wasCutShort(watched)) {
        throw guessedWrong(fields.text(field), readings, file, block.line(record));
      }
      throw new RecordError(
          RecordError.BAD_VALUE,
          watched.column(),
          "%s does not fit this column, which is read with %s."
              .formatted(Words.quoted(fields.text(field)), spelling.describe(known)),
          Message.of(
              "Mend it, use %s if the whole file is written so",
              spelling.flag(Integer.lowestOneBit(readings))));
    }
    return finish(bytes, from, to, out);
  }

  private boolean finish(byte[] bytes, int from, int to, Bytes rewritten) {
    if (dateRules != null && spelling instanceof DateSpelling dates) {
      dateRules.noteCentury(dates.shortYear(), bytes, from, to);
    }
    return !whole || dropFraction(rewritten);
  }

  /** Has the value counted as evidence, although its record is not converted. */
  public void witness(Fields fields, Block block, int record) {
    if (conventions.isCounting(watched)
        && Evidence.readings(spelling, fields, watched.field()) != 0) {
      conventions.countThrough(block, record);
    }
  }

  /**
   * In a spelling that is left to the server, as in "Mon 04/03/2024", it would assume the month
   * first.
   */
  private static boolean holdsAmbiguousDate(String value) {
    return EMBEDDED_DATE
        .matcher(value)
        .results()
        .anyMatch(date -> !date.group(1).equals(date.group(3)));
  }

  private static boolean dropFraction(Bytes number) {
    int start = number.array()[0] == '-' ? 1 : 0;
    int point = Swar.skipDigits(number.array(), start, number.size());
    int zeros = point + 1;
    while (zeros < number.size() && number.array()[zeros] == '0') {
      zeros++;
    }
    if (point == number.size()
        || (point > start && number.array()[point] == '.' && zeros == number.size())) {
      number.truncate(point);
      return true;
    } else if (!number.toString().matches(".*[eE][-+]?\\d{1,2}")) {
      return false;
    }
    var value = new BigDecimal(number.toString());
    boolean padded = value.scale() < 0 && value.precision() - value.scale() > LARGEST_PADDED_DIGITS;
    if (padded || value.stripTrailingZeros().scale() > 0) {
      return false;
    }
    number.truncate(0);
    number.put(value.toBigInteger().toString());
    return true;
  }

  /** Setting this value aside would keep the earlier ones, which may be the misread ones. */
  private Failure guessedWrong(String value, int readings, String file, long line) {
    int other = Integer.lowestOneBit(readings);
    String message =
        "%s is written with %s, but the stream's earlier values could not wait for it, and were read with %s."
            .formatted(
                Words.quoted(value), spelling.describe(other), spelling.describe(convention));
    return new Failure(
        new Reports.Reject(file, line, watched.column(), RecordError.BAD_VALUE, message),
        Message.of(
            "If they were read rightly, use %s. If not, delete any that are committed, and load them again with %s.",
            spelling.flag(convention), spelling.flag(other)));
  }

  private Failure ambiguous(String value, int readings, String file, long line) {
    List<Integer> options = Stream.of(1, 2, 4).filter(option -> (readings & option) != 0).toList();
    String message =
        "%s could be written with %s, and nothing in the input says which."
            .formatted(
                Words.quoted(value),
                options.stream().map(spelling::describe).collect(joining(" or ")));
    return new Failure(
        new Reports.Reject(file, line, watched.column(), RecordError.BAD_VALUE, message),
        Message.of(
            "Use %s to say.", Message.join(" or ", options.stream().map(spelling::flag).toList())));
  }
}
