package dev.sluice.spark;

import dev.sluice.report.ColumnType;
import java.util.Arrays;
import java.util.regex.Pattern;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.sql.types.YearMonthIntervalType;

/**
 * Says which columns are of a Spark type's kind, so that a mismatch fails before any task starts.
 * Whether a column keeps a value is the library's to say, row by row.
 */
final class TypeMatch {

  /** The types that round, cut or reinterpret text that they accept. */
  private static final Pattern CHANGES_TEXT =
      Pattern.compile(
          "smallint|integer|bigint|numeric|real|double precision|money|boolean|bytea|name|\"char\""
              + "|date|time(stamp)? with(out)? time zone|interval");

  private TypeMatch() {}

  static boolean takes(ColumnType column, DataType type) {
    if (type instanceof NullType) {
      return true;
    } else if (column.element().isPresent()) {
      ColumnType element = column.element().get();
      // PostgreSQL has no arrays of arrays, only rectangles.
      return type instanceof ArrayType list
          && (element.isJson() || !(list.elementType() instanceof ArrayType))
          && takes(element, list.elementType());
    } else if (Json.isNested(type)) {
      return column.isJson() && hasJsonForm(type);
    } else if (type instanceof StringType) {
      return !CHANGES_TEXT.matcher(column.name()).matches();
    }
    return switch (column.name()) {
      case "smallint", "integer", "bigint", "numeric", "real", "double precision" ->
          type instanceof NumericType;
      case "boolean" -> type instanceof BooleanType;
      case "bytea" -> type instanceof BinaryType;
      case "date" -> type instanceof DateType;
      case "timestamp with time zone" -> type instanceof TimestampType;
      case "timestamp without time zone" -> type instanceof TimestampNTZType;
      case "interval" ->
          type instanceof YearMonthIntervalType || type instanceof DayTimeIntervalType;
      default -> false;
    };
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
