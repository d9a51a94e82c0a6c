package dev.sluice.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.sluice.rows.RowBuilder;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.ShortType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.jspecify.annotations.Nullable;

/** Hands a field that is not null to the library's encoders, by the shortest way for its type. */
interface FieldWriter {
  void write(UnsafeRow row, int at, RowBuilder out);

  static FieldWriter of(Column column) {
    DataType type = column.sparkType();
    if (type instanceof BooleanType) {
      return (row, at, out) -> out.addBoolean(row.getBoolean(at));
    } else if (type instanceof ByteType) {
      return (row, at, out) -> out.addLong(row.getByte(at));
    } else if (type instanceof ShortType) {
      return (row, at, out) -> out.addLong(row.getShort(at));
    } else if (type instanceof IntegerType) {
      return (row, at, out) -> out.addLong(row.getInt(at));
    } else if (type instanceof LongType) {
      return (row, at, out) -> out.addLong(row.getLong(at));
    } else if (type instanceof FloatType) {
      return (row, at, out) -> out.addFloat(row.getFloat(at));
    } else if (type instanceof DoubleType) {
      return (row, at, out) -> out.addDouble(row.getDouble(at));
    } else if (type instanceof DecimalType decimal
        && decimal.precision() <= Decimal.MAX_LONG_DIGITS()) {
      // An UnsafeRow holds such a decimal as its unscaled value.
      return (row, at, out) -> out.addDecimal(row.getLong(at), decimal.scale());
    } else if (type instanceof DateType) {
      return (row, at, out) -> out.addDate(row.getInt(at));
    } else if (type instanceof TimestampType) {
      return (row, at, out) -> out.addInstant(row.getLong(at));
    } else if (type instanceof TimestampNTZType) {
      return (row, at, out) -> out.addLocalDateTime(row.getLong(at));
    } else if (type instanceof StringType) {
      return (row, at, out) -> out.addUtf8(row.getUTF8String(at).getBytes());
    } else if (Json.isNested(type) && column.isJson()) {
      var json = new Json(type);
      return (row, at, out) -> out.addUtf8(json.utf8(row, at));
    } else if (type instanceof ArrayType list) {
      Scalar element = asObject(list.elementType());
      return (row, at, out) -> out.add(elements(row.getArray(at), element));
    }
    Scalar value = asObject(type);
    return (row, at, out) -> out.add(value.read(row, at));
  }

  /** Returns the reader of an array's element, or of a type that has no call of its own. */
  private static Scalar asObject(DataType type) {
    if (Json.isNested(type)) {
      var json = new Json(type);
      return (from, at) -> new String(json.utf8(from, at), UTF_8);
    }
    return requireNonNull(Scalar.of(type));
  }

  private static @Nullable Object[] elements(ArrayData array, Scalar element) {
    @Nullable Object[] values = new Object[array.numElements()];
    for (int index = 0; index < values.length; index++) {
      values[index] = array.isNullAt(index) ? null : element.read(array, index);
    }
    return values;
  }
}
