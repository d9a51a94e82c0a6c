package dev.sluice;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.sluice.options.Commit;
import dev.sluice.options.Defer;
import dev.sluice.options.Mode;
import dev.sluice.report.CommitStatus;
import dev.sluice.report.FailureKind;
import dev.sluice.report.LoadException;
import dev.sluice.report.LoadReport;
import dev.sluice.report.Reject;
import dev.sluice.report.ResultTable;
import dev.sluice.testing.FaultProxy;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Proxy;
import java.nio.channels.Channels;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a load commits, what it says of that, and what it leaves behind. */
class CommitTest extends LoadFixture {
  private static final String IDS = "id\n" + lines(1, 3000, id -> Integer.toString(1009 * id));
  private static final String COMPLETE = "3000|3000";

  private FaultProxy proxy;

  @BeforeEach
  void createTable() throws IOException {
    db.execute("CREATE TABLE t (id int)");
    proxy = new FaultProxy(db);
  }

  @AfterEach
  void closeProxy() throws Exception {
    proxy.close();
  }

  private String total() {
    return db.rows("SELECT count(*), count(DISTINCT id) FROM t").get(0);
  }

  /** Returns connections on which the action runs once, just before the lead of several commits. */
  private DataSource beforeTheDecision(Runnable action) {
    var done = new AtomicBoolean();
    String parked =
        "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'advisory'";
    return (DataSource)
        intercept(
            db.dataSourceVia(proxy.port()),
            DataSource.class,
            sql -> {
              if (sql.equals("COMMIT") && !db.value(parked).equals("0") && !done.getAndSet(true)) {
                action.run();
              }
            });
  }

  private static Object intercept(Object real, Class<?> type, Consumer<String> beforeSql) {
    return Proxy.newProxyInstance(
        CommitTest.class.getClassLoader(),
        new Class<?>[] {type},
        (proxy, method, arguments) -> {
          if (method.getName().equals("execute") && arguments != null) {
            beforeSql.accept((String) arguments[0]);
          }
          try {
            Object result = method.invoke(real, arguments);
            Class<?> returned = method.getReturnType();
            return returned == Connection.class || returned == Statement.class
                ? intercept(result, returned, beforeSql)
                : result;
          } catch (java.lang.reflect.InvocationTargetException e) {
            throw e.getCause();
          }
        });
  }

  private void endAFollower() {
    db.execute(
        "SELECT pg_terminate_backend(min(pid), 10000) FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'advisory'");
  }

  private Loader onSeveral(DataSource source, Mode mode, String text) {
    if (mode.usesKey()) {
      db.execute("ALTER TABLE t ADD PRIMARY KEY (id)");
    } else {
      proxy.holdCopiesUntil(3);
    }
    return parallel(loader(source, Source.of(file("in.csv", text))))
        .into(T.mode(mode).defer(Defer.NONE));
  }

  @ParameterizedTest
  @EnumSource(
      value = Mode.class,
      names = {"APPEND", "UPSERT", "SKIP_EXISTING"})
  void aFollowerThatAnAdministratorEndsIsMadeGood(Mode mode) {
    LoadReport report = onSeveral(beforeTheDecision(this::endAFollower), mode, IDS).run();

    assertThat(notices).anyMatch(notice -> notice.startsWith("Trying again"));
    assertThat(report.read()).isEqualTo(3000);
    assertThat(total()).isEqualTo(COMPLETE);
  }

  @Test
  void aPartIsOwnedUpToAndNoRejectIsLost() {
    var cancelled = new AtomicBoolean();
    List<Reject> rejects = new CopyOnWriteArrayList<>();
    Loader loader =
        onSeveral(
                beforeTheDecision(this::endAFollower), Mode.APPEND, IDS.replace("0\n", "0\nbad\n"))
            .maxErrors(Loader.UNLIMITED)
            .onReject(rejects::add);

    LoadException failure =
        failure(
            loader
                .onNotice(notice -> cancelled.set(notice.startsWith("Trying")))
                .cancelWhen(cancelled::get));

    assertThat(failure.commitStatus()).isEqualTo(CommitStatus.PART);
    assertThat(failure.rerunResumes()).isTrue();
    assertThat(rows()).hasSize((int) failure.report().loaded());
    loader.run();
    assertThat(total()).isEqualTo(COMPLETE);
    assertThat(rejects.stream().map(Reject::line).distinct()).hasSize(300);
  }

