package dev.sluice;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.internal.report.Reports;
import dev.sluice.options.Method;
import dev.sluice.options.Mode;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Replacing and merging. */
class ModesTest extends LoadFixture {
  private static final Table REPLACE = T.mode(Mode.REPLACE);
  private static final Table UPSERT = T.mode(Mode.UPSERT);

  @Test
  void replaceKeepsWhatHangsOnTheTableAndFailsWhole() {
    db.execute(
        "CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (9); CREATE VIEW v AS TABLE t; GRANT SELECT ON t TO PUBLIC");
    db.execute("CREATE TABLE heir () INHERITS (t); INSERT INTO heir VALUES (5)");
    failure(loader("id\n1\nx\n").into(REPLACE));
    assertThat(failure(loader("id\n").into(REPLACE))).hasMessageContaining("no rows");
    assertThat(failure(lenient(loader("id\nx\n")).into(REPLACE)))
        .hasMessageContaining("only bad rows");
    assertThat(rows()).containsExactly("5", "9");
    loader("id\n1\n").into(REPLACE).run();
    assertThat(
            db.rows("SELECT id, has_table_privilege('public', 't', 'SELECT') FROM v ORDER BY id"))
        .containsExactly("1|t", "5|t");
  }

  @Test
  void replaceNeverEmptiesAnotherTable() {
    db.execute(
        "CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (9); CREATE TABLE c (t int REFERENCES t ON DELETE CASCADE); INSERT INTO c VALUES (9)");
    assertThat(failure(loader("id\n1\n").into(REPLACE))).hasMessageContaining("c refers to it");
    assertThat(db.rows("SELECT * FROM t, c")).containsExactly("9|9");
    db.execute("UPDATE c SET t = NULL");
    loader("id\n1\n").into(REPLACE).run();
    assertThat(db.rows("SELECT * FROM t, c")).containsExactly("1|∅");
  }

  @Test
  void upsertCountsAndDoesNotRewriteUnchangedRows() {
    db.execute(
        "CREATE TABLE t (id int PRIMARY KEY, n numeric, j json, kept text NOT NULL DEFAULT 'new');"
            + " INSERT INTO t VALUES (1, 1.0, '{}', 'a'), (2, 1.0, '{}', 'b'); ALTER TABLE t ALTER kept DROP DEFAULT");
    String version = db.value("SELECT xmin FROM t WHERE id = 1");
    assertThat(loader("id,n,j\n1,5,{}\n2,1.00,{}\n01,1.0,{}\n").into(UPSERT).run().counts())
        .isEqualTo(new Reports.Counts(2, 0, 0, 0, 1, 1, 1));
    assertThat(db.rows("SELECT * FROM t ORDER BY id")).containsExactly("1|1.0|{}|a", "2|1.00|{}|b");
    assertThat(db.value("SELECT xmin FROM t WHERE id = 1")).isEqualTo(version);
    assertThat(failure(loader("id,n\n1,2\n3,3\n").into(UPSERT)))
        .hasMessageContainingAll("line 3", "kept");
  }

  @Test
  void keysCompareAsTheirIndexDoes() {
    db.execute(
        "CREATE TABLE t (a numeric(3,1), b int, v text, UNIQUE NULLS NOT DISTINCT (a, b)); INSERT INTO t VALUES (1, NULL, 'old')");
    loader("a,b,v\n1.04,,x\n1,,y\n2,,z\n").into(UPSERT.key("b", "a")).run();
    assertThat(rows()).containsExactly("1.0|∅|y", "2.0|∅|z");
    assertThat(failure(loader("a\n1\n").into(UPSERT))).hasMessageContaining("--key");
    assertThat(failure(loader("a\n1\n").into(UPSERT.key("a"))))
        .hasMessageContaining("no unique index");
    assertThat(failure(loader("a\n1\n").into(UPSERT.key("a", "b"))))
        .hasMessageContaining("lacks the key");
  }

  @Test
  void upsertsIntoPartitionsFromFilesWithDifferentColumns() {
    db.execute(
        "CREATE TABLE t (id int PRIMARY KEY, a text, b text) PARTITION BY HASH (id); INSERT INTO t SELECT WHERE false;"
            + "CREATE TABLE t0 PARTITION OF t FOR VALUES WITH (MODULUS 2, REMAINDER 0);"
            + "CREATE TABLE t1 PARTITION OF t FOR VALUES WITH (MODULUS 2, REMAINDER 1); INSERT INTO t VALUES (1, 'a', 'b'), (2, 'a', 'b')");
    loader(text("id,a\n1,x\n3,x\n").and(text("b,id\ny,2\n"))).into(UPSERT).run();
    assertThat(rows()).containsExactly("1|x|b", "2|a|y", "3|x|∅");
  }

