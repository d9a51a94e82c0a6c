package dev.sluice;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.internal.report.Reports;
import dev.sluice.options.Commit;
import dev.sluice.options.Defer;
import dev.sluice.options.Method;
import dev.sluice.options.Mode;
import dev.sluice.options.OptionException;
import dev.sluice.report.LoadReport;
import dev.sluice.report.Preview;
import dev.sluice.report.Progress;
import dev.sluice.report.ResultTable;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each plan is chosen when it should be, and keeps its promise. */
class PlanTest extends LoadFixture {
  private static final String NUMBERS = "n\n" + lines(1, 3000, Integer::toString);

  @Test
  void aSmallInputTakesOneConnectionAndNoLedger() {
    db.execute("CREATE TABLE t (n int)");
    assertThat(reason(loader(NUMBERS).run())).contains("one connection", "small");
    assertThat(db.value("SELECT to_regnamespace('sluice_state') IS NULL")).isEqualTo("t");
  }

  @Test
  void aLargeAppendIsParallelAndLeavesTheLedgerEmpty() {
    db.execute("CREATE TABLE t (n int, s text)");
    LoadReport report =
        loader("n,s\n" + lines(1, 300_000, n -> n + ",some text to make it large"))
            .workers(3)
            .run();
    assertThat(reason(report)).startsWith("3 connections");
    assertThat(
            db.rows(
                "SELECT count(DISTINCT n), count(*), (SELECT count(*) FROM sluice_state.ledger) FROM t"))
        .containsExactly("300000|300000|0");
    assertThat(db.value("SELECT reltuples > 250000 FROM pg_class WHERE oid = 't'::regclass"))
        .isEqualTo("t");
  }

  @Test
  void aLoadOfSeveralCopiesNamesItsBadRowAndLeavesNothing() {
    db.execute("CREATE TABLE t (n int CHECK (n <> 1200000))");
    Loader loader = loader("n\n" + lines(1, 1_500_000, Integer::toString)).workers(2);
    assertThat(failure(loader)).hasMessageContaining("line 1,200,001");
    assertThat(rows()).isEmpty();
  }

  @Test
  void aLoadEndsOnlyItsFirstCopyEarly() {
    db.execute("CREATE TABLE t (n int)");
    loader("n\n" + lines(1, 1_500_000, Integer::toString)).workers(1).run();
    assertThat(db.rows("SELECT count(*), count(DISTINCT cmin::text) FROM t"))
        .containsExactly("1500000|2");
  }

  @ParameterizedTest
  @EnumSource(Method.class)
  void serialValuesFollowTheFile(Method method) {
    db.execute("CREATE TABLE t (id int GENERATED ALWAYS AS IDENTITY, n int)");
    assertThat(reason(parallel(loader(NUMBERS)).method(method).run()))
        .contains(method == Method.COPY ? "ids drawn" : "one connection (serial");
    assertThat(db.value("SELECT count(*) FROM t WHERE id = n")).isEqualTo("3000");
  }

  @ParameterizedTest
  @EnumSource(Method.class)
  void rowsMayReferToLaterRows(Method method) {
    db.execute("CREATE TABLE t (id int PRIMARY KEY, boss int REFERENCES t)");
    // The odd spelling would otherwise start a second statement.
    parallel(
            loader(
                text("id,boss\n" + lines(1, 500, n -> n + ",501") + "0000000000000000000000501,1\n")
                    .strict()))
        .method(method)
        .run();
    loader(stream("id,boss\n" + lines(1001, 20_000, n -> n + ",20000")))
        .batchSize(100)
        .method(method)
        .run();
    assertThat(rows()).hasSize(19_501);
  }

