package dev.sluice;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.options.Method;
import dev.sluice.options.OptionException;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** Dates, bytes and arrays as other systems write them. */
class ExportedValuesTest extends LoadFixture {
  private Source column(List<String> values) {
    return text(
        values.stream()
            .map(value -> '"' + value.replace("\"", "\"\"") + "\"\n")
            .collect(joining("", "v\n", "")));
  }

  /** Takes lines of "written => stored". */
  private void assertStored(String type, UnaryOperator<Source> settings, String pairs) {
    List<String> written = pairs.lines().map(line -> line.split(" => ", -1)[0]).toList();
    List<String> stored = pairs.lines().map(line -> line.split(" => ", -1)[1]).toList();
    db.execute("DROP TABLE IF EXISTS t; CREATE TABLE t (n serial, v " + type + ")");
    loader(settings.apply(column(written).timeZone("UTC"))).run();
    assertThat(db.rows("SELECT " + inUtc(type) + " FROM t ORDER BY n")).isEqualTo(stored);
  }

  private static String inUtc(String type) {
    return type.equals("timestamptz") ? "v AT TIME ZONE 'UTC'" : "v";
  }

  private void assertFormat(String format, String pairs) {
    assertStored("timestamptz", source -> source.dateFormat(format), pairs);
  }

  @Test
  void readsTheTimestampsOfOtherDatabases() {
    assertStored(
        "timestamptz",
        source -> source,
        """
        23-NOV-21 12.05.00.250000000 AM => 2021-11-23 00:05:00.25
        09-JUL-18 10.20.08 PM -07:00 => 2018-07-10 05:20:08
        09-JUL-18 10.20.08.000000 PM EUROPE/BERLIN => 2018-07-09 20:20:08
        23.11.21 13:05:00,250000000 => 2021-11-23 13:05:00.25
        2021-11-23-13.05.00.250000 => 2021-11-23 13:05:00.25
        09JUL2018:10:20:08 => 2018-07-09 10:20:08
        10/Oct/2000:13:55:36 -0700 => 2000-10-10 20:55:36
        Nov  3 2021  1:05PM => 2021-11-03 13:05:00
        Nov 23 2021  1:05:00:250PM => 2021-11-23 13:05:00.25
        23 Nov 2021 13:05:00:007 => 2021-11-23 13:05:00.007
        2024-03-01 10:00:00.1234560 +01:00 => 2024-03-01 09:00:00.123456
        """);
  }

  @Test
  void followsAPatternInAnyUsualSyntax() {
    assertFormat(
        "YYYY-MM-DD HH24-MI-SS.US",
        """
        1987-05-01 07-15-42.654321 => 1987-05-01 07:15:42.654321
        1987-05-01 07-15-42 => 1987-05-01 07:15:42
        1987-05-01 07-15 => 1987-05-01 07:15:00
        1987-05-01 => 1987-05-01 00:00:00
        1987-05-01T07:15:42+01:00 => 1987-05-01 06:15:42
        """);
    assertFormat("yyyyMMddHHmmssSSS", "20240115103000250 => 2024-01-15 10:30:00.25");
    assertFormat("%d/%b/%Y:%H:%M:%S %z", "10/Oct/2000:13:55:36 -0700 => 2000-10-10 20:55:36");
    assertFormat(
        "EEE MMM d HH:mm:ss Z yyyy", "Wed Oct 10 20:19:24 +0200 2018 => 2018-10-10 18:19:24");
    assertFormat("DD-MON-RR HH.MI.SSXFF AM", "09-JUL-58 12.20.08.5 AM => 1958-07-09 00:20:08.5");
    assertFormat("HH24\"h\"MI DD.MM.YYYY", "7h05 1.2.2024 => 2024-02-01 07:05:00");
    assertFormat("YY-MON-DD", "18-JUL-09 => 2018-07-09 00:00:00");
    assertFormat("DDMMYYYY", "01022024 9:05 => 2024-02-01 09:05:00");
    assertFormat("YYYYDDD", "2024060 => 2024-02-29 00:00:00");
    assertFormat("YYYY-MM", "2024-02 => 2024-02-01 00:00:00");
    for (String wrong :
        List.of("DD/MM", "YYYY-DD-MM", "YYYY-MM-DD QQ", "YYYY-MM-DD SS", "%s", "")) {
      assertThatThrownBy(() -> text("").dateFormat(wrong)).isInstanceOf(OptionException.class);
    }
  }

  @Test
  void countsFrom1970() {
    assertFormat(
        "epoch",
        """
        1700000000 => 2023-11-14 22:13:20
        253402300799 => 9999-12-31 23:59:59
        -0.25 => 1969-12-31 23:59:59.75
        1.7e9 => 2023-11-14 22:13:20
        2024-01-15 => 2024-01-15 00:00:00
        """);
    assertFormat("epoch-ms", "1700000000123 => 2023-11-14 22:13:20.123");
    assertFormat("epoch-us", "1700000000123456 => 2023-11-14 22:13:20.123456");
    assertFormat("epoch-ns", "1700000000123456789 => 2023-11-14 22:13:20.123457");
    assertStored(
        "date",
        source -> source.dateFormat("epoch"),
        "1700000000 => 2023-11-14\n20240115 => 2024-01-15");
    assertStored(
        "date[]",
        source -> source.dateFormat("epoch"),
        "[0, 1700000000] => {1970-01-01,2023-11-14}");
    assertThat(failure(loader(text("v\n[170000000012]\n").dateFormat("epoch"))))
        .hasMessageContaining("--date-format epoch-ms");
  }

