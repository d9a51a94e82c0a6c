package dev.sluice;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.internal.report.Reports;
import dev.sluice.options.Mode;
import dev.sluice.report.Counts;
import java.sql.Connection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Upsert and skip-existing on unusual tables, and beside other sessions. */
class MergeByKeyTest extends LoadFixture {
  private static final Table UPSERT = T.mode(Mode.UPSERT);
  private static final String PLAIN = "CREATE TABLE t (id int PRIMARY KEY, v text)";
  private static final String NUMBERED = "CREATE TABLE t (id int PRIMARY KEY, v text, n serial)";
  private static final String PARTITIONED =
      PLAIN + " PARTITION BY LIST (id); CREATE TABLE t0 PARTITION OF t DEFAULT";
  private static final String DEFERRABLE = "CREATE TABLE t (id int PRIMARY KEY DEFERRABLE, v text)";

  private static String trigger(String when, String body) {
    return "; CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN %s; END$$; CREATE TRIGGER g %s ON t FOR EACH ROW EXECUTE FUNCTION f()"
        .formatted(body, when);
  }

  static Stream<Arguments> tablesAndModes() {
    return Stream.of(
            PLAIN,
            NUMBERED,
            PARTITIONED,
            DEFERRABLE,
            NUMBERED + trigger("BEFORE UPDATE", "RETURN NEW"))
        .flatMap(ddl -> Stream.of(Mode.UPSERT, Mode.SKIP_EXISTING).map(m -> Arguments.of(ddl, m)));
  }

  private Counts beside(String sql, Loader loader) throws Exception {
    try (Connection other = holding(sql)) {
      var load = inBackground(loader::run);
      awaitLockWaiter();
      other.commit();
      return load.get().counts();
    }
  }

  private List<String> keysAndValues() {
    return db.rows("SELECT id, v FROM t ORDER BY id");
  }

  @ParameterizedTest
  @MethodSource("tablesAndModes")
  void waitsForAnotherSessionAndActsOnWhatItLeft(String ddl, Mode mode) throws Exception {
    db.execute(ddl + "; INSERT INTO t VALUES (1, 'old')");
    Table table = T.mode(mode);
    for (String which : List.of("changed", "unchanged")) {
      assertThat(beside("DELETE FROM t", loader("id,v\n1,a\n").into(table)))
          .as(which)
          .isEqualTo(new Reports.Counts(1, 0, 0, 0, 0, 0, 0));
      assertThat(keysAndValues()).as(which).containsExactly("1|a");
    }
    beside("INSERT INTO t VALUES (2, 'theirs')", loader("id,v\n2,b\n3,c\n").into(table));
    if (mode == Mode.UPSERT) {
      beside("UPDATE t SET v = 'theirs' WHERE id = 1", loader("id,v\n1,a\n").into(table));
    }
    assertThat(keysAndValues())
        .containsExactly("1|a", mode == Mode.UPSERT ? "2|b" : "2|theirs", "3|c");
  }

  @Test
  void aStagedLoadOutlivesAConcurrentInsert() throws Exception {
    db.execute(PLAIN);
    try (StagedLoad load = StagedLoad.open(db.dataSource(), UPSERT, List.of("id", "v"));
        Connection other = holding("INSERT INTO t VALUES (1, 'theirs')")) {
      db.execute("INSERT INTO " + load.stageTable() + " VALUES (1, 'ours', 1, 1)");
      var publish = inBackground(() -> load.publish(Map.of(1L, 1L)));
      awaitLockWaiter();
      other.commit();
      assertThat(publish.get().updated()).isEqualTo(1);
    }
    assertThat(rows()).containsExactly("1|ours");
  }

