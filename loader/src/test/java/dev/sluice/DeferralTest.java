package dev.sluice;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.internal.report.Reports;
import dev.sluice.options.Defer;
import dev.sluice.options.Mode;
import dev.sluice.report.LoadReport;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Indexes and foreign keys that are dealt with after the rows. */
class DeferralTest extends LoadFixture {
  private static final String LARGE =
      "id,p,s\n" + lines(1, 80_000, n -> n + ",1," + "x".repeat(100) + n);
  private static final String STAGING =
      """
      EXISTS (SELECT FROM pg_locks JOIN pg_stat_activity USING (pid)
        WHERE datname = current_database() AND classid = 'pg_namespace'::regclass AND objid <> 'public'::regnamespace)
      """;
  private static final String SCHEMA =
      """
      SELECT concat_ws(' ', pg_get_indexdef(indexrelid), indisvalid, indisclustered, indisreplident, obj_description(indexrelid),
        (SELECT array_agg(attstattarget) FROM pg_attribute WHERE attrelid = indexrelid)) FROM pg_index WHERE indrelid = 't'::regclass
      UNION ALL SELECT concat_ws(' ', conname, pg_get_constraintdef(oid), convalidated, obj_description(oid)) FROM pg_constraint
      WHERE conrelid = 't'::regclass ORDER BY 1
      """;

  @BeforeEach
  void createTables() {
    db.execute(
        """
        CREATE TABLE p (id int PRIMARY KEY); INSERT INTO p VALUES (1), (2);
        CREATE TABLE t (id int, p int REFERENCES p ON DELETE CASCADE, s text, PRIMARY KEY (id) INCLUDE (p) WITH (fillfactor = 80));
        """);
  }

  private String indexes() {
    return db.value(
        "SELECT array_agg(indexrelid ORDER BY indexrelid) FROM pg_index WHERE indrelid = 't'::regclass");
  }

