package dev.sluice;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.options.Mode;
import dev.sluice.report.Counts;
import java.sql.Connection;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Holds a merge that first leaves out the unchanged rows to the plain statements. */
class MostlyUnchangedTest extends LoadFixture {
  /** Enough for each of two connections to take the shortcut. */
  private static final int ROWS = 22_000;

  private static final String PLAIN =
      "CREATE TABLE t (k int PRIMARY KEY, v int); INSERT INTO t SELECT generate_series(1, %s), 0"
          .formatted(ROWS);
  private static final String SAME = "k,v\n" + lines(1, ROWS, n -> n + ",0");

  @BeforeEach
  void countComparisons() {
    db.execute(
        """
        CREATE TABLE comparisons (); GRANT INSERT ON comparisons TO PUBLIC;
        CREATE FUNCTION note() RETURNS event_trigger LANGUAGE plpgsql AS $$BEGIN
          INSERT INTO public.comparisons SELECT FROM pg_event_trigger_ddl_commands() WHERE object_identity LIKE '%sluice_changes';
        END$$;
        CREATE EVENT TRIGGER note ON ddl_command_end EXECUTE FUNCTION note()
        """);
  }

  private int comparisons() {
    return Integer.parseInt(db.value("SELECT count(*) FROM comparisons"));
  }

  private Counts load(String input, Mode mode, int workers) {
    return loader(input).into(T.mode(mode)).workers(workers).batchSize(2000).run().counts();
  }

  /** Each change but the NULLs is to a value that the type's own operator takes for the same. */
  @ParameterizedTest
  @CsvSource({"UPSERT, 1, k", "UPSERT, 2, k", "SYNC, 1, k", "SYNC, 2, k", "SYNC, 2, 'j, k'"})
  void findsEveryChange(Mode mode, int workers, String key) {
    db.execute(
        """
        CREATE COLLATION nocase (provider = icu, locale = 'und-u-ks-level2', deterministic = false);
        CREATE TABLE t (k bigint, j smallint DEFAULT -300, n numeric DEFAULT 1.0, p numeric(4,2) DEFAULT 1,
          f float8 DEFAULT 0, s text COLLATE nocase DEFAULT 'a', i interval DEFAULT '1 day', d date, PRIMARY KEY (%s));
        INSERT INTO t (k) SELECT generate_series(-11000, 11000);
        UPDATE t SET d = '2024-01-01' WHERE k %% 100 = 0;
        CREATE TABLE input AS SELECT * FROM t WHERE k %% 100 <> 7;
        UPDATE input SET n = 1.00 WHERE k %% 100 = 1; UPDATE input SET f = '-0' WHERE k %% 100 = 2;
        UPDATE input SET s = 'A' WHERE k %% 100 = 3; UPDATE input SET i = '24 hours' WHERE k %% 100 = 4;
        UPDATE input SET d = '2024-01-01' WHERE k %% 100 = 5; UPDATE input SET d = NULL WHERE k %% 200 = 0;
        UPDATE input SET p = NULL WHERE k %% 100 = 6; UPDATE input SET k = k * 100000 WHERE k %% 100 = 8
        """
            .formatted(key));
    String changed =
        db.value("SELECT count(*) FROM t JOIN input USING (k) WHERE t::text <> input::text");
    db.execute(
        "CREATE TABLE expected AS TABLE input"
            + (mode == Mode.SYNC ? "" : " UNION ALL SELECT * FROM t WHERE k % 100 IN (7, 8)"));
    String input = db.value("SELECT string_agg(btrim(input::text, '()'), E'\\n') FROM input");

    Counts counts = load("k,j,n,p,f,s,i,d\n" + input + "\n", mode, workers);

    assertThat(db.rows("SELECT t::text FROM t ORDER BY k"))
        .isEqualTo(db.rows("SELECT expected::text FROM expected ORDER BY k"));
    assertThat(List.of(counts.updated(), counts.inserted(), counts.deleted()))
        .containsExactly(Long.valueOf(changed), 110L, mode == Mode.SYNC ? 220L : 0L);
    assertThat(comparisons()).isEqualTo(workers);
  }

  @ParameterizedTest
  @EnumSource(names = {"UPSERT", "SYNC"})
  void theLastOfARepeatedKeyWinsThoughItChangesNothing(Mode mode) {
    db.execute(PLAIN + "; ALTER TABLE t ADD n serial");

    Counts counts = load("k,v\n7,1\n8,0\n" + SAME.substring(4) + "9,1\n", mode, 2);

    assertThat(db.rows("SELECT k FROM t WHERE v <> 0")).containsExactly("9");
    assertThat(List.of(counts.updated(), counts.skipped())).containsExactly(1L, 3L);
  }

  @ParameterizedTest
  @CsvSource({"UPSERT, DELETE FROM t", "UPSERT, UPDATE t SET v = 1", "SYNC, DELETE FROM t"})
  void waitsForASessionThatIsAtWorkOnAnUnchangedRow(Mode mode, String work) throws Exception {
    db.execute(PLAIN);
    try (Connection other = holding(work + " WHERE k = 7")) {
      var load = inBackground(() -> load(SAME, mode, 1));
      awaitLockWaiter();
      other.commit();
      assertThat(load.get().unchanged()).isEqualTo(ROWS - 1);
    }
    assertThat(db.rows("SELECT v, count(*) FROM t GROUP BY v")).containsExactly("0|" + ROWS);
    assertThat(comparisons()).isEqualTo(1);
  }

  @Test
  void aSyncUndoesWhatADeleteTriggerDoesToTheRowsThatStay() {
    db.execute(
        PLAIN
            + """
            ; INSERT INTO t VALUES (0, 0);
            CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN UPDATE t SET v = 1 WHERE k = 7; RETURN OLD; END';
            CREATE TRIGGER g AFTER DELETE ON t FOR EACH ROW EXECUTE FUNCTION f()
            """);

    assertThat(load(SAME, Mode.SYNC, 1).deleted()).isEqualTo(1);
    assertThat(db.rows("SELECT v, count(*) FROM t GROUP BY v")).containsExactly("0|" + ROWS);
  }

  @Test
  void aSyncKeepsTheRowOfARecordThatIsSetAside() {
    db.execute(
        PLAIN
            + "; ALTER TABLE t ADD CHECK (v >= 0); INSERT INTO t VALUES (0, 0), (-1, 0), (-2, 0)");

    Counts counts =
        lenient(loader(SAME + "-1,x\n-2,-5\n-3,1\n")).into(T.mode(Mode.SYNC)).run().counts();

    assertThat(db.rows("SELECT * FROM t WHERE k < 1 ORDER BY k"))
        .containsExactly("-3|1", "-2|0", "-1|0");
    assertThat(List.of(counts.rejected(), counts.unchanged())).containsExactly(2L, (long) ROWS);
    assertThat(comparisons()).isEqualTo(1);
  }

  @Test
  void goesWithoutWhereMostRowsChangeOrTheRoleCannotSeeWhoIsAtWork() {
    db.execute(PLAIN);
    assertThat(load(SAME.replace(",0", ",1"), Mode.UPSERT, 1).updated()).isEqualTo(ROWS);

    var role = role("GRANT INSERT, SELECT (k, v), UPDATE (v) ON t TO %1$s");
    Loader again = loader(role, text(SAME.replace(",0", ",1") + "0,0\n"));
    assertThat(again.into(T.mode(Mode.UPSERT)).run().counts().unchanged()).isEqualTo(ROWS);
    assertThat(comparisons()).isZero();
  }
}
