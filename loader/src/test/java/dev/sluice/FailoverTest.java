package dev.sluice;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.options.Commit;
import dev.sluice.options.Mode;
import dev.sluice.report.CommitStatus;
import dev.sluice.report.FailureKind;
import dev.sluice.report.LoadException;
import dev.sluice.report.LoadReport;
import dev.sluice.testing.FaultProxy;
import dev.sluice.testing.FaultProxy.Step;
import dev.sluice.testing.PrivateServer;
import dev.sluice.testing.TestDatabase;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Loads whose address comes to lead to a standby, promoted or not, that has fallen behind. */
class FailoverTest extends LoadFixture {
  private static final int RECORDS = 600;
  private static final String WHOLE = RECORDS + "|" + RECORDS;
  private static final String EMPTY = "0|0";

  private PrivateServer primary;
  private PrivateServer standby;
  private TestDatabase original;
  private TestDatabase replica;
  private FaultProxy proxy;

  enum Load {
    ONE_TRANSACTION,
    PARALLEL_APPEND,
    PARALLEL_UPSERT,
    BATCHES
  }

  @BeforeEach
  void startServers() throws Exception {
    primary = PrivateServer.start();
    original = TestDatabase.create(primary);
    original.execute("CREATE TABLE t (id int)");
    loader(original.dataSource(), text("")).loadId("creates the ledger").run();
    standby = primary.startStandby();
    replica = original.on(standby);
    proxy = new FaultProxy(original);
  }

  @AfterEach
  void stopServers() throws Exception {
    try (var first = primary;
        var second = standby) {
      proxy.close();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "ONE_TRANSACTION, AFTER_COMMIT, false",
    "ONE_TRANSACTION, AFTER_COMMIT, true",
    "ONE_TRANSACTION, BEFORE_COMMIT, true",
    "PARALLEL_APPEND, AFTER_COMMIT, false",
    "PARALLEL_UPSERT, AFTER_COMMIT, false"
  })
  void anotherServerCannotSayWhatBecameOfACommit(Load load, Step step, boolean promoted)
      throws Exception {
    Loader loader = prepare(load);
    proxy.holdCopiesUntil(load == Load.PARALLEL_APPEND ? 3 : 0);
    CountDownLatch struck = proxy.arm(step, 1, () -> failOver(promoted));
    LoadException failure = failure(loader);
    assertThat(struck.await(1, TimeUnit.MINUTES)).as(failure.getMessage()).isTrue();
    assertThat(failure.kind()).isEqualTo(FailureKind.CONNECTION);
    assertThat(failure.commitStatus()).as(failure.getMessage()).isEqualTo(CommitStatus.UNKNOWN);
    assertThat(failure.getMessage())
        .contains("may or may not have happened")
        .doesNotContain("Nothing was loaded", "Loaded");
    assertThat(total(replica)).isEqualTo(EMPTY);
    original.await(NO_TRANSACTIONS);
    assertThat(total(original)).isEqualTo(step == Step.AFTER_COMMIT ? WHOLE : EMPTY);
  }

  /** The new primary's own ledger says what it lacks, and merging by key again does no harm. */
  @ParameterizedTest
  @CsvSource({"BATCHES, 5", "PARALLEL_APPEND, 1", "PARALLEL_UPSERT, 1"})
  void aLoadThatCanResumeEndsWholeOnAPromotedStandby(Load load, int commit) throws Exception {
    Loader loader = prepare(load);
    // A late lane commits its set-up, and the load would end on the primary without waiting for it.
    proxy.holdCopiesUntil(load == Load.BATCHES ? 3 : 0);
    CountDownLatch struck =
        proxy.arm(
            Step.AFTER_COMMIT,
            commit,
            () -> {
              failOver(true);
              primary.close();
            });
    LoadReport report;
    try {
      report = loader.run();
    } catch (LoadException failure) {
      assertThat(failure.kind()).as(failure.getMessage()).isEqualTo(FailureKind.CONNECTION);
      if (failure.commitStatus() != CommitStatus.UNKNOWN) {
        long loaded = failure.report().loaded();
        assertThat(total(replica)).as(failure.getMessage()).isEqualTo(loaded + "|" + loaded);
      }
      report = loader.run();
    }
    assertThat(struck.await(1, TimeUnit.MINUTES)).isTrue();
    assertThat(total(replica)).isEqualTo(WHOLE);
    assertThat(report.read()).isEqualTo(RECORDS);
  }

