package dev.sluice;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.options.Commit;
import dev.sluice.options.Method;
import dev.sluice.options.Mode;
import dev.sluice.report.Reject;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which errors are a row's, whatever their SQLSTATE and whichever way the row goes. */
class RowErrorsTest extends LoadFixture {
  private static final String TABLE = "CREATE TABLE t (id int PRIMARY KEY, v %s);";

  private static String trigger(String statement) {
    return "CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN IF NEW.id = 2 THEN %s; END IF; RETURN NEW; END$$;"
            .formatted(statement)
        + " CREATE TRIGGER g BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION f()";
  }

  private static Arguments raising(String statement) {
    return Arguments.of(TABLE.formatted("text") + trigger(statement), "a", "a");
  }

  static Stream<Arguments> refusals() {
    return Stream.of(
        Arguments.of("CREATE EXTENSION ltree;" + TABLE.formatted("ltree"), "a.b", "a..b"),
        Arguments.of("CREATE EXTENSION hstore;" + TABLE.formatted("hstore"), "a=>b", "a=>"),
        Arguments.of(TABLE.formatted("tsquery"), "a", "a &"),
        Arguments.of(TABLE.formatted("jsonb"), "1", "[".repeat(200_000) + "]".repeat(200_000)),
        raising("RAISE SQLSTATE 'AB123'"),
        raising("RAISE insufficient_privilege"),
        raising("ASSERT false"),
        Arguments.of(
            TABLE.formatted("text")
                + "ALTER TABLE t ENABLE ROW LEVEL SECURITY; CREATE POLICY p ON t USING (id <> 2)",
            "a",
            "a"));
  }

  private static List<Reject> rejectsOf(Loader loader) {
    List<Reject> rejects = new CopyOnWriteArrayList<>();
    loader.maxErrors(Loader.UNLIMITED).onReject(rejects::add).run();
    return rejects;
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("refusals")
  void isNamedAndSetAside(String ddl, String good, String bad) {
    db.execute(ddl);
    DataSource role = role("GRANT ALL ON t TO %1$s");
    Source source = text("id,v\n1," + good + "\n2," + bad + "\n3," + good + "\n");
    for (Loader loader :
        List.of(
            loader(role, source),
            loader(role, source).method(Method.INSERT),
            loader(role, source).into(T.mode(Mode.UPSERT)))) {
      assertThat(failure(loader)).hasMessageContaining("line 3");
      assertThat(rejectsOf(loader)).extracting(Reject::line).containsExactly(3L);
      assertThat(db.rows("WITH gone AS (DELETE FROM t RETURNING id) TABLE gone ORDER BY id"))
          .containsExactly("1", "3");
    }
  }

  @Test
  void aViewsCheckRefusesARow() {
    db.execute(
        "CREATE TABLE base (id int); CREATE VIEW t AS SELECT * FROM base WHERE id <> 2 WITH CHECK OPTION");
    assertThat(rejectsOf(loader("id\n1\n2\n3\n"))).extracting(Reject::line).containsExactly(3L);
    assertThat(rows()).containsExactly("1", "3");
  }

  @ParameterizedTest
  @ValueSource(strings = {"PERFORM FROM missing", "RAISE disk_full"})
  void aBrokenTriggerOrServerIsNoBadRow(String statement) {
    db.execute(TABLE.formatted("text") + trigger(statement));
    for (Mode mode : List.of(Mode.APPEND, Mode.UPSERT)) {
      assertThat(failure(lenient(loader("id\n1\n2\n")).into(T.mode(mode))))
          .hasMessageContaining("The server refused the load");
    }
  }

  @Test
  void showsTheServersHint() {
    db.execute(TABLE.formatted("text") + trigger("RAISE 'closed' USING HINT = 'Ask accounts'"));
    for (Commit commit : Commit.values()) {
      assertThat(rejectsOf(loader("id\n2\n").commit(commit)))
          .extracting(Reject::message)
          .containsExactly("closed. Ask accounts.");
    }
  }

  @Test
  void columnsMayHaveTheNamesOfVariables() {
    db.execute(
        "CREATE TABLE t (sqlstate int PRIMARY KEY, sqlerrm int CHECK (sqlerrm > 0), found int, low int, high int,"
            + " stop int, inserted int, why int, sluice int, n int)");
    String header = "sqlstate,sqlerrm,found,low,high,stop,inserted,why,sluice,n\n";
    String rest = ",0".repeat(8) + "\n";
    String text = header + "1,1" + rest + "1,0" + rest + "1,2" + rest;
    assertThat(rejectsOf(loader(text))).hasSize(2);
    assertThat(rejectsOf(loader(text).into(T.mode(Mode.UPSERT)))).hasSize(1);
    assertThat(db.rows("SELECT sqlstate, sqlerrm FROM t")).containsExactly("1|2");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE TABLE staff (id int PRIMARY KEY, boss int REFERENCES staff) PARTITION BY RANGE (id); CREATE TABLE t PARTITION OF staff DEFAULT",
        "CREATE TABLE t (id int PRIMARY KEY, boss int REFERENCES t); CREATE TRIGGER g BEFORE UPDATE ON t"
            + " FOR EACH ROW EXECUTE FUNCTION suppress_redundant_updates_trigger()"
      })
  void onlyTrueOrphansOfASelfReferenceAreRefused(String ddl) {
    db.execute(ddl);
    String text = "id,boss\n1,2\n2,3\n9,99\n3,\n4,5\n8,9\n5,4\n6,1\n";
    for (Mode mode : List.of(Mode.APPEND, Mode.UPSERT, Mode.SKIP_EXISTING)) {
      assertThat(rejectsOf(loader(text).into(T.mode(mode))))
          .extracting(Reject::line)
          .containsExactly(4L, 7L);
      assertThat(rows()).containsExactly("1|2", "2|3", "3|∅", "4|5", "5|4", "6|1");
      db.execute("DELETE FROM t");
    }
  }

  /** Counts the rows that the server reads, in the caller's transaction, in place of the time. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aChainOfSelfReferencesCostsLinearWork(boolean childrenFirst) throws SQLException {
    db.execute(
        "CREATE TABLE t (id int PRIMARY KEY, previous int REFERENCES t);"
            + (childrenFirst ? trigger("NULL") : ""));
    String chain =
        lines(
            1,
            2000,
            n -> {
              int id = childrenFirst ? 2001 - n : n;
              return id + "," + (id == 1 ? 1 : id == 1500 ? -5 : id - 1);
            });
    try (Connection connection = holding("SELECT");
        Statement statement = connection.createStatement()) {
      assertThat(rejectsOf(Loader.using(connection).from(text("id,previous\n" + chain)).into(T)))
          .hasSize(501);
      // The stage is dropped by now, but its figures stay under its oid until the transaction ends.
      try (ResultSet row =
          statement.executeQuery(
              "SELECT sum(pg_stat_get_xact_tuples_returned(o::oid) + pg_stat_get_xact_tuples_inserted(o::oid))"
                  + " FROM generate_series('t'::regclass::bigint, lo_create(0)::bigint) AS o")) {
        row.next();
        assertThat(row.getLong(1)).isBetween(2000L, 200_000L);
      }
    }
  }
}
