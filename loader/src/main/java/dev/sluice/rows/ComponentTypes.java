package dev.sluice.rows;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.InetAddress;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The SQL types of a record's components, for a table that is created. */
final class ComponentTypes {
  private static final String JSON = "jsonb";
  private static final Map<String, List<Class<?>>> SCALARS =
      Map.ofEntries(
          Map.entry("smallint", List.of(byte.class, Byte.class, short.class, Short.class)),
          Map.entry(
              "integer",
              List.of(int.class, Integer.class, OptionalInt.class, java.time.Year.class)),
          Map.entry("bigint", List.of(long.class, Long.class, OptionalLong.class)),
          Map.entry("real", List.of(float.class, Float.class)),
          Map.entry("double precision", List.of(double.class, Double.class, OptionalDouble.class)),
          Map.entry("numeric", List.of(BigDecimal.class, BigInteger.class)),
          Map.entry("boolean", List.of(boolean.class, Boolean.class)),
          Map.entry(
              "text",
              List.of(
                  CharSequence.class,
                  char.class,
                  Character.class,
                  Enum.class,
                  java.net.URI.class,
                  ZoneId.class,
                  java.util.Currency.class)),
          Map.entry("uuid", List.of(UUID.class)),
          Map.entry("date", List.of(LocalDate.class, java.sql.Date.class)),
          Map.entry("time", List.of(LocalTime.class, java.sql.Time.class)),
          Map.entry("timetz", List.of(OffsetTime.class)),
          Map.entry("timestamp", List.of(LocalDateTime.class, java.sql.Timestamp.class)),
          Map.entry(
              "timestamptz", List.of(Instant.class, OffsetDateTime.class, ZonedDateTime.class)),
          Map.entry("interval", List.of(Duration.class, Period.class)),
          Map.entry("inet", List.of(InetAddress.class)),
          Map.entry("bytea", List.of(byte[].class)),
          Map.entry("vector", List.of(float[].class)),
          Map.entry(JSON, List.of(Map.class, Record.class)));

  private ComponentTypes() {}

  static List<Field> fieldsOf(RowMapping<?> mapping) {
    List<Field> fields = new ArrayList<>();
    for (String column : mapping.columns()) {
      String type =
          mapping.values() instanceof RecordValues<?> values
              ? of(values.typeAt(fields.size()))
              : null;
      fields.add(type == null ? Field.named(column) : Field.named(column).typed(type));
    }
    return fields;
  }

  private static @Nullable String of(java.lang.reflect.Type type) {
    if (type instanceof java.lang.reflect.ParameterizedType generic
        && generic.getRawType() instanceof Class<?> raw) {
      java.lang.reflect.Type element = generic.getActualTypeArguments()[0];
      return raw == Optional.class
          ? of(element)
          : Collection.class.isAssignableFrom(raw) ? listOf(element) : of(raw);
    } else if (type instanceof Class<?> plain) {
      return SCALARS.entrySet().stream()
          .filter(
              entry -> entry.getValue().stream().anyMatch(known -> known.isAssignableFrom(plain)))
          .map(Map.Entry::getKey)
          .findFirst()
          .orElse(plain.isArray() ? listOf(plain.getComponentType()) : null);
    }
    return null;
  }

  /** Lists of lists may be ragged, which an array cannot be. */
  private static String listOf(java.lang.reflect.Type element) {
    String type = of(element);
    return type == null || type.equals(JSON) || type.equals("vector") || type.endsWith("[]")
        ? JSON
        : type + "[]";
  }
}
