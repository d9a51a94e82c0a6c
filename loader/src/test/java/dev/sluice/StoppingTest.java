package dev.sluice;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.internal.report.Reports;
import dev.sluice.options.Commit;
import dev.sluice.options.Mode;
import dev.sluice.testing.FaultProxy;
import dev.sluice.testing.PgBouncer;
import java.io.IOException;
import java.nio.channels.Channels;
import java.sql.Connection;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.sql.DataSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** No fault hangs a load, and a stopped load says what is committed. */
class StoppingTest extends LoadFixture {
  private static final String NUMBERS = "id\n" + lines(1, 3000, Integer::toString);
  private static final String NO_WAITERS =
      "NOT EXISTS (SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock')";

  @BeforeEach
  void createTable() {
    db.execute(
        "CREATE TABLE t (id int CHECK (id < 2000 OR pg_advisory_xact_lock_shared(1) IS NOT NULL))");
  }

  @ParameterizedTest
  @CsvSource({"END,0,Nothing was loaded", "BATCH,1950,rows are committed"})
  void cancellingStopsTheServersWork(Commit commit, long committed, String says) throws Exception {
    var cancelled = new AtomicBoolean();
    try (Connection blocker = holding("SELECT pg_advisory_xact_lock(1)")) {
      var load =
          inBackground(
              () -> failure(parallel(loader(NUMBERS)).commit(commit).cancelWhen(cancelled::get)));
      awaitLockWaiter();
      awaitTrue("count(*) = " + committed + " FROM t");
      cancelled.set(true);
      assertThat(load.get()).hasMessageContainingAll("cancelled", says);
      assertThat(load.get().report().loaded()).isEqualTo(committed);
      awaitTrue(NO_WAITERS);
      blocker.rollback();
    }
    assertThat(rows()).hasSize((int) committed);
  }

  @Test
  void anInterruptCancelsALoadThatWaitsForItsInput() throws Exception {
    var pipe = java.nio.channels.Pipe.open();
    var outcome = new CompletableFuture<String>();
    Loader loader = loader(Source.of(Channels.newInputStream(pipe.source()), "silent"));
    var caller =
        new Thread(() -> outcome.complete(failure(loader).getMessage() + Thread.interrupted()));
    caller.start();
    awaitTrue("EXISTS (SELECT FROM pg_locks WHERE relation = 't'::regclass)");
    caller.interrupt();
    assertThat(outcome.get()).contains("cancelled").endsWith("true");
    pipe.sink().close();
  }

  @ParameterizedTest
  @EnumSource(
      value = Mode.class,
      names = {"APPEND", "REPLACE"})
  void saysWhoseLockItWaitedFor(Mode mode) throws Exception {
    try (Connection blocker = holding("SET application_name = 'nightly report'; LOCK TABLE t")) {
      assertThat(failure(loader(NUMBERS).into(T.mode(mode)).lockTimeout(Duration.ofSeconds(3))))
          .hasMessageContainingAll("nightly report", "--lock-timeout");
      blocker.rollback();
    }
  }

  @Test
  void waitsForAServerThatIsSlowButWorking() {
    db.execute("ALTER TABLE t ADD CHECK (pg_sleep(2.5) IS NOT NULL)");
    assertThat(loader("id\n1\n").silenceTimeout(Duration.ofMillis(1500)).run().loaded())
        .isEqualTo(1);
  }

  @Test
  void aSchemasLoadSaysWhoseLockItWaitedFor() throws Exception {
    try (Connection blocker = holding("SET application_name = 'nightly report'; LOCK TABLE t")) {
      Loader loader = loader(Source.of(file("t.csv", NUMBERS))).into(Table.inSchema("public"));
      assertThat(failure(loader.lockTimeout(Duration.ofSeconds(3))))
          .hasMessageContainingAll("nightly report", "--lock-timeout");
      blocker.rollback();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void givesUpOnASilentServer(boolean wholeSchema) throws Exception {
    try (var proxy = new FaultProxy(db)) {
      CountDownLatch stalled = proxy.arm(FaultProxy.Step.MID_COPY, 1, FaultProxy.Action.STALL);
      var load =
          inBackground(() ->
              failure(
                  loader(db.dataSourceVia(proxy.port()), Source.of(file("t.csv", NUMBERS)))
                      .into(wholeSchema ? Table.inSchema("public") : T)
                      .silenceTimeout(Duration.ofSeconds(1))));
      stalled.await();
      proxy.stallEverything();
      assertThat(load.get()).hasMessageContainingAll("has not answered", "Nothing was loaded");
    }
  }

  @ParameterizedTest
  @EnumSource(Commit.class)
  void aRefusedConnectionFailsAtOnce(Commit commit) throws IOException {
    int closedPort;
    try (var proxy = new FaultProxy(db)) {
      closedPort = proxy.port();
    }
    assertThat(failure(loader(db.dataSourceVia(closedPort), text(NUMBERS)).commit(commit)))
        .hasMessageContaining("refused");
    assertThat(notices).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(Commit.class)
  void goesOnWithTheConnectionsThatItCanGet(Commit commit) {
    DataSource role =
        role(
            "ALTER ROLE %1$s CONNECTION LIMIT 2; GRANT INSERT ON t TO %1$s; GRANT CREATE ON DATABASE "
                + db.name()
                + " TO %1$s");
    assertThat(loader(role, text(NUMBERS)).workers(6).batchSize(10).commit(commit).run().loaded())
        .isEqualTo(3000);
    assertThat(rows()).hasSize(3000);
    assertThat(db.rows("TABLE sluice_state.ledger")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  @Tag(PgBouncer.TAG)
  void loadsAndResumesThroughASmallTransactionPool(int poolSize) throws IOException {
    db.execute(
        "ALTER DATABASE "
            + db.name()
            + " SET timezone = 'Asia/Tokyo'; ALTER TABLE t ADD at timestamptz");
    String text = "id,at\n" + lines(1, 3000, n -> n + ",2024-01-01 09:00");
    try (var pooler = PgBouncer.start(db, poolSize)) {
      Loader loader =
          loader(db.dataSourceVia(pooler.port()), Source.of(file("in.csv", text)))
              .workers(4)
              .batchSize(50);
      assertThat(loader.run().loaded()).isEqualTo(3000);
      file("in.csv", text.replace("\n2222,", "\nx,"));
      assertThat(failure(loader)).hasMessageContaining("line 2,223");
      assertThat(failure(loader.commit(Commit.BATCH)))
          .hasMessageContaining("2,200 rows are committed");
      file("in.csv", text);
      assertThat(loader.commit(Commit.BATCH).batchSize(70).run().counts())
          .isEqualTo(new Reports.Counts(800, 0, 0, 0, 2200, 0, 0));
    }
    assertThat(db.rows("SELECT count(*), count(DISTINCT id), at FROM t GROUP BY at"))
        .containsExactly("6000|3000|2024-01-01 00:00:00+00");
  }
}
