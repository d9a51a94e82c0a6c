package dev.sluice.spark;

import static java.util.Objects.requireNonNull;

import dev.sluice.sink.SluiceException;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.Base64;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.json.JsonFactory;

/** Writes structs, maps and arrays as JSON. Spark's to_json drops nulls and microseconds. */
final class Json {
  // Of two equal keys, jsonb would silently keep one.
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .enable(StreamWriteFeature.STRICT_DUPLICATE_DETECTION)
          .enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
          .build();

  private interface Part {
    void write(SpecializedGetters from, int at, JsonGenerator json);
  }

  private final Part root;

  Json(DataType type) {
    root = part(type);
  }

  static boolean isNested(DataType type) {
    return type instanceof StructType || type instanceof MapType || type instanceof ArrayType;
  }

  byte[] utf8(SpecializedGetters from, int at) {
    var bytes = new ByteArrayOutputStream();
    try (JsonGenerator json = FACTORY.createGenerator(ObjectWriteContext.empty(), bytes)) {
      root.write(from, at, json);
    } catch (JacksonException e) {
      throw new SluiceException("A value cannot be written as JSON: " + e.getOriginalMessage(), e);
    }
    return bytes.toByteArray();
  }

  private static Part part(DataType type) {
    Part present =
        switch (type) {
          case StructType struct -> struct(struct);
          case MapType map -> map(map);
          case ArrayType list -> array(list);
          default -> scalar(type);
        };
    return (from, at, json) -> {
      if (from.isNullAt(at)) {
        json.writeNull();
      } else {
        present.write(from, at, json);
      }
    };
  }

  private static Part struct(StructType type) {
    String[] names = type.fieldNames();
    Part[] parts = Arrays.stream(type.fields()).map(f -> part(f.dataType())).toArray(Part[]::new);
    return (from, at, json) -> {
      InternalRow struct = from.getStruct(at, names.length);
      json.writeStartObject();
      for (int field = 0; field < names.length; field++) {
        json.writeName(names[field]);
        parts[field].write(struct, field, json);
      }
      json.writeEndObject();
    };
  }

  private static Part map(MapType type) {
    Scalar key = requireNonNull(Scalar.of(type.keyType()));
    Part value = part(type.valueType());
    return (from, at, json) -> {
      MapData map = from.getMap(at);
      json.writeStartObject();
      for (int entry = 0; entry < map.numElements(); entry++) {
        json.writeName(spell(key.read(map.keyArray(), entry)));
        value.write(map.valueArray(), entry, json);
      }
      json.writeEndObject();
    };
  }

  private static Part array(ArrayType type) {
    Part element = part(type.elementType());
    return (from, at, json) -> {
      ArrayData array = from.getArray(at);
      json.writeStartArray();
      for (int index = 0; index < array.numElements(); index++) {
        element.write(array, index, json);
      }
      json.writeEndArray();
    };
  }

  private static Part scalar(DataType type) {
    Scalar scalar = requireNonNull(Scalar.of(type));
    return (from, at, json) -> {
      Object value = scalar.read(from, at);
      switch (value) {
        case Boolean truth -> json.writeBoolean(truth);
        case Double number -> json.writeNumber(number);
        case Float number -> json.writeNumber(number);
        case Number exact -> json.writeNumber(exact.toString());
        default -> json.writeString(spell(value));
      }
    };
  }

  private static String spell(Object value) {
    return value instanceof byte[] bytes
        ? Base64.getEncoder().encodeToString(bytes)
        : value.toString();
  }
}