  @Test
  void theListenerHearsOfNoRejectIfTheCommitFails() {
    List<Reject> rejects = new ArrayList<>();
    DataSource failing =
        (DataSource)
            intercept(
                db.dataSource(),
                DataSource.class,
                sql -> {
                  if (sql.equals("COMMIT")) {
                    db.execute(
                        "SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity WHERE datname = current_database() AND backend_xid IS NOT NULL");
                  }
                });

    LoadException failure =
        failure(loader(failing, text("id\n1\nbad\n")).maxErrors(1).onReject(rejects::add));

    assertThat(failure.commitStatus()).isEqualTo(CommitStatus.NOTHING);
    assertThat(rejects).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"progress", "notice", "reject"})
  void aListenerThatNeverReturnsCannotStopCancellation(String kind) {
    var stuck = new AtomicBoolean();
    var never = new CompletableFuture<Void>();
    Consumer<Object> listener =
        item -> {
          stuck.set(true);
          never.join();
        };
    Loader loader =
        loader(text("id\nbad\n" + lines(1, 3000, Integer::toString)))
            .commit(Commit.BATCH)
            .rejects(folder.resolve("bad.csv"))
            .maxErrors(1)
            .maxRowsPerSecond(100)
            .cancelWhen(stuck::get);
    try {
      Loader listened =
          switch (kind) {
            case "progress" -> loader.onProgress(listener::accept);
            case "notice" -> loader.onNotice(listener::accept);
            default -> loader.onReject(listener::accept);
          };
      assertThat(failure(listened).kind()).isEqualTo(FailureKind.CANCELLED);
    } finally {
      never.complete(null);
    }
  }

  @ParameterizedTest
  @CsvSource({"END,1", "END,3", "BATCH,3"})
  void theRerunAfterAFailedAfterLoadsNothingAgain(Commit commit, int workers) {
    Loader loader =
        loader(IDS)
            .workers(workers)
            .batchSize(500)
            .commit(commit)
            .into(T.after("INSERT INTO done SELECT count(*) FROM t"));

    LoadException failure = failure(loader);
    db.execute("CREATE TABLE done (n int)");
    loader.run();

    assertThat(List.of(failure.commitStatus(), failure.rerunResumes()))
        .containsExactly(CommitStatus.ALL, true);
    assertThat(db.rows("TABLE done")).containsExactly("3000");
    assertThat(db.rows("TABLE sluice_state.ledger")).isEmpty();
  }

  @Test
  void aStreamWhoseAfterFailsSaysThatARerunWouldDoubleIt() {
    assertThat(failure(loader(stream("id\n1\n")).into(T.after("SELECT 1/0"))).rerunResumes())
        .isFalse();
  }

  @Test
  void afterMayCallAProcedureThatCommits() throws SQLException {
    db.execute(
        "CREATE PROCEDURE tidy() LANGUAGE plpgsql AS 'BEGIN INSERT INTO t VALUES (0); COMMIT; END'");
    try (Connection connection = db.dataSource().getConnection()) {
      Loader.using(connection).from(text("id\n1\n")).into(T.after("CALL tidy(); VACUUM t")).run();
      assertThat(connection.getAutoCommit()).isTrue();
    }

    assertThat(rows()).containsExactly("0", "1");
  }

  @Test
  void aStreamThatWasStoredStillTakesOneConnection() {
    db.execute("ALTER TABLE t ADD day date");
    Source ambiguous =
        stream(
            "id,day\n"
                + lines(1, 20_000, id -> id + (id < 19_000 ? ",04/03/2024" : ",24/03/2024")));

    assertThat(parallel(loader(ambiguous)).run().plan().orElseThrow().connections()).isEqualTo(1);
  }

  @Test
  void aStageIsPublishedOnce() {
    try (var load = StagedLoad.open(db.dataSource(), T, List.of("id"))) {
      db.execute("INSERT INTO " + load.stageTable() + " VALUES (1, 1, 1)");
      assertThatThrownBy(() -> load.publish(Map.of(1L, 2L)))
          .hasMessageContaining("holds 1 of the 2");
      load.publish(Map.of(1L, 1L));
      assertThatThrownBy(() -> load.publish(Map.of(1L, 1L)))
          .hasMessageContaining("already published");
    }
    assertThat(rows()).containsExactly("1");
  }

  @ParameterizedTest
  @EnumSource(Commit.class)
  void theLedgerDoesNotGrowWithTheBatches(Commit commit) {
    Loader loader =
        loader(IDS)
            .workers(3)
            .batchSize(commit == Commit.END ? 1 : 20)
            .commit(commit)
            .loadId("many");
    List<ResultTable> sizes = new ArrayList<>();

    loader
        .into(
            T.after(
                "SELECT max(cardinality(spans)) <= 6 * 1024 AND count(*) < 9 FROM sluice_state.ledger"))
        .onResult(sizes::add)
        .run();

    assertThat(sizes.get(0).rows()).containsExactly(List.of(Optional.of("t")));
    assertThat(db.rows("SELECT kind, cardinality(spans) FROM sluice_state.ledger"))
        .containsExactly("finished|6");
    assertThat(loader.run().counts().skipped())
        .as("the joined checksum still fits")
        .isEqualTo(3000);
  }

  @Test
  void aQuietStreamHoldsNoTransactionAndLeavesNoLock() throws Exception {
    var pipe = java.nio.channels.Pipe.open();
    try (var pool = new HikariDataSource()) {
      pool.setDataSource(db.dataSource());
      Loader loader =
          loader(pool, Source.of(Channels.newInputStream(pipe.source()), "tail"))
              .commit(Commit.BATCH)
              .flushInterval(Duration.ofMillis(10));
      CompletableFuture<LoadReport> load = inBackground(loader::run);
      try (OutputStream out = Channels.newOutputStream(pipe.sink())) {
        out.write("id\n1\n".getBytes(UTF_8));
        awaitTrue("count(*) = 1 FROM t");
        awaitTrue(
            "count(xact_start) = 1 FROM pg_stat_activity WHERE datname = current_database() AND backend_type = 'client backend'");
        db.execute("CREATE INDEX CONCURRENTLY ON t (id)");
        out.write("2\n".getBytes(UTF_8));
      }
      assertThat(load.get().loaded()).isEqualTo(2);
      assertThat(
              db.rows(
                  "SELECT pid FROM pg_locks JOIN pg_database d ON d.oid = database WHERE locktype = 'advisory' AND datname = current_database()"))
          .isEmpty();
    }
  }

  @Test
  void theServersTimeoutsAreLiftedAndTheCommitIsDurable() {
    db.execute(
        "ALTER TABLE t ADD timeouts text DEFAULT concat(current_setting('statement_timeout'), coalesce(current_setting('transaction_timeout', true), '0')),"
            + " ADD durable text DEFAULT current_setting('synchronous_commit')");
    for (String setting :
        db.rows(
            "SELECT name FROM pg_settings WHERE name IN ('statement_timeout', 'transaction_timeout')")) {
      db.execute("ALTER DATABASE " + db.name() + " SET " + setting + " = '1min'");
    }
    db.execute("ALTER DATABASE " + db.name() + " SET synchronous_commit = off");

    parallel(loader(IDS)).run();

    assertThat(db.rows("SELECT DISTINCT timeouts, durable FROM t")).containsExactly("00|local");
  }

  @Test
  void theDatabasesOwnerCanReadTheLedgerWhoeverMadeIt() {
    DataSource owner =
        role("ALTER DATABASE " + db.name() + " OWNER TO %1$s; GRANT ALL ON t TO %1$s");

    loader("id\n1\n").loadId("first").run();
    loader(owner, text("id\n2\n")).loadId("second").run();
    db.execute(
        "REVOKE ALL ON SCHEMA sluice_state FROM pg_database_owner; REVOKE ALL ON ALL TABLES IN SCHEMA sluice_state FROM pg_database_owner");
    loader("id\n3\n").run();
    loader(owner, text("id\n4\n")).loadId("third").run();

    assertThat(notices)
        .anyMatch(notice -> notice.startsWith("Created the schema sluice_state"))
        .anyMatch(notice -> notice.contains("pg_dump"));
    assertThat(rows()).hasSize(4);
  }

  @Test
  void manyPartitionsTakeFewerConnections() {
    long slots =
        Long.parseLong(
            db.value(
                "SELECT current_setting('max_locks_per_transaction')::int * current_setting('max_connections')::int"));
    db.execute(
        "DROP TABLE t; CREATE TABLE t (id int) PARTITION BY HASH (id);"
            + lines(
                0,
                99,
                part ->
                    "CREATE TABLE t"
                        + part
                        + " PARTITION OF t FOR VALUES WITH (MODULUS 100, REMAINDER "
                        + part
                        + ");"));

    assertThat(loader(IDS).workers(256).batchSize(50).dryRun().plan().connections())
        .isEqualTo(Math.min(slots / 2 / 101, 256));
  }

  @Test
  void theRerunAfterAFailedAfterKeepsTheRejects() throws IOException {
    Loader loader = lenient(loader("id\n1\nbad\n")).into(T.after("TABLE done"));

    failure(loader);
    db.execute("CREATE TABLE done ()");

    assertThat(loader.run().rejected()).isEqualTo(1);
    assertThat(read("bad.csv")).isEqualTo("id\nbad\n");
  }

  @Test
  void aFailedReplaceLeavesAnUnfinishedAppendResumable() {
    Function<String, Loader> loader = text -> parallel(loader(Source.of(file("in.csv", text))));

    failure(loader.apply(IDS + "bad\n").commit(Commit.BATCH));
    failure(loader.apply(IDS + "bad\n").into(T.mode(Mode.REPLACE)));
    loader.apply(IDS).commit(Commit.BATCH).run();

    assertThat(total()).isEqualTo(COMPLETE);
  }

  @Test
  void aRunThatEndsLateKeepsWhatANewerOneRecorded() {
    Function<String, Loader> loader = text -> loader(text).loadId("feed");

    loader
        .apply("id\n1\n")
        .into(T.after("SELECT 1"))
        .onResult(_ -> loader.apply("id\n1\n2\n").run())
        .run();
    loader.apply("id\n1\n2\n").run();

    assertThat(rows()).containsExactly("1", "2");
  }
}
