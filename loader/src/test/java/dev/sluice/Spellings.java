package dev.sluice;

import static java.util.stream.Collectors.joining;

import java.time.LocalDate;
import java.time.LocalTime;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Generates values of a type: plain ones, which must go in binary, and odd ones, valid or not. */
record Spellings(String type, Function<Random, String> plain, List<String> odd) {
  static final String TYPES =
      "CREATE TYPE mood AS ENUM ('ok', 'très bien', ''); CREATE DOMAIN positive AS int CHECK (VALUE > 0);"
          + " CREATE DOMAIN code AS varchar(3); CREATE DOMAIN codes AS code[]; CREATE TYPE pair AS (a int, b text)";

  private static final List<String> NUMBERS =
      List.of(
          "+5",
          " 7 ",
          "007",
          "-0",
          "-0.0",
          ".5",
          "5.",
          ".",
          "-",
          "1e3",
          "1E-2",
          "1e",
          "1e400",
          "1e-400",
          "1e39",
          "1e-46",
          "4.9e-324",
          "1d",
          "1f",
          "0x1F",
          "1_000",
          "NaN",
          "-nan",
          "Infinity",
          "-inf",
          "32768",
          "-32768",
          "2147483648",
          "-2147483648",
          "9223372036854775807",
          "9223372036854775808",
          "-9223372036854775808",
          "99999999999999999999",
          "1.00000017881393432617187499",
          "16777217",
          "0.1e1",
          "9999.995",
          "9999.994",
          "10000",
          "-0.004",
          "0.00001230",
          "123456789012345678.9",
          "١");
  private static final List<String> MOMENTS =
      List.of(
          "2024-02-29",
          "2023-02-29",
          "1900-02-29",
          "2000-02-29",
          "0000-01-01",
          "0001-01-01",
          "10000-01-01",
          "1582-10-10",
          "2024-1-5",
          "20240105",
          "infinity",
          "epoch",
          "0044-03-15 12:00:00 BC",
          "2024-02-28 24:00:00",
          "2024-02-28 23:59:60",
          "2024-01-01T00:00:00.1234565",
          "2024-01-01 00:00:00.9999996",
          "2024-01-01 10:00:00.",
          "2024-01-01 10:00+16",
          "2024-01-01 10:00:00-0530",
          "2024-01-01 10:00:00 UTC",
          "2024-01-01 10:00:00 Asia/Tokyo",
          "2024-10-27 02:30:00",
          "2024-03-31 02:30:00",
          "2024-01-01 1:05 PM",
          "2024-01-01 12:05 AM",
          "Jan 5, 2024",
          "5 January 2024",
          "2024/01/05",
          "2024-01-01T10",
          "1950-06-01 12:00:00",
          "2090-06-01 12:00:00");

