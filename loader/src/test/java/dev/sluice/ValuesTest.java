package dev.sluice;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.options.Defer;
import dev.sluice.options.Method;
import dev.sluice.options.Mode;
import dev.sluice.options.OptionException;
import java.nio.file.Path;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is stored equals what was written, and an error says where it is not. */
class ValuesTest extends LoadFixture {
  @Test
  void usesTheDatabasesTimeZoneAndDateOrder() {
    db.execute(
        "ALTER DATABASE %1$s SET timezone = 'Asia/Tokyo'; ALTER DATABASE %1$s SET datestyle = 'ISO, DMY'"
            .formatted(db.name()));
    db.execute("CREATE TABLE t (at timestamptz, day date)");
    loader("at,day\n2024-01-01 12:00:00,03/04/2024\n").run();
    loader(
            text("at,day\n2024-01-01 12:00:00,03/04/2024\n")
                .timeZone("America/Lima")
                .dateFormat("MM/DD/YYYY"))
        .run();
    assertThat(rows())
        .containsExactly("2024-01-01 03:00:00+00|2024-04-03", "2024-01-01 17:00:00+00|2024-03-04");
  }

  @Test
  void asksForAZoneThatTheRoleCannotLearn() {
    db.execute("CREATE TABLE t (at timestamptz)");
    DataSource role = role("GRANT INSERT ON t TO %1$s");
    loader(role, text("at\n2024-01-01 12:00:00+02\ninfinity\n2024-01-01 12:00 Asia/Tokyo\n")).run();
    assertThat(failure(loader(role, text("at\n2024-01-01 12:00:00\n"))))
        .hasMessageContainingAll("line 2", "--timezone");
    assertThat(rows()).hasSize(3);
    assertThatThrownBy(loader(text("at\n").timeZone("Mars/Base"))::run)
        .isInstanceOf(OptionException.class)
        .hasMessageContaining("timeZone()");
  }

  @Test
  void tellsNullFromEmptyText() {
    db.execute("CREATE TABLE t (id int, n int, s text, b bytea)");
    loader("id,n,s,b\n1,,,\n2,\"\",\"\",\"\"\n3,,NULL,\n4,,\"\\N\",\n").run();
    loader(text("id,n,s,b\n5,NA,NA,NA\n6,\"NA\",\"NA\",-\n7,,,-\n").nulls("NA", "-")).run();
    assertThat(rows())
        .containsExactly(
            "1|∅|∅|∅", "2|∅||\\x", "3|∅|NULL|∅", "4|∅|\\N|∅", "5|∅|∅|∅", "6|∅|NA|∅", "7|∅||∅");
  }

  @Test
  void keepsWhatCopyWouldSwallow() {
    db.execute("CREATE TABLE t (s text, i tsvector)");
    loader("s,i\n\\.,\n5\" disk,\n3\" nail,\n").into(T).run();
    assertThat(db.rows("SELECT s FROM t")).containsExactly("\\.", "5\" disk", "3\" nail");
  }

  @Test
  void readsOtherQuotesAndEscapes() {
    db.execute("CREATE TABLE t (id int, s text)");
    loader(text("id|s\n1|'it\\'s|\\\\'\n2|'a\\b\n'\n").delimiter('|').quote('\'').escape('\\'))
        .run();
    assertThat(rows()).containsExactly("1|it's|\\", "2|a\\b\n");
  }

  @ParameterizedTest
  @EnumSource(Method.class)
  void anErrorNamesFileLineColumnValueAndWayOut(Method method) {
    db.execute("CREATE TABLE t (note text, fare numeric(10,2)); INSERT INTO t VALUES ('old', 1)");
    Path file =
        file(
            "trips.csv",
            "note,fare\n\"a\nb\",1\n"
                + lines(4, 1233, n -> "x,2")
                + "y,n/a\n"
                + lines(1, 900, n -> "z,bad"));
    assertThat(failure(parallel(loader(Source.of(file))).method(method)))
        .hasMessage(
            file
                + ", line 1,234, column fare: \"n/a\" is not a valid numeric(10,2).\n"
                + "Nothing was loaded. Use --null n/a --null '' to store it as NULL, or --max-errors N to set such rows aside.");
    assertThat(rows()).containsExactly("old|1.00");
  }

  @ParameterizedTest
  @ValueSource(strings = {"x,1", "1,-1", "1", "7,1"})
  void aLateErrorInALongStreamStillHasItsLine(String bad) {
    db.execute("CREATE TABLE t (id int PRIMARY KEY, n int CHECK (n > 0))");
    Loader loader =
        loader(stream("id,n\n" + lines(2, 20_000, n -> n + ",1") + bad + "\n"))
            .into(T.defer(Defer.NONE))
            .batchSize(100);
    assertThat(failure(loader).reject().orElseThrow().line()).isEqualTo(20_001);
    assertThat(rows()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(Method.class)
  void namesStayNames(Method method) {
    db.execute(
        "CREATE TABLE \"a?'%s\" (\"b\"\"; DROP TABLE x; --\" int PRIMARY KEY, \"c?:d$$\" text CHECK (\"c?:d$$\" <> '?'), \"Order\" text)");
    Loader loader =
        loader("\"b\"\"; DROP TABLE x; --\",c?:d$$,Order\n1,x,y\n2,?,z\n").method(method);
    assertThat(lenient(loader.into(Table.named("\"a?'%s\"").mode(Mode.UPSERT))).run().rejected())
        .isEqualTo(1);
    assertThat(db.rows("TABLE \"a?'%s\"")).containsExactly("1|x|y");
  }

  @Test
  void refusesARecordPastTheLimitAtItsFirstLine() {
    db.execute("CREATE TABLE t (id int, s text)");
    Source unclosed = text("id,s\n1,a\n2,\"open\n" + "3,more\n".repeat(100_000));
    assertThat(failure(loader(unclosed.maxRecordBytes(100_000)).batchBytes(1000)))
        .hasMessageContainingAll("line 3", "quote", "--max-record-bytes");
    assertThat(failure(lenient(loader(unclosed))))
        .hasMessageContainingAll("line 3", "never closed");
    assertThat(failure(loader(text("id,s\n1,12345678\n2,123456789\n").maxRecordBytes(10))))
        .hasMessageContaining("line 3");
    loader("id,s\n1," + "x".repeat(5_000_000) + "\n2,b\n").run();
    assertThat(db.rows("SELECT length(s) FROM t ORDER BY id")).containsExactly("5000000", "1");
  }

  @Test
  void runsOfEmptyFieldsAreNullsInTheRightColumns() {
    db.execute(
        IntStream.range(0, 150)
            .mapToObj(n -> "c" + n + " int")
            .collect(joining(", ", "CREATE TABLE t (", ")")));
    String header = IntStream.range(0, 150).mapToObj(n -> "c" + n).collect(joining(","));
    String input = header + "\n" + lines(0, 149, n -> ",".repeat(n) + n + ",".repeat(149 - n));
    String placed =
        "SELECT count(*) FROM t, jsonb_each_text(jsonb_strip_nulls(to_jsonb(t))) WHERE key = 'c' || value";

    loader(input).run();
    assertThat(db.value(placed)).isEqualTo("150");

    loader(input).into(T.ignore("c70")).run();
    assertThat(db.value(placed)).isEqualTo("299");
  }
}
