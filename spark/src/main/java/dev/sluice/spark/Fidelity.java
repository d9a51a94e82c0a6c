package dev.sluice.spark;

import java.util.Arrays;
import java.util.regex.Pattern;
import org.apache.spark.sql.types.ArrayType;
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
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.ShortType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.sql.types.YearMonthIntervalType;

/**
 * Says which columns keep a Spark type's values unchanged. A column that is too narrow counts: the
 * server refuses what is out of range. One that would round or reinterpret does not.
 */
final class Fidelity {
  private static final int MICROSECOND_DIGITS = 6;

  /** The types that round, cut or reinterpret text that they accept. */
  private static final Pattern CHANGES_TEXT =
      Pattern.compile(
          "smallint|integer|bigint|numeric|real|double precision|money|boolean|bytea|name|\"char\""
              + "|date|time(stamp)? with(out)? time zone|interval( .*)?");

  private Fidelity() {}

  static boolean keeps(SqlType column, DataType type) {
    if (type instanceof NullType) {
      return true;
    } else if (column.array()) {
      // PostgreSQL has no arrays of arrays, only rectangles.
      return type instanceof ArrayType list
          && (column.element().isJson() || !(list.elementType() instanceof ArrayType))
          && keeps(column.element(), list.elementType());
    } else if (Json.isNested(type)) {
      return column.isJson() && hasJsonForm(type);
    } else if (type instanceof StringType) {
      return !CHANGES_TEXT.matcher(column.name()).matches();
    }
    return switch (column.name()) {
      case "smallint", "integer", "bigint" -> keepsDecimals(0, type);
      case "numeric" -> keepsDecimals(column.limit(1), type);
      case "real" -> type instanceof FloatType || fitsFloat(type);
      case "double precision" ->
          type instanceof DoubleType || type instanceof FloatType || fitsDouble(type);
      case "boolean" -> type instanceof BooleanType;
      case "bytea" -> type instanceof BinaryType;
      case "date" -> type instanceof DateType;
      case "timestamp with time zone" -> type instanceof TimestampType && keepsMicros(column);
      case "timestamp without time zone" -> type instanceof TimestampNTZType && keepsMicros(column);
      case "interval" ->
          type instanceof YearMonthIntervalType
              || (type instanceof DayTimeIntervalType && keepsMicros(column));
      default -> false;
    };
  }

  private static boolean keepsDecimals(int scale, DataType type) {
    return type instanceof DecimalType decimal
        ? scale >= decimal.scale()
        : scale >= 0 && (type instanceof LongType || fitsDouble(type));
  }

  private static boolean fitsFloat(DataType type) {
    return type instanceof ByteType || type instanceof ShortType;
  }

  private static boolean fitsDouble(DataType type) {
    return type instanceof IntegerType || fitsFloat(type);
  }

  private static boolean keepsMicros(SqlType column) {
    return column.limit(0) >= MICROSECOND_DIGITS;
  }

  private static boolean hasJsonForm(DataType type) {
    if (type instanceof StructType struct) {
      return Arrays.stream(struct.fieldNames()).distinct().count() == struct.length()
          && Arrays.stream(struct.fields()).allMatch(field -> hasJsonForm(field.dataType()));
    } else if (type instanceof MapType map) {
      return Scalar.of(map.keyType()) != null && hasJsonForm(map.valueType());
    }
    return type instanceof ArrayType list
        ? hasJsonForm(list.elementType())
        : Scalar.of(type) != null;
  }
}
