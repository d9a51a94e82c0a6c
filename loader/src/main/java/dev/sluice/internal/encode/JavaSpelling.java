package dev.sluice.internal.encode;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Collection;
import java.util.HexFormat;
import java.util.Locale;
import java.util.StringJoiner;

/** Spells Java values as PostgreSQL reads them. */
final class JavaSpelling {
  private JavaSpelling() {}

  static String of(Object value) {
    if (value instanceof LocalDate date) {
      return dated(date, "");
    } else if (value instanceof LocalDateTime time) {
      return dated(time.toLocalDate(), " " + time.toLocalTime());
    } else if (value instanceof Instant instant) {
      boolean endless = instant.equals(Instant.MAX) || instant.equals(Instant.MIN);
      return endless
          ? of(instant.getEpochSecond() > 0 ? LocalDate.MAX : LocalDate.MIN)
          : of(instant.atOffset(ZoneOffset.UTC));
    } else if (value instanceof OffsetDateTime time) {
      return dated(time.toLocalDate(), " " + time.toOffsetTime());
    } else if (value instanceof ZonedDateTime time) {
      return of(time.toOffsetDateTime());
    } else if (value instanceof java.sql.Date date) {
      return of(date.toLocalDate());
    } else if (value instanceof java.util.Date date && !(value instanceof java.sql.Time)) {
      return of(date.toInstant());
    } else if (value instanceof byte[] bytes) {
      return "\\x" + HexFormat.of().formatHex(bytes);
    } else if (value instanceof Enum<?> constant) {
      return constant.name();
    }
    return isList(value) ? array(value) : value.toString();
  }

  private static String dated(LocalDate date, String time) {
    if (date.equals(LocalDate.MAX) || date.equals(LocalDate.MIN)) {
      return date.getYear() > 0 ? "infinity" : "-infinity";
    }
    int year = date.getYear();
    if (year >= 1 && year <= 9999) {
      return date + time;
    }
    return String.format(
        Locale.ROOT,
        "%04d-%02d-%02d%s%s",
        year > 0 ? year : 1 - year,
        date.getMonthValue(),
        date.getDayOfMonth(),
        time,
        year > 0 ? "" : " BC");
  }

  private static boolean isList(Object value) {
    return value instanceof Collection
        || (value.getClass().isArray() && !(value instanceof byte[]));
  }

  private static String array(Object list) {
    Object elements = list instanceof Collection<?> collection ? collection.toArray() : list;
    var text = new StringJoiner(",", "{", "}");
    for (int index = 0; index < java.lang.reflect.Array.getLength(elements); index++) {
      Object element = java.lang.reflect.Array.get(elements, index);
      if (element == null) {
        text.add("NULL");
      } else {
        text.add(
            isList(element)
                ? array(element)
                : '"' + of(element).replace("\\", "\\\\").replace("\"", "\\\"") + '"');
      }
    }
    return text.toString();
  }
}
