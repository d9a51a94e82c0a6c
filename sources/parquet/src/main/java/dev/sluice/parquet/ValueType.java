package dev.sluice.parquet;

import dev.sluice.spi.FlatColumn;
import dev.sluice.spi.ValueSink;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Optional;
import java.util.UUID;
import org.apache.parquet.format.DecimalType;
import org.apache.parquet.format.IntType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/**
 * What a column's stored values mean.
 *
 * @param sql the type of a new table's column, unless the values are all null
 * @param scale the decimals of a decimal, or of a time's seconds
 */
record ValueType(Kind kind, Optional<String> sql, int scale) {
  private static final int MILLIS = 3;
  private static final int MICROS = 6;
  private static final int NANOS = 9;
  private static final int THOUSAND = 1000;
  private static final int MOST_PRECISION = 1000;
  private static final long SECONDS_PER_DAY = 86_400;
  private static final long JULIAN_DAY_OF_1970 = 2_440_588;

  enum Kind {
    BOOLEAN,
    INTEGER,
    UNSIGNED_32,
    UNSIGNED_64,
    HALF,
    FLOAT,
    DOUBLE,
    DECIMAL,
    DATE,
    TIME,
    INSTANT,
    CLOCK,
    INT96,
    INTERVAL,
    TEXT,
    JSON,
    UUID,
    BYTES
  }

  private ValueType(Kind kind, String sql) {
    this(kind, Optional.of(sql), 0);
  }

  /** An annotation that is unknown, or does not fit the stored type, is passed over. */
  static ValueType of(SchemaElement leaf) {
    ValueType stored = stored(leaf.type);
    LogicalType logical = leaf.logicalType;
    ValueType meant =
        logical != null && logical.getSetField() != null
            ? annotated(leaf, stored)
            : leaf.isSetConverted_type() ? converted(leaf, stored) : stored;
    return meant.fits(leaf) ? meant : stored;
  }

  private static ValueType stored(Type type) {
    return switch (type) {
      case BOOLEAN -> new ValueType(Kind.BOOLEAN, "boolean");
      case INT32 -> integer(Integer.SIZE, true);
      case INT64 -> integer(Long.SIZE, true);
      case INT96 -> new ValueType(Kind.INT96, "timestamptz");
      case FLOAT -> new ValueType(Kind.FLOAT, "real");
      case DOUBLE -> new ValueType(Kind.DOUBLE, "double precision");
      case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> new ValueType(Kind.BYTES, "bytea");
    };
  }

  private static ValueType annotated(SchemaElement leaf, ValueType stored) {
    LogicalType type = leaf.logicalType;
    return switch (type.getSetField()) {
      case STRING, ENUM -> new ValueType(Kind.TEXT, "text");
      case JSON -> new ValueType(Kind.JSON, "jsonb");
      case UUID -> new ValueType(Kind.UUID, "uuid");
      case FLOAT16 -> new ValueType(Kind.HALF, "real");
      case DATE -> new ValueType(Kind.DATE, "date");
      case UNKNOWN -> new ValueType(stored.kind(), Optional.empty(), 0);
      case TIME -> time(digitsOf(type.getTIME().unit));
      case TIMESTAMP ->
          timestamp(digitsOf(type.getTIMESTAMP().unit), type.getTIMESTAMP().isAdjustedToUTC);
      case INTEGER -> {
        IntType integer = type.getINTEGER();
        yield integer(integer.bitWidth, integer.isSigned);
      }
      case DECIMAL -> {
        DecimalType decimal = type.getDECIMAL();
        yield decimal(decimal.precision, decimal.scale);
      }
      default -> stored;
    };
  }

  private static ValueType converted(SchemaElement leaf, ValueType stored) {
    return switch (leaf.converted_type) {
      case UTF8, ENUM -> new ValueType(Kind.TEXT, "text");
      case JSON -> new ValueType(Kind.JSON, "jsonb");
      case DATE -> new ValueType(Kind.DATE, "date");
      case INTERVAL -> new ValueType(Kind.INTERVAL, "interval");
      case DECIMAL -> decimal(leaf.precision, leaf.scale);
      case TIME_MILLIS -> time(MILLIS);
      case TIME_MICROS -> time(MICROS);
      case TIMESTAMP_MILLIS -> timestamp(MILLIS, true);
      case TIMESTAMP_MICROS -> timestamp(MICROS, true);
      case INT_8, INT_16, UINT_8 -> integer(Short.SIZE, true);
      case UINT_16 -> integer(Short.SIZE, false);
      case UINT_32 -> integer(Integer.SIZE, false);
      case UINT_64 -> integer(Long.SIZE, false);
      default -> stored;
    };
  }