  @Test
  void indexesComeBackIdentical() {
    db.execute(
        """
        ALTER TABLE t ADD CONSTRAINT "u'q" UNIQUE NULLS NOT DISTINCT (s) DEFERRABLE INITIALLY DEFERRED;
        CREATE INDEX i ON t (lower(s) COLLATE "C" DESC) WITH (fillfactor = 70) WHERE id > 0; CREATE INDEX h ON t USING brin (id);
        COMMENT ON INDEX i IS 'it''s ? kept'; COMMENT ON CONSTRAINT t_pkey ON t IS 'also'; ALTER INDEX i ALTER 1 SET STATISTICS 500;
        ALTER TABLE t CLUSTER ON t_pkey, REPLICA IDENTITY USING INDEX t_pkey
        """);
    List<String> before = db.rows(SCHEMA);
    assertThat(reason(loader(LARGE).run()))
        .contains("4 indexes built and 1 foreign key checked after the rows");
    assertThat(db.rows(SCHEMA)).isEqualTo(before);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE TABLE c (t int REFERENCES t)",
        "CREATE VIEW v AS SELECT id, s FROM t GROUP BY id",
        "INSERT INTO t VALUES (0)"
      })
  void anIndexStaysIfSomethingNeedsItOrTheTableHasRows(String need) {
    db.execute(need);
    String before = indexes();
    assertThat(loader(LARGE).run().loaded()).isEqualTo(80_000);
    assertThat(indexes()).isEqualTo(before);
  }

  @Test
  void aTableInUseIsLoadedTheOrdinaryWay() throws SQLException {
    try (Connection reader = holding("SELECT FROM t")) {
      assertThat(loader(LARGE).run().plan().orElseThrow().defersIndexes()).isFalse();
      reader.rollback();
    }
  }

  @ParameterizedTest
  @CsvSource({"'0,3,orphan',false,t_p_fkey", "'7,1,twice',false,t_pkey", "'7,1,twice',true,t_pkey"})
  void aViolationFoundLateHasItsLine(String bad, boolean streamed, String constraint) {
    List<String> before = db.rows(SCHEMA);
    Supplier<Loader> loader = () -> loader(streamed ? stream(LARGE + bad) : text(LARGE + bad));
    assertThat(failure(loader.get())).hasMessageContainingAll("line 80,002", constraint);
    LoadReport report = lenient(loader.get()).run();
    assertThat(report.counts()).isEqualTo(new Reports.Counts(80_000, 1, 0, 0, 0, 0, 0));
    assertThat(report.plan().orElseThrow().defersIndexes()).isTrue();
    assertThat(db.rows(SCHEMA)).isEqualTo(before);
  }

  @Test
  void anOwnerDefersForeignKeysOnlyWhenAskedAndIsToldWhatThatLocks() {
    DataSource owner =
        role(
            "ALTER TABLE t OWNER TO %1$s; ALTER TABLE p OWNER TO %1$s; GRANT CREATE ON SCHEMA public TO %1$s");
    db.execute("COMMENT ON CONSTRAINT t_p_fkey ON t IS 'kept'");
    List<String> before = db.rows(SCHEMA);
    assertThat(reason(loader(owner, text(LARGE)).run())).contains("1 index built after");
    assertThat(reason(loader(owner, text("id,p\n0,2\n")).into(T.defer(Defer.ALL)).run()))
        .contains("1 foreign key checked");
    assertThat(failure(loader(owner, text("id,p\n-1,3\n")).into(T.defer(Defer.ALL))))
        .hasMessageContainingAll("line 2", "t_p_fkey");
    assertThat(notices).anyMatch(notice -> notice.matches("Deferring locks .*t.* and p .*"));
    assertThat(db.rows(SCHEMA)).isEqualTo(before);
  }

  @ParameterizedTest
  @EnumSource(
      value = Mode.class,
      names = {"APPEND", "UPSERT", "SKIP_EXISTING"})
  void aTableWithRowsKeepsItsIndexesAndStillHasItsKeysCheckedOnce(Mode mode) {
    db.execute(
        "ALTER TABLE t DROP CONSTRAINT t_p_fkey; INSERT INTO t VALUES (0, 99); ALTER TABLE t ADD FOREIGN KEY (p) REFERENCES p NOT VALID");
    Table table = T.mode(mode);
    assertThat(failure(loader(LARGE + "-1,3,orphan").into(table.before("SAVEPOINT mine"))))
        .hasMessageContainingAll("line 80,002", "t_p_fkey");
    assertThat(failure(loader(LARGE.replace("\n70000,1,", "\n70000,3,")).into(table)))
        .hasMessageContainingAll("line 70,001", "t_p_fkey");
    LoadReport report = loader(LARGE).into(table).workers(3).run();
    assertThat(reason(report))
        .contains(
            "1 foreign key checked after the rows",
            mode == Mode.APPEND ? "3 connections" : "staged");
    assertThat(rows()).hasSize(80_001);
  }

  @Test
  void aUsersTriggerIsNeverSilenced() {
    db.execute(
        "CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN NEW.s := 'seen'; RETURN NEW; END$$;"
            + " CREATE TRIGGER g BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION f()");
    loader("id,p\n1,1\n").into(T.defer(Defer.ALL)).run();
    assertThat(rows()).containsExactly("1|1|seen");
  }

  /** Runs the work once the condition holds: the load asks at the latest just before it commits. */
  private LoadReport loadMeeting(Loader loader, String condition, Runnable work) {
    var done = new AtomicBoolean();
    BooleanSupplier neverCancel =
        () -> {
          synchronized (done) {
            if (!done.get() && db.value("SELECT " + condition).equals("t")) {
              done.set(true);
              work.run();
            }
          }
          return false;
        };
    LoadReport report = asLarge(loader).workers(1).cancelWhen(neverCancel).run();
    assertThat(done).isTrue();
    return report;
  }

  private static String locked(String table, String mode) {
    return """
    EXISTS (SELECT FROM pg_locks JOIN pg_database d ON d.oid = database
      WHERE datname = current_database() AND relation = '%s'::regclass AND mode = '%s')
    """
        .formatted(table, mode);
  }

  @Test
  void aWriterOfTheReferencedTableIsNotBlockedAndCannotMakeAnOrphan() {
    db.execute("INSERT INTO t VALUES (0, 1)");
    LoadReport report =
        loadMeeting(
            loader("id,p,s\n1,2," + "x".repeat(2000)),
            "(SELECT xmax <> 0 FROM p WHERE id = 2)",
            () -> {
              db.execute("INSERT INTO p VALUES (3); UPDATE p SET id = id");
              assertThatThrownBy(
                      () -> db.execute("SET lock_timeout = 1; DELETE FROM p WHERE id = 2"))
                  .hasStackTraceContaining("lock timeout");
            });
    assertThat(reason(report)).contains("1 foreign key checked");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aReaderGetsInAndTheLoadStartsAgainUnseen(boolean staged) {
    db.execute("ALTER TABLE t ALTER id ADD GENERATED ALWAYS AS IDENTITY");
    String before = indexes();
    Loader loader =
        staged ? lenient(loader("p,s\n1,a\n2,b\n3,orphan\n")) : loader("p,s\n1,a\n2,b\n");
    // The second try of a load with an orphan is the staged one.
    String condition = locked("t", "AccessExclusiveLock") + (staged ? " AND " + STAGING : "");
    loadMeeting(loader, condition, () -> assertThat(rows()).isEmpty());
    assertThat(notices).anyMatch(notice -> notice.startsWith("Another session needs public.t"));
    // Trying the orphan takes a value, deferral or not.
    assertThat(db.rows("SELECT " + (staged ? "rank() OVER (ORDER BY id)" : "id") + ", p, s FROM t"))
        .containsExactly("1|1|a", "2|2|b");
    assertThat(indexes()).isEqualTo(before);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anApplicationThatLocksAParentAndAddsAChildMeetsNoDeadlock(boolean streamed)
      throws SQLException {
    try (Connection application =
            holding("SET deadlock_timeout = '100ms'; SELECT FROM p WHERE id = 1 FOR UPDATE");
        Statement statement = application.createStatement()) {
      var load = inBackground(() -> loader(streamed ? stream(LARGE) : text(LARGE)).run());
      awaitLockWaiter();
      statement.execute("INSERT INTO t VALUES (0, 1)");
      application.commit();
      assertThat(load.join().loaded()).isEqualTo(80_000);
    }
    assertThat(db.value("SELECT count(*) FROM t")).isEqualTo("80001");
  }

  @Test
  void anIndexThatWasAskedToBeDeferredAndCannotBeBuiltStays() {
    db.execute(
        """
        CREATE FUNCTION f(int) RETURNS int IMMUTABLE LANGUAGE plpgsql
          AS $$BEGIN RETURN $1 / (current_query() NOT LIKE '%CREATE INDEX%')::int; EXCEPTION WHEN division_by_zero THEN RAISE out_of_memory; END$$;
        CREATE INDEX ON t (f(id))
        """);
    String before = indexes();
    loader("id,p\n1,1\n").into(T.defer(Defer.INDEXES)).run();
    assertThat(rows()).containsExactly("1|1|∅");
    assertThat(indexes()).isEqualTo(before);
  }
}
