package dev.sluice.internal.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.internal.base.RecordError;
import dev.sluice.internal.base.Words;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.time.temporal.TemporalAmount;
import java.time.temporal.TemporalQueries;

/**
 * The rule for typed values, whether from Parquet, Java or Spark: one that its column would change
 * is a bad row. What the server refuses by itself, such as a number out of range, is left to it.
 */
public final class Fidelity {
  private static final String CHANGED = "22000";
  private static final String TOO_LONG = "22001";
  private static final int MODIFIER_HEADER = 4;
  private static final int MICROSECOND_DIGITS = 6;
  private static final int MONEY_DIGITS = 2;
  private static final int LONG_DIGITS = 19;
  private static final int NAME_BYTES = 63;
  private static final int NANOS_PER_MICRO = 1000;

  // The bits by which an interval's modifier names its fields.
  private static final int MONTH = 1 << 17;
  private static final int DAY = 1 << 19;
  private static final int HOUR = 1 << 26;
  private static final int MINUTE = 1 << 27;
  private static final int SECOND = 1 << 28;

  private enum Kind {
    INTEGER,
    DECIMAL,
    REAL,
    DOUBLE,
    DATE,
    TIME,
    TIMESTAMP,
    INTERVAL,
    VARCHAR,
    CUT_TEXT,
    OTHER
  }

  private final PgType type;
  private final Kind kind;
  private final Runnable roundsNanos;
  private final int scale;
  private final long tickMicros;
  private final int longestText;

  /** {@code roundsNanos} is told of the one change that is allowed. */
  public Fidelity(PgType type, Runnable roundsNanos) {
    this.type = type;
    this.roundsNanos = roundsNanos;
    kind = kindOf(type);
    scale = scaleOf(type);
    int digits = type.modifier() & 0xFFFF;
    boolean timed = kind == Kind.TIME || kind == Kind.TIMESTAMP || kind == Kind.INTERVAL;
    tickMicros = timed ? Digits.POWERS[Math.max(MICROSECOND_DIGITS - digits, 0)] : 1;
    longestText =
        switch (kind) {
          case VARCHAR -> type.modifier() - MODIFIER_HEADER;
          case CUT_TEXT -> type.receiver().equals("namerecv") ? NAME_BYTES : 1;
          default -> Integer.MAX_VALUE;
        };
  }

  private static Kind kindOf(PgType type) {
    return switch (type.receiver()) {
      case "int2recv", "int4recv", "int8recv" -> Kind.INTEGER;
      case "numeric_recv", "cash_recv" -> Kind.DECIMAL;
      case "float4recv" -> Kind.REAL;
      case "float8recv" -> Kind.DOUBLE;
      case "date_recv" -> Kind.DATE;
      case "time_recv", "timetz_recv" -> Kind.TIME;
      case "timestamp_recv", "timestamptz_recv" -> Kind.TIMESTAMP;
      case "interval_recv" -> Kind.INTERVAL;
      case "varcharrecv" -> type.modifier() < 0 ? Kind.OTHER : Kind.VARCHAR;
      case "namerecv", "charrecv" -> Kind.CUT_TEXT;
      default -> Kind.OTHER;
    };
  }

  private static int scaleOf(PgType type) {
    if (type.receiver().equals("numeric_recv") && type.modifier() >= 0) {
      return NumericEncoder.scaleOf(type.modifier() - MODIFIER_HEADER);
    }
    return type.receiver().equals("cash_recv") ? MONEY_DIGITS : Integer.MAX_VALUE;
  }

  /** Says whether the column stores every binary value as it is sent. */
  public boolean roundsNothing() {
    return scale == Integer.MAX_VALUE && tickMicros == 1;
  }

  /** Says whether a numeric column rounds no number that has this many decimals. */
  public boolean keepsDecimals(int decimals) {
    return decimals <= scale;
  }

  /** Says whether the column's precision is fine enough for this time. */
  public boolean keepsMicros(long micros) {
    return tickMicros == 1 || micros % tickMicros == 0;
  }

  /**
   * Returns the value in the form nearest to the column's own.
   *
   * @throws RecordError if the column would change it
   */
  public Object fit(Object value) {
    return switch (value) {
      case Number number when isExactlyKnown(number) -> number(number);
      case Temporal time -> time(time);
      case TemporalAmount amount when kind == Kind.INTERVAL -> interval(amount);
      case String text when text.length() > longestText / 3 -> {
        byte[] bytes = text.getBytes(UTF_8);
        requireRoom(bytes, 0, bytes.length);
        yield text;
      }
      default -> value;
    };
  }

  /** The server cuts spaces off a varchar, and anything off a name, without a word. */
  public void requireRoom(byte[] text, int from, int to) {
    if (to - from > longestText
        && (kind == Kind.CUT_TEXT
            || (text[to - 1] == ' ' && TextEncoder.characters(text, from, to) > longestText))) {
      String value = Words.quoted(new String(text, from, to - from, UTF_8));
      throw new RecordError(TOO_LONG, "", value + " is too long for " + name() + ".", "");
    }
  }