  private static ValueType integer(int bits, boolean signed) {
    if (!signed && bits == Long.SIZE) {
      return new ValueType(Kind.UNSIGNED_64, "numeric(20,0)");
    } else if (!signed && bits == Integer.SIZE) {
      return new ValueType(Kind.UNSIGNED_32, "bigint");
    }
    int needed = signed ? bits : bits + 1;
    return new ValueType(
        Kind.INTEGER,
        needed <= Short.SIZE ? "smallint" : needed <= Integer.SIZE ? "integer" : "bigint");
  }

  private static ValueType decimal(int precision, int scale) {
    Damage.check(precision > 0 && scale >= 0 && scale <= precision, "a decimal is impossible");
    String sql =
        precision > MOST_PRECISION ? "numeric" : "numeric(" + precision + "," + scale + ")";
    return new ValueType(Kind.DECIMAL, Optional.of(sql), scale);
  }

  private static ValueType time(int digits) {
    return new ValueType(Kind.TIME, Optional.of("time"), digits);
  }

  private static ValueType timestamp(int digits, boolean zoned) {
    return zoned
        ? new ValueType(Kind.INSTANT, Optional.of("timestamptz"), digits)
        : new ValueType(Kind.CLOCK, Optional.of("timestamp"), digits);
  }

  private static int digitsOf(TimeUnit unit) {
    return switch (unit.getSetField()) {
      case MILLIS -> MILLIS;
      case MICROS -> MICROS;
      case NANOS -> NANOS;
    };
  }

  private boolean fits(SchemaElement leaf) {
    boolean integer = leaf.type == Type.INT32 || leaf.type == Type.INT64;
    int length = leaf.type == Type.FIXED_LEN_BYTE_ARRAY ? leaf.type_length : 0;
    boolean bytes = length > 0 || leaf.type == Type.BYTE_ARRAY;
    return switch (kind) {
      case INTEGER, TIME -> integer;
      case UNSIGNED_32, DATE -> leaf.type == Type.INT32;
      case UNSIGNED_64, INSTANT, CLOCK -> leaf.type == Type.INT64;
      case DECIMAL -> integer || bytes;
      case TEXT, JSON -> bytes;
      case HALF -> length == Short.BYTES;
      case INTERVAL -> length == 3 * Integer.BYTES;
      case UUID -> length == 2 * Long.BYTES;
      case BOOLEAN, FLOAT, DOUBLE, INT96, BYTES -> true;
    };
  }

  /** Returns what the values are, if they can be a flat column. */
  FlatColumn.@Nullable Kind flatKind() {
    return switch (kind) {
      case INTEGER -> FlatColumn.Kind.INTEGER;
      case FLOAT -> FlatColumn.Kind.FLOAT;
      case DOUBLE -> FlatColumn.Kind.DOUBLE;
      case BOOLEAN -> FlatColumn.Kind.BOOLEAN;
      case DATE -> FlatColumn.Kind.DATE;
      case INSTANT -> FlatColumn.Kind.INSTANT;
      case CLOCK -> FlatColumn.Kind.CLOCK;
      case TEXT, JSON -> FlatColumn.Kind.TEXT;
      default -> null;
    };
  }

  /** Adds a value that is stored in up to 64 bits. */
  void write(long bits, ValueSink out) {
    switch (kind) {
      case INTEGER -> out.addLong(bits);
      case DOUBLE -> out.addDouble(Double.longBitsToDouble(bits));
      case FLOAT -> out.addFloat(Float.intBitsToFloat((int) bits));
      case BOOLEAN -> out.addBoolean(bits != 0);
      case DECIMAL -> out.addDecimal(bits, scale);
      case DATE -> out.addDate(bits);
      case INSTANT, CLOCK -> writeTimestamp(bits, out);
      case TIME -> writeTime(bits, out);
      case UNSIGNED_32 -> out.addLong(Integer.toUnsignedLong((int) bits));
      case UNSIGNED_64 -> {
        if (bits >= 0) {
          out.addLong(bits);
        } else {
          out.add(new BigDecimal(Long.toUnsignedString(bits)));
        }
      }
      default -> throw new AssertionError(kind);
    }
  }

