package dev.sluice;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.options.Mode;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import javax.sql.DataSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A replace removes every old row, and none that the role could not have seen. */
class ReplaceTest extends LoadFixture {
  private static final Table REPLACE = T.mode(Mode.REPLACE);
  private static final String REFERRER = "CREATE TABLE c (t int REFERENCES t);";
  private static final String REFILL =
      "CREATE TRIGGER keep AFTER TRUNCATE ON t1 EXECUTE FUNCTION refill()";

  @BeforeEach
  void createTable() {
    db.execute(
        """
        CREATE TABLE t (id int PRIMARY KEY) PARTITION BY LIST (id); CREATE TABLE t1 PARTITION OF t DEFAULT; INSERT INTO t VALUES (9);
        CREATE FUNCTION skip() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END';
        CREATE FUNCTION refill() RETURNS trigger SECURITY DEFINER LANGUAGE plpgsql AS 'BEGIN INSERT INTO t VALUES (9); RETURN NULL; END'
        """);
  }

  @Test
  void rowsThatRowSecurityHidesStayAndTheAdviceWorks() {
    DataSource tenant =
        role(
            """
            INSERT INTO t VALUES (2); ALTER TABLE t ENABLE ROW LEVEL SECURITY; CREATE POLICY own ON t USING (id < 9);
            GRANT ALL ON t TO %1$s
            """);
    assertThat(failure(loader(tenant, text("id\n1\n")).into(REPLACE)))
        .hasMessageContainingAll("row security", "--before");
    assertThat(rows()).containsExactly("2", "9");
    loader(tenant, text("id\n1\n")).into(T.before("DELETE FROM t")).run();
    assertThat(rows()).containsExactly("1", "9");
  }

  @ParameterizedTest
  @CsvSource({
    REFERRER
        + "CREATE TRIGGER keep BEFORE DELETE ON t FOR EACH ROW EXECUTE FUNCTION skip(),trigger",
    REFERRER + "CREATE RULE keep AS ON DELETE TO t DO INSTEAD NOTHING,rule",
    REFILL + ",trigger"
  })
  void whatKeepsOldRowsIsNamed(String sql, String kind) {
    db.execute(sql);
    assertThat(failure(loader("id\n1\n").into(REPLACE)))
        .hasMessageContaining("the " + kind + " keep keeps rows");
    assertThat(rows()).containsExactly("9");
  }

  @Test
  void aRoleThatCannotReadTheTableIsStoppedOnlyByATriggerThatKeepsRows() {
    DataSource writer = role("GRANT INSERT, TRUNCATE ON t TO %1$s");
    db.execute("CREATE TRIGGER harmless AFTER TRUNCATE ON t EXECUTE FUNCTION skip()");
    loader(writer, text("id\n1\n")).into(REPLACE).run();
    db.execute(REFILL);
    assertThat(failure(loader(writer, text("id\n2\n")).into(REPLACE)))
        .hasMessageContaining("the trigger keep may keep rows");
    assertThat(rows()).containsExactly("1");
  }

  @ParameterizedTest
  @CsvSource({"SELECT,0", REFERRER + ",9"})
  void anOlderSnapshotSeesWhatTheManualSays(String sql, int sum) throws SQLException {
    db.execute(sql);
    try (Connection older = holding("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; SELECT");
        Statement statement = older.createStatement()) {
      loader("id\n1\n").into(REPLACE).run();
      ResultSet row = statement.executeQuery("SELECT coalesce(sum(id), 0) FROM t");
      row.next();
      assertThat(row.getInt(1)).isEqualTo(sum);
    }
  }
}