  @Test
  void aNumberIsNoFarYear() {
    db.execute("CREATE TABLE t (v date)");
    for (String number :
        List.of("1700000105", "1700000105.5", "900000105", "86400105", "2020105", "-5")) {
      assertThat(failure(loader(column(List.of(number)))))
          .hasMessageContaining("--date-format epoch ");
    }
    assertThat(failure(loader(text("{\"v\":1700000105}"))))
        .hasMessageContaining("--date-format epoch ");
    assertThat(failure(loader("v\n20240115103000\n")))
        .hasMessageContaining("--date-format YYYYMMDDHH24MISS");
    loader("v\n20240115\n99991231\n").run();
    loader(text("v\n1700000105\n").strict()).run();
    assertThat(rows()).containsExactly("2024-01-15", "9999-12-31", "170000-01-05");
  }

  @Test
  void aTwoDigitYearInTheFutureIsMentioned() {
    db.execute("CREATE TABLE t (past date, named date, numbered date)");
    loader("past,named,numbered\n09-JUL-18,09-JUL-69,31/12/68\n").run();
    assertThat(notices.stream().filter(notice -> notice.contains("two-digit")))
        .satisfiesExactly(
            named -> assertThat(named).contains("named", "2069"),
            numbered -> assertThat(numbered).contains("numbered", "2068"));
  }

  @Test
  void readsHexAsBytes() {
    assertStored(
        "bytea",
        source -> source,
        """
        0xDEADBEEF => \\xdeadbeef
        0x => \\x
        X'00ff' => \\x00ff
        0xy => \\x307879
        \\x01 => \\x01
        """);
    assertThat(failure(loader("v\n0xABC\n"))).hasMessageContaining("odd number");
    assertStored("bytea", Source::strict, "0x00 => \\x30783030");
    assertStored("bytea[]", source -> source, "['0x01'] => {\"\\\\x01\"}");
  }

  @Test
  void aRowThatGoesAsTextIsRespelledToo() {
    db.execute("CREATE TABLE t (b bytea, ns int[], at timestamp, p point)");
    for (Method method : Method.values()) {
      loader(text("b;ns;at;p\n0x01;[1];1700000000;(1,2)\n").dateFormat("epoch"))
          .method(method)
          .run();
    }
    assertThat(db.rows("SELECT DISTINCT b, ns, at FROM t"))
        .containsExactly("\\x01|{1}|2023-11-14 22:13:20");
  }

  @Test
  void readsBracketedListsAsArrays() {
    assertStored(
        "int[]",
        source -> source,
        """
        [1, -2, null, None] => {1,-2,NULL,NULL}
        [] => {}
        [[1, 2], [3, 4],] => {{1,2},{3,4}}
        [ 1 22] => {1,22}
        [0:1]={1,2} => [0:1]={1,2}
        """);
    assertStored(
        "text[]",
        source -> source,
        """
        ['a, b', "it's", 'None', nan, u'\\xe9\\'', ''] => {"a, b",it's,None,NULL,é',""}
        ["\\ud83d\\ude00\\\\", "NULL"] => {"😀\\\\","NULL"}
        ['a' 'b'] => {a,b}
        [red, green] => {red,green}
        [none, Nan, Null, NONE, null, NaN] => {none,Nan,"Null",NONE,NULL,NULL}
        """);
    for (String unclear :
        List.of("[New York]", "['a' ... 'z']", "['a'", "['\\q']", "[1, 2 3]", "[a,,b]")) {
      assertThat(failure(loader(column(List.of(unclear))))).hasMessageContaining("line 2");
    }
    failure(loader(column(List.of("['a']")).strict()));
    assertStored("bool[]", source -> source, "[True, false] => {t,f}");
    assertStored(
        "jsonb[]",
        source -> source,
        "[{\"a\":[1]}, \"b\", 2] => {\"{\\\"a\\\": [1]}\",\"\\\"b\\\"\",2}");
  }

  private String created(Source source) {
    db.execute("DROP TABLE IF EXISTS t");
    loader(source).into(T.create()).run();
    return db.value(
        "SELECT string_agg(atttypid::regtype::text, ',' ORDER BY attnum) FROM pg_attribute WHERE attrelid = 't'::regclass AND attnum > 0");
  }

  @Test
  void aNewTableHasTheirTypes() {
    assertThat(
            created(
                text(
                    "a,b,c,d\n09-JUL-18,09-JUL-69,09-JUL-18 10.20.08.000000000 PM,2024-03-01 10:00:00.0000000 +01:00\n")))
        .isEqualTo("date,text,timestamp without time zone,timestamp with time zone");
    assertThat(created(text("a\n09-JUL-69\n").dateFormat("DD-MON-RR"))).isEqualTo("date");
    assertThat(rows()).containsExactly("1969-07-09");
    assertThat(
            created(text("a,b,c\n1,1700000000,1700000000\n2,1700000060.5,3\n").dateFormat("epoch")))
        .isEqualTo("bigint,timestamp with time zone,bigint");
    assertThat(created(text("a,b\n01022024,31122024\n31122024,31132024\n").dateFormat("DDMMYYYY")))
        .isEqualTo("date,bigint");
  }

  @Test
  void aNewColumnThatMarkersMakeTextIsMentioned() {
    String text = "dust,code\n" + lines(1, 9, n -> (n < 5 ? "NA" : n == 5 ? "-" : n) + ",NA");
    assertThat(created(text(text))).isEqualTo("text,text");
    assertThat(notices.stream().filter(notice -> notice.contains("only because")))
        .singleElement()
        .asString()
        .contains("dust", "line 2", "4 more", "--null - --null NA --null ''", "bigint");
    assertThat(created(text(text).nulls("-", "NA", ""))).isEqualTo("bigint,text");
  }
}