  static List<Spellings> all() {
    return List.of(
        new Spellings(
            "smallint", random -> Integer.toString(random.nextInt(-32768, 32768)), NUMBERS),
        new Spellings(
            "int", random -> Integer.toString(random.nextInt() >> random.nextInt(32)), NUMBERS),
        new Spellings(
            "bigint", random -> Long.toString(random.nextLong() >> random.nextInt(64)), NUMBERS),
        new Spellings(
            "real",
            random ->
                random.nextBoolean()
                    ? decimal(random, 9, 12)
                    : Float.toString(random.nextFloat() * 1e-9f),
            NUMBERS),
        new Spellings(
            "float8",
            random ->
                random.nextBoolean()
                    ? decimal(random, 12, 19)
                    : Double.toString(Math.pow(random.nextDouble(), 9)),
            NUMBERS),
        new Spellings(
            "numeric",
            random -> decimal(random, random.nextBoolean() ? 4 : 30, random.nextBoolean() ? 4 : 30),
            NUMBERS),
        new Spellings("numeric(6,2)", random -> decimal(random, 3, 5), NUMBERS),
        new Spellings("numeric(2,2)", random -> "0." + random.nextInt(10, 90), NUMBERS),
        new Spellings("positive", random -> Integer.toString(1 + random.nextInt(999)), NUMBERS),
        new Spellings(
            "bool",
            oneOf("t", "f", "true", "FALSE", "1", "0", "yes", "N"),
            List.of("on", "of", "o", " t ", "tru", "2", "\u0011")),
        new Spellings("text", Spellings::words, List.of("\\N", "\\.", "NULL", "a\tb", "\\")),
        new Spellings("varchar(3)", oneOf("a", "äöü", "abc"), List.of("abcd", "abc  ", "äöüß")),
        new Spellings("char(3)", oneOf("a", "日本語"), List.of("abcd", "abc  ")),
        new Spellings("code", oneOf("a", "abc"), List.of("abcd")),
        new Spellings("mood", oneOf("ok", "très bien"), List.of("OK", " ok")),
        new Spellings(
            "uuid",
            random -> new UUID(random.nextLong(), random.nextLong()).toString(),
            List.of(
                "A0EEBC999C0B4EF8BB6D6BB9BD380A11",
                "{a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11}",
                "a0ee-bc99-9c0b-4ef8-bb6d-6bb9-bd38-0a11")),
        new Spellings("date", Spellings::date, MOMENTS),
        new Spellings(
            "time",
            Spellings::time,
            List.of(
                "24:00:00", "23:59:60", "1:2", "10:00+02", "4:05 PM", "25:00", "10:00:00.9999999")),
        new Spellings("timestamp", random -> date(random) + "T" + time(random), MOMENTS),
        new Spellings("timestamp(0)", random -> date(random) + " " + time(random), MOMENTS),
        new Spellings(
            "timestamptz",
            random ->
                date(random)
                    + " "
                    + time(random)
                    + oneOf("Z", "+00", "-08", "+05:30", "+1245").apply(random),
            MOMENTS),
        new Spellings(
            "json",
            oneOf("{\"a\":  [1, 2.50]}", "\"é\"", "null"),
            List.of("{", "{'a':1}", "\"\\u0000\"", " 1 ")),
        new Spellings(
            "jsonb", oneOf("{\"b\":1,\"a\":{}}", "[1.0]"), List.of("{", "1 2", "\"\\u0000\"")),
        new Spellings(
            "bytea",
            random -> "\\x" + HexFormat.of().toHexDigits(random.nextLong()),
            List.of("\\x", "\\x0", "\\xAb cd", "abc", "\\001", "\\9", "\\X00")),
        new Spellings(
            "int[]",
            random -> "{" + random.nextInt() + ",NULL,\"3\"}",
            List.of(
                "{}", "{ 1, 2 }", "{{1},{2}}", "[0:1]={1,2}", "{1,}", "{,}", "{1}}", "{\"NULL\"}")),
        new Spellings(
            "text[]",
            oneOf("{a,\"b c\",\"\\\"\\\\\",null,\"null\",\"\"}", "{é}", "{}"),
            List.of("{a b}", "{a\\,b}", "{\"a\"b}", "{\"a}", "{\"a\\\"}", "{a\"b\"}")),
        new Spellings("codes", oneOf("{a,abc}"), List.of("{abcd}")),
        new Spellings(
            "numeric(4,1)[]",
            random -> "{" + decimal(random, 2, 3) + "}",
            List.of("{1000}", "{NaN}")),
        new Spellings(
            "interval",
            Spellings::interval,
            List.of(
                "1",
                "soon",
                "1.5 days",
                "1 day ago",
                "@ 1 day",
                "1-2",
                "-1 days 02:00:00",
                "1 day 1 day",
                "1:60",
                "P",
                "PT",
                "P1H",
                "PT1D",
                "P0.5Y",
                "infinity",
                "178956971 years",
                "1.0000005 s")),
        new Spellings("interval year", oneOf("3 years", "14 mons"), List.of("3", "1 day", "1:30")),
        new Spellings("interval year[]", oneOf("{P3Y,NULL}"), List.of("{x}", "{3}")),
        new Spellings(
            "timetz",
            random -> time(random) + oneOf("Z", "+00", "-08", "+05:30", "+1245").apply(random),
            List.of("10:00", "24:00+01", "10:00 CET", "10:00+16", "10:00+01:02:03")),
        new Spellings(
            "inet",
            random -> address(random) + oneOf("", "", "/0", "/9", "/32").apply(random),
            List.of(
                "10.0.0.256",
                "10.1/16",
                "010.0.0.1",
                "1.2.3.4/33",
                "::/129",
                "1::2::3",
                "::1%eth0",
                "1:2:3:4::5:6:7:8")),
        new Spellings(
            "cidr",
            random ->
                random.nextBoolean()
                    ? address(random)
                    : oneOf("10.128.0.0/9", "224.0.0.0", "0.0.0.0/0", "2001:db8::/29", "::/0")
                        .apply(random),
            List.of("10", "10.1", "10.0.0.1/8", "::1/64")),
        new Spellings(
            "macaddr",
            random -> hardware(random, 6),
            List.of("0800.2b01.0203", "8:0:2b:1:2:3", "08:00-2b:01:02:03")),
        new Spellings(
            "macaddr8",
            random -> hardware(random, random.nextBoolean() ? 6 : 8),
            List.of("08002b:0102030405", "08:00:2b:01:02:03:04")),
        new Spellings(
            "macaddr8[]",
            random -> "{" + hardware(random, 6) + "," + hardware(random, 8) + "}",
            List.of()),
        new Spellings("citext", Spellings::words, List.of()),
        new Spellings("ltree", oneOf("a", "top.b_2.c"), List.of("a..b", "a b")),
        new Spellings(
            "hstore",
            Spellings::pairs,
            List.of("a=>1", "\"a\"=>NULLx", "\"a\"=>\"1\",", "\"a\"", "NULL=>\"1\"")),
        new Spellings(
            "point",
            random ->
                "("
                    + decimal(random, 3, 17)
                    + oneOf(",", ", ").apply(random)
                    + decimal(random, 3, 6)
                    + ")",
            List.of("1,2", "(1e400,1)", "(NaN,-inf)", "(1,2,3)", "(,)")),
        new Spellings("bit(3)", oneOf("101"), List.of("1", "1011", "b101")),
        new Spellings(
            "varbit(20)",
            random -> Integer.toBinaryString(random.nextInt(1 << random.nextInt(21))),
            List.of("xF", "1".repeat(21))),
        new Spellings(
            "int4range",
            random -> range(random, "-" + digits(random, 1), digits(random, 2)),
            List.of(
                "[5,1]",
                "[1,2147483647]",
                " [1,2)",
                "[1, 2)",
                "[1,2,3]",
                "[\"\",1]",
                "[1]",
                ",",
                "[,")),
        new Spellings(
            "numrange[]",
            random ->
                "{\"" + range(random, "-" + digits(random, 3) + ".50", digits(random, 20)) + "\"}",
            List.of("{\"[1.0,1.00]\"}", "{\"[1,NaN]\"}", "{\"[2,1]\"}")),
        new Spellings(
            "tstzrange",
            random ->
                range(
                    random,
                    oneOf("-infinity", "\"0001-01-01 00:00:00+01\"").apply(random),
                    random.nextBoolean() ? "infinity" : date(random) + "T" + time(random) + "Z"),
            List.of("[2024-10-27 02:30,)", "[epoch,)", "[infinity,-infinity]")),
        new Spellings(
            "datemultirange",
            random ->
                random.nextInt(9) == 0
                    ? "{}"
                    : "{(-infinity,0100-01-01],[%s,infinity),[2024-01-01,2024-01-01)}"
                        .formatted(date(random)),
            List.of("{empty}", "{empty,[2024-01-01,)}", "{[2024-01-01,),}", "{ }", "{(,)(,)}")),
        new Spellings("pair", oneOf("(1,\"a b\")", "(,)"), List.of("(1)")));
  }

