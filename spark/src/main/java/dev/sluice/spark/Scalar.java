package dev.sluice.spark;

import dev.sluice.sink.SluiceException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.ShortType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.sql.types.YearMonthIntervalType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Reads a value that is not null from Spark's internal form, as an ordinary Java object. */
interface Scalar {
  Object read(SpecializedGetters from, int at);

  /** Returns null for a nested type, and for one that Sluice does not know. */
  static @Nullable Scalar of(DataType type) {
    return switch (type) {
      case BooleanType _,
          ByteType _,
          ShortType _,
          IntegerType _,
          LongType _,
          FloatType _,
          DoubleType _,
          BinaryType _,
          NullType _ ->
          (from, at) -> from.get(at, type);
      case DecimalType decimal ->
          (from, at) ->
              from.getDecimal(at, decimal.precision(), decimal.scale()).toJavaBigDecimal();
      case StringType _ -> (from, at) -> text(from.getUTF8String(at));
      case DateType _ -> (from, at) -> LocalDate.ofEpochDay(from.getInt(at));
      case TimestampType _ -> (from, at) -> instant(from.getLong(at));
      case TimestampNTZType _ ->
          (from, at) -> LocalDateTime.ofInstant(instant(from.getLong(at)), ZoneOffset.UTC);
      case YearMonthIntervalType _ -> (from, at) -> Period.ofMonths(from.getInt(at));
      case DayTimeIntervalType _ -> (from, at) -> Duration.of(from.getLong(at), ChronoUnit.MICROS);
      default -> null;
    };
  }

  private static Instant instant(long epochMicros) {
    return Instant.EPOCH.plus(epochMicros, ChronoUnit.MICROS);
  }

  /** Decoding would put replacement characters in the place of bad bytes. */
  private static String text(UTF8String text) {
    if (!text.isValid()) {
      throw new SluiceException("A string in an array, struct or map is not valid UTF-8.", null);
    }
    return text.toString();
  }
}