  @Test
  void aStatementTriggerFiresOnceAndSuppressedRowsAreCounted() {
    db.execute(
        """
        CREATE TABLE t (n int); CREATE TABLE fired (n int);
        CREATE FUNCTION log() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN INSERT INTO fired VALUES (1); RETURN NULL; END';
        CREATE FUNCTION odd() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN CASE WHEN NEW.n % 2 = 1 THEN NEW END; END';
        CREATE TRIGGER log AFTER INSERT ON t EXECUTE FUNCTION log();
        CREATE TRIGGER odd BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION odd()
        """);
    assertThat(parallel(loader(NUMBERS)).run().counts())
        .isEqualTo(new Reports.Counts(1500, 0, 0, 0, 1500, 0, 0));
    assertThat(parallel(loader(NUMBERS)).into(T.where("n <= 10")).run().counts())
        .isEqualTo(new Reports.Counts(5, 0, 2990, 0, 5, 0, 0));
    assertThat(db.rows("TABLE fired")).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"WARNING", "INFO"})
  void aTalkativeTriggerDoesNotHangTheLoad(String level) {
    db.execute(
        "CREATE TABLE t (n int); ALTER DATABASE "
            + db.name()
            + " SET log_min_messages = error;"
            + "CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN RAISE "
            + level
            + " '%', repeat('x', 300); RETURN NEW; END$$;"
            + "CREATE TRIGGER g BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION f()");
    assertThat(loader("n\n" + lines(1, 60_000, n -> "0".repeat(200) + n)).run().loaded())
        .isEqualTo(60_000);
  }

  @Test
  void insertIsChosenWhereCopyCannotWork() {
    db.execute("CREATE TABLE base (n int, s text DEFAULT 'unset'); CREATE VIEW t AS TABLE base");
    assertThat(
            reason(loader(Source.of(file("in.jsonl", "{\"n\":1}\n{\"n\":2,\"s\":\"b\"}"))).run()))
        .contains("INSERT", "view");
    db.execute(
        "ALTER TABLE base ENABLE ROW LEVEL SECURITY; CREATE POLICY small ON base WITH CHECK (n < 10)");
    DataSource role = role("GRANT INSERT ON base TO %1$s");
    assertThat(reason(loader(role, text("n\n3\n")).into(Table.named("base")).run()))
        .contains("row-level security");
    assertThat(failure(loader(role, text("n\n11\n")).into(Table.named("base"))))
        .hasMessageContaining("row-level security");
    assertThat(rows()).containsExactly("1|unset", "2|b", "3|unset");
  }

  @Test
  void aRoleWithoutTheLedgerTakesOneConnectionAndSaysWhy() {
    db.execute("CREATE TABLE t (n int PRIMARY KEY, secret text)");
    DataSource role = role("GRANT INSERT (n) ON t TO %1$s");
    assertThat(reason(parallel(loader(role, text(NUMBERS))).run()))
        .contains("one connection", "ledger");
    assertThat(failure(loader(role, text(NUMBERS)).commit(Commit.BATCH)))
        .hasMessageContaining("sluice_state.ledger");
    assertThat(lenient(loader(role, text("n\n1\n3001\n"))).run().counts())
        .isEqualTo(new Reports.Counts(1, 1, 0, 0, 0, 0, 0));
  }

  @Test
  void aPublicationOfAllTablesGetsNoLedger() {
    db.execute("CREATE TABLE t (n int); CREATE PUBLICATION everything FOR ALL TABLES");
    assertThat(reason(parallel(loader(NUMBERS)).run())).contains("one connection", "publication");
    assertThat(db.value("SELECT to_regnamespace('sluice_state') IS NULL")).isEqualTo("t");
  }

  @Test
  void withAStalledWriterTheReaderStopsAfterExactlyTheBatchesAllowed() throws Exception {
    db.execute("CREATE TABLE t (n text CHECK (pg_advisory_xact_lock_shared(1) IS NOT NULL))");
    int batchBytes = 100_000;
    Source source = text(lines(1, 200_000, n -> "123456789")).header(false);
    var progress = new LinkedBlockingQueue<Progress>();
    CompletableFuture<LoadReport> load;
    try (Connection blocker = holding("SELECT pg_advisory_xact_lock(1)")) {
      load =
          inBackground(
              loader(source)
                      .method(Method.INSERT)
                      .batchBytes(batchBytes)
                      .queueLimit(3)
                      .workers(2)
                      .onProgress(progress::add)
                  ::run);
      awaitLockWaiter();
      while (progress.take().fraction().orElse(0) * 2_000_000 < 6 * batchBytes - 1) {
        assertThat(load).isNotDone();
      }
      progress.clear();
      Progress later = progress.take();
      assertThat(later.queued()).isEqualTo(3);
      assertThat(Math.round(later.fraction().orElseThrow() * 2_000_000))
          .isEqualTo((3 + 2 + 1L) * batchBytes);
      blocker.rollback();
    }
    assertThat(load.get().loaded()).isEqualTo(200_000);
  }

  @Test
  void beforeIsPartOfTheLoadAndAfterFollowsIt() {
    List<ResultTable> results = new ArrayList<>();
    Table table =
        T.before("CREATE TABLE t (n int); INSERT INTO t VALUES (0)")
            .after("VACUUM t; SELECT count(*), NULL AS none FROM t");
    failure(loader("n\nx\n").into(table));
    loader(NUMBERS).into(table).onResult(results::add).run();
    assertThat(results)
        .containsExactly(
            new Reports.ResultTable(
                List.of("count", "none"), List.of(List.of(Optional.of("3001"), Optional.empty()))));
    assertThat(failure(loader("n\n1\n").into(T.after("BEGIN; DELETE FROM t; SELECT 1/0; COMMIT"))))
        .hasMessageContainingAll("--after", "1 row is committed");
    assertThat(rows()).hasSize(3002);
  }

  @Test
  void aDryRunShowsRowsAsStoredAndChangesNothing() {
    db.execute("CREATE TABLE t (id serial, price numeric(6,2), day date)");
    Preview preview = loader("Price;Day\n1,5;31.12.2023\n").into(T.mode(Mode.REPLACE)).dryRun();
    assertThat(preview.firstRows().rows())
        .containsExactly(List.of(Optional.of("1.50"), Optional.of("2023-12-31")));
    assertThat(db.rows("SELECT nextval('t_id_seq'), count(*) FROM t")).containsExactly("1|0");
  }

  @Test
  void refusesWhatDoesNotGoTogetherBeforeAnyWork() {
    Loader loader = loader("");
    Map<String, org.assertj.core.api.ThrowableAssert.ThrowingCallable> wrong =
        Map.of(
            "batchSize()",
            () -> loader.batchSize(0),
            "batchBytes()",
            () -> loader.batchBytes(1L << 40),
            "queueLimit()",
            () -> loader.queueLimit(0),
            "workers()",
            () -> loader.workers(-1),
            "commit(Commit.BATCH)",
            loader.into(T.mode(Mode.REPLACE)).commit(Commit.BATCH)::run,
            "Table.defer()",
            loader.into(T.mode(Mode.UPSERT).defer(Defer.ALL))::run,
            "Table.key()",
            loader.into(T.key("id"))::run,
            "Table.before()",
            loader.into(T.before("SELECT 1; COMMIT"))::run);
    wrong.forEach((setting, action) ->
        assertThatThrownBy(action)
            .isInstanceOf(OptionException.class)
            .hasMessageContaining(setting));
  }

  @Test
  void aNewPartitionedTableGetsStatisticsAtEveryLevel() {
    db.execute(
        "CREATE TABLE t (id int) PARTITION BY RANGE (id); CREATE TABLE part PARTITION OF t DEFAULT");

    loader("id\n" + lines(1, 2000, Integer::toString)).run();

    assertThat(db.rows("SELECT tablename FROM pg_stats WHERE schemaname = 'public'"))
        .containsExactlyInAnyOrder("t", "part");
  }
}