  /** ON CONFLICT would lock the unchanged row, so this also shows that the shortcut is taken. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        PLAIN,
        NUMBERED,
        PARTITIONED,
        "CREATE TABLE t (id varchar(3) PRIMARY KEY, v text)",
        "CREATE TYPE e AS ENUM ('1', '2', '3'); CREATE DOMAIN d AS e; CREATE TABLE t (id d PRIMARY KEY, v text)"
      })
  void leavesAnUnchangedRowOfAPlainTableUntouched(String ddl) {
    db.execute(ddl + "; INSERT INTO t VALUES ('1', 'a'), ('2', 'a')");
    assertThat(loader("id,v\n1,a\n3,x\n2,b\n3,c\n").into(UPSERT).run().counts())
        .isEqualTo(new Reports.Counts(3, 0, 0, 0, 1, 1, 1));
    assertThat(db.value("SELECT xmax FROM t WHERE v = 'a'")).isEqualTo("0");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "DEFERRABLE"})
  void comparesByTheIndexsOperatorOffTheSearchPath(String deferrable) {
    db.execute(
        "CREATE SCHEMA ext; CREATE EXTENSION citext SCHEMA ext; CREATE TABLE t (id ext.citext PRIMARY KEY %s, v text); INSERT INTO t VALUES ('kim', 'old')"
            .formatted(deferrable));
    loader("id,v\nKim,a\nLee,b\nLEE,c\n").into(UPSERT).run();
    assertThat(db.rows("SELECT lower(id::text), v FROM t ORDER BY 1"))
        .containsExactly("kim|a", "lee|c");
  }

  @Test
  void matchesAKeyThatATriggerRewrites() {
    db.execute(
        "CREATE TABLE t (id text PRIMARY KEY, v text, w text DEFAULT 'new'); INSERT INTO t VALUES ('kim', 'old', 'old'), ('max', 'same', 'old')"
            + trigger(
                "BEFORE INSERT",
                "NEW.id := lower(NEW.id); RETURN CASE WHEN NEW.id <> 'no' THEN NEW END"));
    Source source = text("id,v\nKim,a\nMAX,same\nNO,x\nLee,b\nLEE,c\n").and(text("id,w\nKIM,z\n"));
    assertThat(loader(source).into(UPSERT).run().counts())
        .isEqualTo(new Reports.Counts(5, 0, 0, 0, 1, 3, 1));
    assertThat(rows()).containsExactly("kim|a|z", "lee|c|new", "max|same|old");
  }

  @ParameterizedTest
  @EnumSource(names = {"UPSERT", "SKIP_EXISTING"})
  void anExistingRowUsesUpNoSerialNumberAndNeedsNoRequiredColumn(Mode mode) {
    db.execute(
        "CREATE TABLE t (id int PRIMARY KEY, v text, n int GENERATED ALWAYS AS IDENTITY, r text NOT NULL);"
            + " INSERT INTO t (id, v, r) VALUES (1, 'old', 'kept')"
            + trigger("BEFORE UPDATE", "RETURN NEW"));
    loader(text("id,v\n1,a\n").and(text("id,r\n2,b\n"))).into(T.mode(mode)).run();
    assertThat(rows())
        .containsExactly(mode == Mode.UPSERT ? "1|a|1|kept" : "1|old|1|kept", "2|∅|2|b");
  }

  @Test
  void aUniqueValuePassesBetweenRowsOnlyInInputOrder() {
    db.execute(
        "CREATE TABLE t (id int PRIMARY KEY, v text UNIQUE); INSERT INTO t VALUES (1, 'a'), (2, 'b')");
    assertThat(failure(loader("id,v\n2,a\n1,c\n").into(UPSERT))).hasMessageContaining("line 2");
    assertThat(failure(loader("id,v\n2,a\n2,b\n").into(UPSERT))).hasMessageContaining("line 2");
    loader("id,v\n2,c\n1,b\n").into(UPSERT).run();
    assertThat(rows()).containsExactly("1|b", "2|c");
  }

  @Test
  void takesARoleWithRightsOnSomeColumnsOnly() {
    db.execute(
        "CREATE TABLE t (id int PRIMARY KEY, v text, n int GENERATED ALWAYS AS IDENTITY); INSERT INTO t VALUES (1, 'old')");
    var role = role("GRANT INSERT, SELECT (id, v, n), UPDATE (v) ON t TO %1$s");
    assertThat(loader(role, text("id,v\n1,a\n2,b\n")).into(UPSERT).run().counts())
        .isEqualTo(new Reports.Counts(2, 0, 0, 0, 0, 1, 0));
    assertThat(keysAndValues()).containsExactly("1|a", "2|b");
  }

  /**
   * The catalog is made to call the table a hypertable, which a plain server can then stand in for.
   */
  @Test
  void aDistributedTableGoesByOnConflict() {
    db.execute(
        """
        CREATE TABLE t (id int PRIMARY KEY, v text, r text NOT NULL); INSERT INTO t VALUES (1, 'a', 'r'), (2, 'a', 'r');
        CREATE SCHEMA timescaledb_information;
        CREATE VIEW timescaledb_information.hypertables AS SELECT 'public'::name AS hypertable_schema, 't'::name AS hypertable_name;
        UPDATE pg_extension SET extname = 'timescaledb'
        """);
    Source source = text("id,v\n1,a\n").and(text("id,r\n2,s\n3,s\n"));
    assertThat(loader(source).into(UPSERT).run().counts())
        .isEqualTo(new Reports.Counts(3, 0, 0, 0, 0, 1, 1));
    assertThat(rows()).containsExactly("1|a|r", "2|a|s", "3|∅|s");
    assertThat(db.value("SELECT xmax FROM t WHERE id = 1")).as("the lock").isNotEqualTo("0");
  }

  @Test
  void stagesATableWithAllTheColumnsThatPostgresAllows() {
    db.execute(
        "CREATE TABLE t ("
            + lines(1, 1598, n -> "c" + n + " smallint,")
            + "v varchar(2) CHECK (v <> 'no'), id int PRIMARY KEY)");
    String header = lines(1, 1598, n -> "c" + n + ",").replace("\n", "") + "v,id\n";
    String ones = "1,".repeat(1598);
    String twice = header + ones + "a,1\n" + ones + "b,1\n";
    assertThat(failure(loader(twice))).hasMessageContainingAll("line 3", "duplicate key");
    assertThat(
            lenient(loader(twice + ones + "no,1\n" + ones + "long,2\n"))
                .into(UPSERT)
                .run()
                .rejected())
        .isEqualTo(2);
    loader(Source.of(file("in.jsonl", "{\"id\":1,\"c1598\":7}\n{\"id\":2,\"v\":\"c\"}\n")))
        .into(UPSERT)
        .run();
    assertThat(db.rows("SELECT id, c1, c1598, v FROM t ORDER BY id"))
        .containsExactly("1|1|7|b", "2|∅|∅|c");
  }
}
