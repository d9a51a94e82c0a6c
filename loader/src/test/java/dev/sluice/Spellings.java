package dev.sluice;

import static java.util.stream.Collectors.joining;

import java.time.LocalDate;
import java.time.LocalTime;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.function.Function;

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
        new Spellings("interval", oneOf("90 minutes", "P1Y2M"), List.of("1", "soon")),
        new Spellings("interval year", oneOf("3"), List.of("1 day")),
        new Spellings("interval year[]", oneOf("{3,NULL}"), List.of("{x}")),
        new Spellings("inet", oneOf("10.0.0.1/8", "::1"), List.of("10.0.0.256")),
        new Spellings("bit(3)", oneOf("101"), List.of("1", "1011")),
        new Spellings("int4range", oneOf("[1,5]", "empty"), List.of("[5,1]")),
        new Spellings("pair", oneOf("(1,\"a b\")", "(,)"), List.of("(1)")));
  }

  boolean hasEncoder() {
    return !type.matches("interval.*|inet|bit.*|int4range|pair");
  }

  /** Returns a plain value with one character changed, added or dropped. */
  String mutant(Random random) {
    var text = new StringBuilder(plain.apply(random));
    int at = random.nextInt(text.length());
    String other = String.valueOf("0159:/-+. eTZx,\"{}\\".charAt(random.nextInt(19)));
    return text.replace(
            at, at + random.nextInt(2), text.length() > 1 && random.nextInt(4) == 0 ? "" : other)
        .toString();
  }

  private static Function<Random, String> oneOf(String... values) {
    return random -> values[random.nextInt(values.length)];
  }

  private static String digits(Random random, int count) {
    return random.ints(count, 0, 10).mapToObj(Integer::toString).collect(joining());
  }

  private static String decimal(Random random, int whole, int fraction) {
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

  @Override
  public String toString() {
    return type;
  }
}