  boolean hasEncoder() {
    return !type.equals("pair");
  }

  /** Returns a plain value with one character changed, added or dropped. */
  String mutant(Random random) {
    return mutant(plain.apply(random), random);
  }

  static String mutant(String value, Random random) {
    var text = new StringBuilder(value);
    int at = random.nextInt(text.length());
    String other = String.valueOf("0159:/-+. eTZx,\"{}\\".charAt(random.nextInt(19)));
    return text.replace(
            at, at + random.nextInt(2), text.length() > 1 && random.nextInt(4) == 0 ? "" : other)
        .toString();
  }

  static Function<Random, String> oneOf(String... values) {
    return random -> values[random.nextInt(values.length)];
  }

  private static String digits(Random random, int count) {
    return random.ints(count, 0, 10).mapToObj(Integer::toString).collect(joining());
  }

  static String decimal(Random random, int whole, int fraction) {
    int scale = random.nextInt(fraction + 1);
    return (random.nextBoolean() ? "-" : "")
        + digits(random, 1 + random.nextInt(whole))
        + (scale == 0 ? "" : "." + digits(random, scale));
  }

  private static String words(Random random) {
    return "w"
        + random
            .ints(random.nextInt(20), 0, 12)
            .mapToObj(index -> "ab é日\"',\n\r\t\\".substring(index, index + 1))
            .collect(joining());
  }