  @Test
  void endsNoProcessOfAnotherServerThatHasALostOnesNumber() throws Exception {
    Loader loader = prepare(Load.ONE_TRANSACTION);
    CountDownLatch struck =
        proxy.arm(
            Step.BEFORE_COMMIT,
            1,
            () -> {
              failOver(true);
              showNamesakesOnTheStandby();
            });
    LoadException failure = failure(loader);
    assertThat(struck.await(1, TimeUnit.MINUTES)).as(failure.getMessage()).isTrue();
    assertThat(replica.value("SELECT is_called FROM terminations")).isEqualTo("f");
  }

  /** A balancer, or a name with two addresses, during a failover that left both servers up. */
  @ParameterizedTest
  @EnumSource(names = {"PARALLEL_APPEND", "PARALLEL_UPSERT", "BATCHES"})
  void lanesNeverRunOnTwoServers(Load load) throws Exception {
    Loader loader = prepare(load);
    standby.promote();
    proxy.redirectTo(primary.address(), standby.address());
    assertThat(loader.run().loaded()).isEqualTo(RECORDS);
    assertThat(List.of(total(original), total(replica))).containsExactlyInAnyOrder(WHOLE, EMPTY);
  }

  @Test
  void aStandbyAmongTheAddressesCarriesNoLane() throws Exception {
    Loader loader = prepare(Load.PARALLEL_APPEND);
    proxy.redirectTo(primary.address(), standby.address());
    assertThat(loader.run().loaded()).isEqualTo(RECORDS);
    assertThat(total(original)).isEqualTo(WHOLE);
  }

  private Loader prepare(Load load) {
    if (load == Load.PARALLEL_UPSERT) {
      original.execute("ALTER TABLE t ADD PRIMARY KEY (id)");
    }
    standby.catchUpWith(primary);
    standby.stopReplication();
    Source source = text(scatteredIds(RECORDS));
    Loader loader = loader(original.dataSourceVia(proxy.port()), source);
    return switch (load) {
      case ONE_TRANSACTION -> loader;
      case PARALLEL_APPEND -> parallel(loader);
      case PARALLEL_UPSERT -> parallel(loader).into(T.mode(Mode.UPSERT));
      case BATCHES -> parallel(loader).commit(Commit.BATCH);
    };
  }

  private void failOver(boolean promoted) {
    if (promoted) {
      standby.promote();
      // The new primary gives the lost transactions' ids to others, which commit.
      replica.execute(
          "DO 'BEGIN FOR n IN 1..50 LOOP PERFORM pg_current_xact_id(); COMMIT; END LOOP; END'");
    }
    proxy.redirectTo(standby.address());
  }

  /**
   * Two servers on one machine never share a process id, as two hosts may. So the standby's view of
   * its sessions is given the primary's too, and ending one of them only counts.
   */
  private void showNamesakesOnTheStandby() {
    String sessions =
        original.value(
            "SELECT json_agg(a) FROM pg_stat_activity a WHERE datname = current_database()");
    replica.execute(
        """
        SET allow_system_table_mods = on;
        CREATE SEQUENCE terminations;
        CREATE TABLE namesakes AS SELECT * FROM json_populate_recordset(NULL::pg_stat_activity, $json$%s$json$);
        ALTER VIEW pg_stat_activity RENAME TO own_activity;
        CREATE VIEW pg_catalog.pg_stat_activity AS TABLE own_activity UNION ALL TABLE namesakes;
        ALTER FUNCTION pg_terminate_backend RENAME TO terminate;
        CREATE FUNCTION pg_catalog.pg_terminate_backend(pid int, timeout bigint DEFAULT 0)
          RETURNS bool LANGUAGE sql RETURN nextval('terminations') > 0
        """
            .formatted(sessions));
  }

  private static String total(TestDatabase database) {
    return database.value("SELECT count(*), count(DISTINCT id) FROM t");
  }
}