  @Test
  void rowsWithOneKeyAndDifferentColumnsBuildOnEachOther() {
    db.execute("CREATE TABLE t (id int PRIMARY KEY, a text, b text)");
    loader(text("id,a\n1,x\n2,x\n").and(text("id,b\n1,y\n1,z\n"))).into(UPSERT).run();
    assertThat(rows()).containsExactly("1|x|z", "2|x|∅");
  }

  @Test
  void replacingAPartitionNeverCascades() {
    db.execute(
        "CREATE TABLE whole (id int PRIMARY KEY) PARTITION BY LIST (id); CREATE TABLE t PARTITION OF whole DEFAULT;"
            + " CREATE TABLE c (id int REFERENCES whole ON DELETE CASCADE); INSERT INTO t VALUES (9); INSERT INTO c VALUES (9)");
    assertThat(failure(loader("id\n1\n").into(REPLACE))).hasMessageContaining("c refers to it");
    assertThat(db.rows("TABLE c")).containsExactly("9");
  }

  @Test
  void anUpdateThatAPolicyHidesIsAnError() {
    db.execute(
        "CREATE TABLE t (id int PRIMARY KEY, v int); INSERT INTO t VALUES (1, 0), (2, 0); ALTER TABLE t ENABLE ROW LEVEL SECURITY;"
            + " CREATE POLICY reads ON t FOR SELECT USING (true); CREATE POLICY writes ON t FOR UPDATE USING (id = 1);"
            + " CREATE POLICY adds ON t FOR INSERT WITH CHECK (true)");
    DataSource role = role("GRANT ALL ON t TO %1$s");
    assertThat(failure(loader(role, text("id,v\n1,5\n2,5\n")).into(UPSERT)))
        .hasMessageContainingAll("line 3", "row-level security");
    assertThat(loader(role, text("id,v\n1,5\n2,0\n")).into(UPSERT).run().counts())
        .isEqualTo(new Reports.Counts(2, 0, 0, 0, 0, 1, 1));
  }

  @Test
  void aSmallUpsertDoesNotScanALargeTable() {
    db.execute(
        "CREATE TABLE t (id int PRIMARY KEY, v int); INSERT INTO t SELECT generate_series(1, 200000), 0; ANALYZE t");
    String scanned =
        "SELECT seq_tup_read + idx_tup_fetch FROM pg_stat_xact_user_tables WHERE relname = 't'";
    try (Connection connection = holding("SELECT");
        Statement statement = connection.createStatement()) {
      Loader.using(connection)
          .from(text("id,v\n" + lines(199_950, 200_050, n -> n + ",1")))
          .into(UPSERT)
          .run();
      try (ResultSet row = statement.executeQuery(scanned)) {
        row.next();
        assertThat(row.getLong(1)).isLessThan(1000);
      }
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
  }

  @Test
  void aConcurrentInsertOfTheSameKeyIsUpdated() throws Exception {
    db.execute("CREATE TABLE t (id int PRIMARY KEY, v text)");
    try (Connection other = holding("INSERT INTO t VALUES (1, 'theirs')")) {
      var load = inBackground(loader("id,v\n1,ours\n").into(UPSERT)::run);
      awaitLockWaiter();
      other.commit();
      assertThat(load.get().counts().updated()).isEqualTo(1);
    }
    assertThat(rows()).containsExactly("1|ours");
  }

  @ParameterizedTest
  @EnumSource(Method.class)
  void sequencesMoveUpAndNeverDown(Method method) {
    db.execute(
        "CREATE UNLOGGED TABLE t (id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, s serial, twice int GENERATED ALWAYS AS (s * 2) STORED)");
    db.execute("ALTER SEQUENCE t_s_seq RESTART 100");
    loader("id,s,twice\n1,5,0\n7,6,0\n").method(method).run();
    db.execute("INSERT INTO t DEFAULT VALUES");
    assertThat(rows()).containsExactly("1|5|10", "7|6|12", "8|100|200");
  }
}
