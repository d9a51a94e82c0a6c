package dev.sluice.parquet;

import static dev.hardwood.metadata.LogicalType.TimeUnit.MICROS;
import static dev.hardwood.metadata.LogicalType.TimeUnit.MILLIS;
import static dev.hardwood.metadata.LogicalType.TimeUnit.NANOS;
import static dev.hardwood.metadata.RepetitionType.OPTIONAL;
import static dev.hardwood.metadata.RepetitionType.REQUIRED;
import static java.util.stream.Collectors.joining;

import dev.hardwood.metadata.LogicalType;
import dev.hardwood.metadata.PhysicalType;
import dev.hardwood.row.PqInterval;
import dev.hardwood.schema.FileSchema;
import dev.hardwood.writer.ListBuilder;
import dev.hardwood.writer.StructBuilder;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** A Parquet type, the SQL type that it should get, and random values in both forms. */
record RandomColumn(
    String sqlType, BiConsumer<FileSchema.Builder, String> declare, Function<Random, Cell> cells) {
  private static final List<String> LETTERS =
      List.of("a", "Z", " ", "é", "😀", "\"", "\\", ",", "\n", "\t", "{", "NULL");

  /** A value for the writer, and its text for the server. */
  record Cell(BiConsumer<StructBuilder, String> write, String text) {}

  /** A scalar type, with values as the writer takes them. */
  private record Leaf(
      String sqlType,
      PhysicalType physical,
      int length,
      LogicalType logical,
      Function<Random, ?> values) {
    String spell(Object value) {
      boolean unsigned = logical instanceof LogicalType.IntType type && !type.isSigned();
      return switch (value) {
        case Integer number when unsigned -> Integer.toUnsignedString(number);
        case Long number when unsigned -> Long.toUnsignedString(number);
        case byte[] bytes -> "\\x" + HexFormat.of().formatHex(bytes);
        case PqInterval(long months, long days, long millis) ->
            months + " months " + days + " days " + millis + " ms";
        default -> value.toString();
      };
    }

    void refine(FileSchema.AnnotatedPrimitiveBuilder type) {
      if (physical != null) {
        type.physicalType(physical);
      }
      if (length > 0) {
        type.typeLength(length);
      }
    }

    void refine(FileSchema.PrimitiveBuilder type) {
      if (length > 0) {
        type.typeLength(length);
      }
    }

    RandomColumn alone() {
      return new RandomColumn(
          sqlType,
          (schema, name) -> {
            if (logical == null) {
              schema.primitive(name, physical, OPTIONAL, this::refine);
            } else {
              schema.primitive(name, logical, OPTIONAL, this::refine);
            }
          },
          values.andThen(
              value -> new Cell((row, name) -> row.setValue(name, value), spell(value))));
    }

    RandomColumn listed() {
      return new RandomColumn(
          sqlType + "[]",
          (schema, name) ->
              schema.list(
                  name,
                  OPTIONAL,
                  element -> {
                    if (logical == null) {
                      element.primitive(physical, OPTIONAL, this::refine);
                    } else {
                      element.primitive(logical, OPTIONAL, this::refine);
                    }
                  }),
          random -> {
            List<?> list = some(random, values);
            return new Cell(
                (row, name) -> row.setList(name, out -> list.forEach(out::addValue)),
                list.stream()
                    .map(value -> value == null ? "NULL" : quoted(spell(value)))
                    .collect(joining(",", "{", "}")));
          });
    }
  }

  /** Every scalar type, alone and in a list, and some deeper shapes. */
  static List<RandomColumn> all() {
    return Stream.of(
            leaves().map(Leaf::alone),
            leaves().map(Leaf::listed),
            Stream.of(grid(), records(), map()))
        .flatMap(columns -> columns)
        .toList();
  }

  private static Stream<Leaf> leaves() {
    return Stream.of(
        plain("boolean", PhysicalType.BOOLEAN, 0, Random::nextBoolean),
        plain("integer", PhysicalType.INT32, 0, random -> random.nextInt() >> random.nextInt(32)),
        plain("bigint", PhysicalType.INT64, 0, random -> random.nextLong() >> random.nextInt(64)),
        plain("real", PhysicalType.FLOAT, 0, random -> Float.intBitsToFloat(random.nextInt())),
        plain(
            "double precision",
            PhysicalType.DOUBLE,
            0,
            random -> Double.longBitsToDouble(random.nextLong())),
        plain("bytea", PhysicalType.BYTE_ARRAY, 0, random -> bytes(random, random.nextInt(90))),
        plain("bytea", PhysicalType.FIXED_LEN_BYTE_ARRAY, 5, random -> bytes(random, 5)),
        typed("smallint", LogicalType.intType(8, true), random -> (byte) random.nextInt()),
        typed("smallint", LogicalType.intType(16, true), random -> (short) random.nextInt()),
        typed("smallint", LogicalType.intType(8, false), random -> random.nextInt(1 << 8)),
        typed("integer", LogicalType.intType(16, false), random -> random.nextInt(1 << 16)),
        typed("bigint", LogicalType.intType(32, false), Random::nextInt),
        typed("numeric(20,0)", LogicalType.intType(64, false), Random::nextLong),
        typed(
            "real",
            LogicalType.float16(),
            random -> Float.float16ToFloat((short) random.nextInt())),
        decimal(9, 2, PhysicalType.INT32, 0),
        decimal(18, 7, PhysicalType.INT64, 0),
        decimal(18, 18, PhysicalType.INT64, 0),
        decimal(38, 10, PhysicalType.FIXED_LEN_BYTE_ARRAY, 16),
        decimal(50, 25, PhysicalType.BYTE_ARRAY, 0),
        typed("text", LogicalType.string(), RandomColumn::text),
        typed("text", LogicalType.enumType(), random -> "label" + random.nextInt(5)),
        typed("jsonb", LogicalType.json(), random -> "{\"a\": [" + json(text(random)) + "]}"),
        typed("uuid", LogicalType.uuid(), random -> new UUID(random.nextLong(), random.nextLong())),
        typed(
            "date",
            LogicalType.date(),
            random -> LocalDate.ofEpochDay(random.nextInt(-700_000, 2_900_000))),
        typed(
            "interval",
            LogicalType.interval(),
            random ->
                new PqInterval(random.nextInt(99), random.nextInt(99), random.nextInt(1 << 30))),
        time(MILLIS, 1_000_000),
        time(MICROS, 1000),
        time(NANOS, 1),
        timestamp(true, MILLIS, 1_000_000),
        timestamp(true, MICROS, 1000),
        timestamp(true, NANOS, 1),
        timestamp(true, NANOS, 500),
        timestamp(false, MILLIS, 1_000_000),
        timestamp(false, MICROS, 1000),
        timestamp(false, NANOS, 1));
  }

  private static Leaf plain(String sql, PhysicalType type, int length, Function<Random, ?> values) {
    return new Leaf(sql, type, length, null, values);
  }

  private static Leaf typed(String sql, LogicalType type, Function<Random, ?> values) {
    return new Leaf(sql, null, 0, type, values);
  }

  private static Leaf decimal(int precision, int scale, PhysicalType type, int length) {
    return new Leaf(
        "numeric(" + precision + "," + scale + ")",
        type,
        length,
        LogicalType.decimal(precision, scale),
        random -> {
          BigInteger digits =
              new BigInteger(random.nextInt(4 * precision), random)
                  .mod(BigInteger.TEN.pow(precision));
          return new BigDecimal(random.nextBoolean() ? digits : digits.negate(), scale);
        });
  }

  private static Leaf time(LogicalType.TimeUnit unit, long tick) {
    return typed(
        "time",
        LogicalType.time(false, unit),
        random -> LocalTime.ofNanoOfDay(random.nextLong(86_400_000_000_000L / tick) * tick));
  }

  private static Leaf timestamp(boolean zoned, LogicalType.TimeUnit unit, long tick) {
    return typed(
        zoned ? "timestamptz" : "timestamp",
        LogicalType.timestamp(zoned, unit),
        random -> {
          Instant time = Instant.ofEpochSecond(0, random.nextLong() / tick * tick);
          return zoned ? time : LocalDateTime.ofInstant(time, ZoneOffset.UTC);
        });
  }

  private static RandomColumn grid() {
    return new RandomColumn(
        "jsonb",
        (schema, name) ->
            schema.list(
                name,
                OPTIONAL,
                line -> line.list(OPTIONAL, cell -> cell.primitive(PhysicalType.INT32, OPTIONAL))),
        random -> {
          List<List<Integer>> grid = some(random, _ -> some(random, Random::nextInt));
          Consumer<ListBuilder> lines =
              out ->
                  grid.forEach(line -> {
                    if (line == null) {
                      out.addNull();
                    } else {
                      out.addList(cells -> line.forEach(cells::addValue));
                    }
                  });
          return new Cell((row, name) -> row.setList(name, lines), grid.toString());
        });
  }

  /** A list of structs, each with a list. */
  private static RandomColumn records() {
    record Item(String label, List<Long> sizes) {
      @Override
      public String toString() {
        return "{\"label\": " + json(label) + ", \"sizes\": " + sizes + "}";
      }
    }
    return new RandomColumn(
        "jsonb",
        (schema, name) ->
            schema.list(
                name,
                OPTIONAL,
                item ->
                    item.struct(
                        OPTIONAL,
                        members ->
                            members
                                .primitive("label", LogicalType.string(), REQUIRED)
                                .list(
                                    "sizes",
                                    REQUIRED,
                                    size -> size.primitive(PhysicalType.INT64, OPTIONAL)))),
        random -> {
          List<Item> items =
              some(random, _ -> new Item(text(random), some(random, Random::nextLong)));
          Consumer<ListBuilder> list =
              out ->
                  items.forEach(item -> {
                    if (item == null) {
                      out.addNull();
                    } else {
                      out.addStruct(members ->
                          members
                              .setString("label", item.label())
                              .setList("sizes", sizes -> item.sizes().forEach(sizes::addValue)));
                    }
                  });
          return new Cell((row, name) -> row.setList(name, list), items.toString());
        });
  }

  /** A struct that holds a map. */
  private static RandomColumn map() {
    return new RandomColumn(
        "jsonb",
        (schema, name) ->
            schema.struct(
                name,
                OPTIONAL,
                members ->
                    members.map(
                        "by",
                        OPTIONAL,
                        key -> key.primitive(PhysicalType.INT32),
                        value -> value.primitive(LogicalType.json(), OPTIONAL))),
        random -> {
          List<String> values = some(random, _ -> "[" + json(text(random)) + "]");
          List<String> entries = new ArrayList<>();
          values.forEach(value -> entries.add("\"" + entries.size() + "\": " + value));
          Consumer<StructBuilder> struct =
              members ->
                  members.setMap(
                      "by",
                      map -> {
                        for (int key = 0; key < values.size(); key++) {
                          map.addIntKey(key).setValue(values.get(key));
                        }
                      });
          return new Cell(
              (row, name) -> row.setStruct(name, struct),
              "{\"by\": {" + String.join(", ", entries) + "}}");
        });
  }

  private static <T> List<T> some(Random random, Function<Random, T> values) {
    List<T> list = new ArrayList<>();
    for (int left = random.nextInt(4); left > 0; left--) {
      list.add(random.nextInt(5) == 0 ? null : values.apply(random));
    }
    return list;
  }

  private static byte[] bytes(Random random, int length) {
    byte[] bytes = new byte[length];
    random.nextBytes(bytes);
    return bytes;
  }

  private static String text(Random random) {
    return random
        .ints(random.nextInt(random.nextInt(10) == 0 ? 90 : 6), 0, LETTERS.size())
        .mapToObj(LETTERS::get)
        .collect(joining());
  }

  private static String quoted(String text) {
    return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }

  private static String json(String text) {
    return quoted(text).replace("\n", "\\n").replace("\t", "\\t");
  }
}
