package dev.sluice.internal.objects;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.internal.mapping.SentField;
import dev.sluice.internal.value.PgType;
import dev.sluice.spi.ValueSink;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.URI;
import java.net.URL;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.Collection;
import java.util.Currency;
import java.util.Date;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.postgresql.jdbc.PgArray;
import org.postgresql.util.PGobject;

/** Spells Java values as PostgreSQL reads them. */
final class JavaSpelling {
  static final int MOST_DIMENSIONS = 6;
  private static final int MOST_PLAIN_DECIMALS = 1000;

  /** The classes whose toString() is known to give the whole value, in a form that is read back. */
  private static final List<Class<?>> SELF_SPELLED =
      List.of(
          UUID.class,
          Long.class,
          Integer.class,
          Double.class,
          Float.class,
          BigDecimal.class,
          Boolean.class,
          Short.class,
          Byte.class,
          BigInteger.class,
          AtomicInteger.class,
          AtomicLong.class,
          Character.class,
          CharSequence.class,
          LocalTime.class,
          OffsetTime.class,
          Duration.class,
          Period.class,
          Year.class,
          YearMonth.class,
          MonthDay.class,
          ZoneId.class,
          URI.class,
          URL.class,
          Currency.class);

  /** A value has no spelling. The message goes on from "The value". */
  static final class Unspellable extends RuntimeException {
    private static final long serialVersionUID = 1L;
    final String wayOut;

    Unspellable(String problem, String wayOut) {
      super(problem);
      this.wayOut = wayOut;
    }
  }

  private JavaSpelling() {}

  /** Returns what an optional or a JDBC object holds, and an old date as one of java.time. */
  static @Nullable Object unwrap(@Nullable Object value) {
    return switch (value) {
      case Optional<?> optional -> unwrap(optional.orElse(null));
      case OptionalInt optional -> optional.isPresent() ? optional.getAsInt() : null;
      case OptionalLong optional -> optional.isPresent() ? optional.getAsLong() : null;
      case OptionalDouble optional -> optional.isPresent() ? optional.getAsDouble() : null;
      case Date date -> LegacyTimes.of(date);
      case Calendar calendar -> LegacyTimes.of(calendar);
      case PGobject object -> object.getValue();
      case PgArray array -> array.toString();
      case null, default -> value;
    };
  }

  /** Says whether bytes in such a column are UTF-8, as in old Parquet files that mark no text. */
  static boolean readsBytesAsText(SentField slot) {
    PgType type = slot.type();
    char category = type.scalar().category();
    return (category == 'S' || category == 'E' || type.isJson())
        && !slot.cast().startsWith("bytea");
  }

  /** Spells an unwrapped value for a column of this type. */
  static String of(Object value, PgType type) {
    if (value instanceof String text) {
      return text;
    } else if (value instanceof ValueSink.JsonText(String json)) {
      return json;
    } else if (value instanceof BigDecimal number
        && Math.abs(number.scale()) <= MOST_PLAIN_DECIMALS) {
      // An integer column refuses an exponent, and the encoder of numeric abstains from one.
      return number.toPlainString();
    } else if (type.isJson() && (JavaJson.isObject(value) || isList(value))) {
      return JavaJson.of(value);
    } else if (value instanceof byte[] wkb && type.isSpatial()) {
      return HexFormat.of().formatHex(wkb);
    } else if (!isList(value)) {
      return scalar(value);
    }
    return type.isVector()
        ? vector(value)
        : array(value, requireNonNullElse(type.element(), PgType.TEXT), 1);
  }

  static String scalar(Object value) {
    if (value instanceof LocalDate date) {
      return dated(date, "");
    } else if (value instanceof LocalDateTime time) {
      return dated(time.toLocalDate(), " " + time.toLocalTime());
    } else if (value instanceof Instant instant) {
      boolean endless = instant.equals(Instant.MAX) || instant.equals(Instant.MIN);
      return endless
          ? scalar(instant.getEpochSecond() > 0 ? LocalDate.MAX : LocalDate.MIN)
          : scalar(instant.atOffset(ZoneOffset.UTC));
    } else if (value instanceof OffsetDateTime time) {
      return dated(time.toLocalDate(), " " + time.toOffsetTime());
    } else if (value instanceof ZonedDateTime time) {
      return scalar(time.toOffsetDateTime());
    } else if (value instanceof InetAddress address) {
      return address.getHostAddress();
    } else if (value instanceof byte[] bytes) {
      return "\\x" + HexFormat.of().formatHex(bytes);
    } else if (value instanceof Enum<?> constant) {
      return constant.name();
    }
    for (Class<?> known : SELF_SPELLED) {
      if (known.isInstance(value)) {
        return value.toString();
      }
    }
    if (JavaJson.isObject(value)) {
      throw new Unspellable(
          "holds a map or a record, which cannot be stored there.",
          "It goes into a json or jsonb column.");
    }
    throw new Unspellable(
        "holds a " + value.getClass().getName() + ", which Sluice cannot store there.",
        "Add it as a String, in PostgreSQL's spelling of the column's type.");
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

  static boolean isList(Object value) {
    return value instanceof Collection
        || (value.getClass().isArray() && !(value instanceof byte[]));
  }

  static List<?> elements(Object list) {
    return list instanceof Collection<?> collection
        ? new ArrayList<>(collection)
        : IntStream.range(0, Array.getLength(list))
            .mapToObj(index -> Array.get(list, index))
            .toList();
  }

  private static String array(Object list, PgType elementType, int dimension) {
    if (dimension > MOST_DIMENSIONS) {
      throw new Unspellable(
          "has more than the " + MOST_DIMENSIONS + " dimensions of an array.", "");
    }
    var text = new StringJoiner(String.valueOf(elementType.delimiter()), "{", "}");
    for (Object wrapped : elements(list)) {
      Object element = unwrap(wrapped);
      if (element == null) {
        text.add("NULL");
      } else if (isList(element) && !elementType.isJson() && !elementType.isVector()) {
        text.add(array(element, elementType, dimension + 1));
      } else {
        text.add('"' + of(element, elementType).replace("\\", "\\\\").replace("\"", "\\\"") + '"');
      }
    }
    return text.toString();
  }

  private static String vector(Object list) {
    var text = new StringJoiner(",", "[", "]");
    for (Object element : elements(list)) {
      if (!(element instanceof Number)) {
        throw new Unspellable("is a vector with an element that is not a number.", "");
      }
      text.add(scalar(element));
    }
    return text.toString();
  }
}