  /** Says whether these are timestamps in another unit than microseconds. */
  boolean needsScaling() {
    return (kind == Kind.INSTANT || kind == Kind.CLOCK) && scale != MICROS;
  }

  long toMicros(long ticks) {
    return scale == MICROS ? ticks : scale == NANOS ? ticks / THOUSAND : ticks * THOUSAND;
  }

  boolean isExactly(long ticks, long micros) {
    return scale == MICROS
        || (scale == NANOS ? micros * THOUSAND == ticks : micros / THOUSAND == ticks);
  }

  private void writeTimestamp(long ticks, ValueSink out) {
    long micros = toMicros(ticks);
    if (!isExactly(ticks, micros)) {
      Instant time = scale == NANOS ? Instant.ofEpochSecond(0, ticks) : Instant.ofEpochMilli(ticks);
      out.add(kind == Kind.INSTANT ? time : LocalDateTime.ofInstant(time, ZoneOffset.UTC));
    } else if (kind == Kind.INSTANT) {
      out.addInstant(micros);
    } else {
      out.addLocalDateTime(micros);
    }
  }

  private void writeTime(long ticks, ValueSink out) {
    long day = SECONDS_PER_DAY * Math.powExact(10L, scale);
    if (ticks >= 0 && ticks < day) {
      out.add(LocalTime.ofNanoOfDay(ticks * Math.powExact(10L, NANOS - scale)));
    } else if (ticks == day) {
      out.add("24:00:00");
    } else {
      String seconds = BigDecimal.valueOf(ticks, scale).toPlainString() + " seconds";
      out.addInvalid(seconds + " is not a time of day.", seconds);
    }
  }

  /** Adds a value that is stored as bytes. */
  void write(byte[] bytes, int from, int to, ValueSink out) {
    switch (kind) {
      case TEXT, JSON -> out.addUtf8(bytes, from, to);
      case DECIMAL -> writeDecimal(bytes, from, to, out);
      case BYTES -> out.add(Arrays.copyOfRange(bytes, from, to));
      case HALF -> out.addFloat(Float.float16ToFloat((short) LittleEndian.intAt(bytes, from)));
      case UUID -> {
        ByteBuffer id = ByteBuffer.wrap(bytes);
        out.add(new UUID(id.getLong(from), id.getLong(from + Long.BYTES)));
      }
      case INT96 -> {
        long day = LittleEndian.intAt(bytes, from + Long.BYTES) - JULIAN_DAY_OF_1970;
        out.add(Instant.ofEpochSecond(day * SECONDS_PER_DAY, LittleEndian.longAt(bytes, from)));
      }
      case INTERVAL -> out.add(interval(bytes, from));
      default -> throw new AssertionError(kind);
    }
  }

  /** The digits are big-endian, and most fit in a long however wide the type is. */
  private void writeDecimal(byte[] bytes, int from, int to, ValueSink out) {
    int excess = to - from - Long.BYTES;
    long last = Long.reverseBytes(LittleEndian.longAt(bytes, from + Math.max(excess, 0)));
    for (int at = from; at < from + excess; at++) {
      if (bytes[at] != last >> (Long.SIZE - 1)) {
        out.add(new BigDecimal(new BigInteger(bytes, from, to - from), scale));
        return;
      }
    }
    out.addDecimal(to == from ? 0 : last >> (Byte.SIZE * Math.max(-excess, 0)), scale);
  }

  /** No Java class has months, days and time together, so this is ISO 8601. */
  private static String interval(byte[] bytes, int from) {
    long millis = Integer.toUnsignedLong(LittleEndian.intAt(bytes, from + 2 * Integer.BYTES));
    return "P%sM%sDT%sS"
        .formatted(
            LittleEndian.intAt(bytes, from),
            LittleEndian.intAt(bytes, from + Integer.BYTES),
            BigDecimal.valueOf(millis, MILLIS));
  }
}