  private static boolean isExactlyKnown(Number number) {
    return number.getClass().getName().startsWith("java.");
  }

  private Object number(Number number) {
    if (kind == Kind.INTERVAL) {
      throw new RecordError(CHANGED, "", number + " has no unit, which an interval needs.", "");
    } else if (isFloat(number) && !Double.isFinite(number.doubleValue())) {
      return number;
    }
    return switch (kind) {
      case INTEGER -> whole(number);
      case DECIMAL -> {
        BigDecimal decimal = written(number);
        boolean kept =
            decimal.scale() <= scale
                || decimal.signum() == 0
                || decimal.stripTrailingZeros().scale() <= scale;
        yield require(kept, number, decimal);
      }
      case REAL -> nearest(number, number.floatValue());
      case DOUBLE -> nearest(number, number.doubleValue());
      default -> number;
    };
  }

  private Object whole(Number number) {
    BigDecimal exact = exact(number).stripTrailingZeros();
    require(exact.scale() <= 0, number, number);
    return exact.precision() - (long) exact.scale() <= LONG_DIGITS ? exact.setScale(0) : number;
  }

  /** A float keeps a number that it equals, or that it prints as: so 0.1 fits a real. */
  private Object nearest(Number number, Number stored) {
    boolean kept =
        Double.isFinite(stored.doubleValue())
            && ((isFloat(number) && number.doubleValue() == stored.doubleValue())
                || written(stored).compareTo(written(number)) == 0
                || exact(stored).compareTo(exact(number)) == 0);
    return require(kept, number, stored);
  }

  private static boolean isFloat(Number number) {
    return number instanceof Double || number instanceof Float;
  }

  private static BigDecimal written(Number number) {
    return number instanceof BigDecimal decimal ? decimal : new BigDecimal(number.toString());
  }

  private static BigDecimal exact(Number number) {
    return isFloat(number) ? new BigDecimal(number.doubleValue()) : written(number);
  }

  private Object time(Temporal time) {
    if (!time.isSupported(ChronoField.NANO_OF_SECOND) || isEndless(time)) {
      return time;
    }
    boolean dated = !(time instanceof LocalTime || time instanceof OffsetTime);
    if (kind == Kind.DATE && dated) {
      Temporal clock = time instanceof Instant instant ? instant.atOffset(ZoneOffset.UTC) : time;
      return require(clock.getLong(ChronoField.NANO_OF_DAY) == 0, time, LocalDate.from(clock));
    } else if (kind != Kind.TIME && kind != Kind.TIMESTAMP) {
      return time;
    }
    int nanos = time.get(ChronoField.NANO_OF_SECOND);
    require(kind == Kind.TIMESTAMP || !dated, time, time);
    long micros = rounded(nanos, time);
    // A time of day would wrap around at midnight, where the server goes on to 24:00.
    return dated ? time.plus(micros * NANOS_PER_MICRO - nanos, ChronoUnit.NANOS) : time;
  }

  private static boolean isEndless(Temporal time) {
    LocalDate date = time.query(TemporalQueries.localDate());
    return date == null
        ? time.equals(Instant.MAX) || time.equals(Instant.MIN)
        : date.equals(LocalDate.MAX) || date.equals(LocalDate.MIN);
  }

  /** Rounds a fraction of a second as the server does, which is through a double. */
  private long rounded(int nanos, Object value) {
    long micros = (long) Math.rint(nanos / 1e9 * 1e6);
    require(keepsMicros(micros), value, value);
    if (nanos % NANOS_PER_MICRO != 0) {
      roundsNanos.run();
    }
    return micros;
  }

  /** A modifier such as {@code interval hour} drops all that is finer than its last field. */
  private Object interval(TemporalAmount amount) {
    int fields = type.modifier();
    if (amount instanceof Period period) {
      boolean hasDays = (fields & (DAY | HOUR | MINUTE | SECOND)) != 0;
      boolean hasMonths = (fields & MONTH) != 0 || period.getMonths() % 12 == 0;
      return require(hasDays || (period.getDays() == 0 && hasMonths), amount, amount);
    } else if (amount instanceof Duration time && (fields & SECOND) != 0) {
      rounded(time.toNanosPart(), amount);
    } else if (amount instanceof Duration time) {
      ChronoUnit unit = (fields & MINUTE) != 0 ? ChronoUnit.MINUTES : ChronoUnit.HOURS;
      Duration kept = (fields & (MINUTE | HOUR)) != 0 ? time.truncatedTo(unit) : Duration.ZERO;
      require(kept.equals(time), amount, amount);
    }
    return amount;
  }

  private Object require(boolean kept, Object value, Object fitted) {
    if (!kept) {
      throw new RecordError(CHANGED, "", value + " would be changed to fit " + name() + ".", "");
    }
    return fitted;
  }

  private String name() {
    return type.names().base();
  }
}