  private static String date(Random random) {
    return LocalDate.ofEpochDay(
            random.nextBoolean() ? random.nextInt(30_000) : random.nextInt(-719_000, 2_932_000))
        .toString();
  }

  private static String time(Random random) {
    int scale = random.nextInt(10);
    return LocalTime.ofSecondOfDay(random.nextInt(86_400) | 1)
        + (scale == 0 ? "" : ".4" + digits(random, scale - 1));
  }

  /** As the server writes one in two of its styles, and as people, Python and Java do. */
  static String interval(Random random) {
    Supplier<String> number =
        () -> oneOf("", "-").apply(random) + digits(random, 1 + random.nextInt(6));
    Supplier<String> seconds = () -> decimal(random, 8, 6);
    String clock =
        "%s:%02d:%02d%s"
            .formatted(
                number.get(),
                random.nextInt(60),
                random.nextInt(60),
                oneOf("", ".5", ".000123").apply(random));
    String signedClock = clock.startsWith("-") ? clock : "+" + clock;
    return switch (random.nextInt(8)) {
      case 0 -> clock;
      case 1 ->
          "%s years %s mons %s days %s"
              .formatted(number.get(), number.get(), number.get(), signedClock);
      case 2 -> digits(random, 2) + oneOf(" day ", " days, ", " WEEKS ").apply(random) + clock;
      case 3 -> number.get() + oneOf(" year", " months", " hours", " min", "ms", "s").apply(random);
      case 4 ->
          "%s hour %s minutes %s seconds".formatted(digits(random, 3), number.get(), seconds.get());
      case 5 -> "P%sY%sM%sW%sD".formatted(number.get(), number.get(), number.get(), number.get());
      case 6 -> "P%sDT%sH%sM%sS".formatted(number.get(), number.get(), number.get(), seconds.get());
      default -> "PT" + seconds.get() + "S";
    };
  }

  private static String address(Random random) {
    String four = random.ints(4, 0, 256).mapToObj(Integer::toString).collect(joining("."));
    IntFunction<String> groups =
        count ->
            random
                .ints(count, 0, 1 << 16)
                .mapToObj(group -> Integer.toHexString(group >> random.nextInt(16)))
                .collect(joining(":"));
    int before = random.nextInt(8);
    return switch (random.nextInt(5)) {
      case 0 -> groups.apply(8);
      case 1 -> groups.apply(before) + "::" + groups.apply(random.nextInt(8 - before));
      case 2 -> (random.nextBoolean() ? "::FFFF" : groups.apply(6)) + ":" + four;
      default -> four;
    };
  }

  private static String hardware(Random random, int length) {
    byte[] bytes = new byte[length];
    random.nextBytes(bytes);
    return HexFormat.ofDelimiter(oneOf(":", "-", "").apply(random)).formatHex(bytes);
  }

  /** Keys repeat, and both of the server's inputs must keep the same one. */
  private static String pairs(Random random) {
    Supplier<String> quoted = () -> '"' + words(random).replaceAll("[\"\\\\]", "\\\\$0") + '"';
    return Stream.generate(() ->
            oneOf("\"k\"", quoted.get()).apply(random)
                + "=>"
                + oneOf("NULL", "\"NULL\"", quoted.get()).apply(random))
        .limit(1 + random.nextInt(12))
        .collect(joining(oneOf(",", ", ").apply(random)));
  }

  private static String range(Random random, String lower, String upper) {
    return random.nextInt(9) == 0
        ? "empty"
        : oneOf("[", "(").apply(random)
            + oneOf(lower, lower, "").apply(random)
            + ","
            + oneOf(upper, upper, "").apply(random)
            + oneOf("]", ")").apply(random);
  }

  @Override
  public String toString() {
    return type;
  }
}
