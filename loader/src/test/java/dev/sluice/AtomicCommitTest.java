package dev.sluice;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Network.Topology;
import dev.sluice.options.Mode;
import dev.sluice.report.CommitStatus;
import dev.sluice.report.FailureKind;
import dev.sluice.report.LoadException;
import dev.sluice.testing.FaultProxy;
import dev.sluice.testing.PgBouncer;
import dev.sluice.testing.PrivateServer;
import dev.sluice.testing.TestDatabase;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Kills the client, or crashes the server, before a statement of a parallel load's commit. It tries
 * a few statements, and those around the decision; {@code -Dsluice.rounds=200} tries them all.
 */
class AtomicCommitTest extends LoadFixture {
  private static final int ROUNDS = Integer.getInteger("sluice.rounds", 3);
  private static final int RECORDS = 1600;
  private static final String WHOLE = RECORDS + "|" + RECORDS;
  private static final String EMPTY = "0|0";

  private static final String END_A_PARKED_TRANSACTION =
      "SELECT pg_terminate_backend(min(pid), 60000) FROM pg_stat_activity WHERE wait_event = 'advisory'";

  private Mode mode;
  private int lanes;
  private Source source;

  static Stream<Arguments> loads() {
    return Stream.of(Mode.APPEND, Mode.UPSERT, Mode.SKIP_EXISTING)
        .flatMap(mode -> Stream.of(Arguments.of(mode, 2), Arguments.of(mode, 8)));
  }

  @ParameterizedTest
  @MethodSource("loads")
  void aKilledClientLeavesNothingOrEverything(Mode mode, int lanes) throws Exception {
    killAtEachStatement(mode, lanes, Topology.DIRECT);
  }

  @Tag(PgBouncer.TAG)
  @ParameterizedTest
  @MethodSource("loads")
  void soItDoesThroughAPooler(Mode mode, int lanes) throws Exception {
    killAtEachStatement(mode, lanes, Topology.BEFORE_THE_POOLER);
  }

  private void killAtEachStatement(Mode mode, int lanes, Topology topology) throws Exception {
    int statements = rehearse(db, mode, lanes);
    // Bisection comes to the statement that decides, or to a gap between two commits.
    int empty = 1;
    int whole = statements + 1;
    assertThat(killBefore(empty, topology)).isEqualTo(EMPTY);
    while (whole - empty > 1) {
      int middle = (empty + whole) / 2;
      if (killBefore(middle, topology).equals(EMPTY)) {
        empty = middle;
      } else {
        whole = middle;
      }
    }
    for (int statement : sample(statements)) {
      killBefore(statement, topology);
    }
  }

  /** Returns what is in the table once the server has finished. */
  private String killBefore(int statement, Topology topology) throws Exception {
    reset(db);
    try (var network = Network.open(db, topology)) {
      FaultProxy proxy = network.proxy();
      useEveryLane(proxy);
      var dead = new AtomicBoolean();
      CountDownLatch killed =
          proxy.armAfterCopy(
              statement,
              () -> {
                proxy.cutEverything();
                dead.set(true);
              });
      try {
        loader(network.dataSource()).cancelWhen(dead::get).run();
      } catch (LoadException failure) {
        assertThat(proxy.statementsAfterCopy())
            .as(failure.getMessage())
            .isGreaterThanOrEqualTo(statement);
        killed.await();
        assertThat(failure.kind())
            .as(failure.getMessage())
            .isIn(FailureKind.CONNECTION, FailureKind.CANCELLED);
        db.await(NO_TRANSACTIONS);
        assertTellsTheTruth(failure, db);
      }
      db.await(NO_TRANSACTIONS);
      if (!dead.get()) {
        // This run took fewer statements than the rehearsal, so the kill is due before its last.
        return killBefore((int) Math.min(statement - 1, proxy.statementsAfterCopy()), topology);
      }
    }
    String total = total(db);
    assertThat(total).as("rows after a kill before statement %d", statement).isIn(EMPTY, WHOLE);
    return total;
  }

  @ParameterizedTest
  @MethodSource("loads")
  void afterACrashTheSameLoadEndsWithEachRowOnce(Mode mode, int lanes) throws Exception {
    try (var server = PrivateServer.start()) {
      TestDatabase own = TestDatabase.create(server);
      for (int statement : sample(rehearse(own, mode, lanes))) {
        crashBefore(statement, server, own);
      }
    }
  }

  private void crashBefore(int statement, PrivateServer server, TestDatabase own) throws Exception {
    reset(own);
    try (var proxy = new FaultProxy(own)) {
      useEveryLane(proxy);
      CountDownLatch crashed = proxy.armAfterCopy(statement, server::crashAndRestart);
      LoadException failure = null;
      try {
        loader(own.dataSourceVia(proxy.port())).run();
      } catch (LoadException e) {
        failure = e;
      }
      if (proxy.statementsAfterCopy() < statement) {
        assertThat(failure).isNull();
        crashBefore((int) proxy.statementsAfterCopy(), server, own);
        return;
      }
      crashed.await();
      if (failure != null) {
        assertThat(failure.kind()).as(failure.getMessage()).isEqualTo(FailureKind.CONNECTION);
        assertTellsTheTruth(failure, own);
        assertThat(loader(own.dataSource()).run().read()).isEqualTo(RECORDS);
      }
    }
    assertThat(total(own)).as("rows after a crash before statement %d", statement).isEqualTo(WHOLE);
  }

  /** A parked transaction that is ended leaves what a crash just after the decision would. */
  @ParameterizedTest
  @MethodSource("loads")
  void soItDoesAfterACrashBetweenTheCommits(Mode mode, int lanes) throws Exception {
    try (var server = PrivateServer.start()) {
      TestDatabase own = TestDatabase.create(server);
      rehearse(own, mode, lanes);
      reset(own);
      try (var proxy = new FaultProxy(own)) {
        useEveryLane(proxy);
        var dead = new AtomicBoolean();
        proxy.pauseBeforeCommit(1, () -> own.execute(END_A_PARKED_TRANSACTION));
        CountDownLatch crashed =
            proxy.arm(
                FaultProxy.Step.AFTER_COMMIT,
                1,
                () -> {
                  proxy.cutEverything();
                  server.crashAndRestart();
                  dead.set(true);
                });
        LoadException failure =
            failure(loader(own.dataSourceVia(proxy.port())).cancelWhen(dead::get));
        crashed.await();
        assertThat(total(own)).isNotIn(EMPTY, WHOLE);
        assertTellsTheTruth(failure, own);
        assertThat(failure.rerunResumes()).isTrue();
      }
      assertThat(loader(own.dataSource()).run().read()).isEqualTo(RECORDS);
      assertThat(total(own)).isEqualTo(WHOLE);
    }
  }

  private static void assertTellsTheTruth(LoadException failure, TestDatabase database) {
    if (failure.commitStatus() != CommitStatus.UNKNOWN) {
      long loaded = failure.report().loaded();
      assertThat(total(database)).as(failure.getMessage()).isEqualTo(loaded + "|" + loaded);
    }
  }

  /** A load by key deals its rows out to all. An append gives them to whichever is ready. */
  private void useEveryLane(FaultProxy proxy) {
    proxy.holdCopiesUntil(mode.usesKey() ? 0 : lanes);
  }

  /** Loads once without a fault, and returns how many statements followed the first COPY. */
  private int rehearse(TestDatabase database, Mode mode, int lanes) throws IOException {
    this.mode = mode;
    this.lanes = lanes;
    database.execute("CREATE TABLE t (id int" + (mode.usesKey() ? " PRIMARY KEY)" : ")"));
    loader(database.dataSource(), text("")).loadId("creates the ledger").run();
    reset(database);
    try (var proxy = new FaultProxy(database)) {
      useEveryLane(proxy);
      assertThat(
              loader(database.dataSourceVia(proxy.port())).run().plan().orElseThrow().connections())
          .isEqualTo(lanes);
      assertThat(database.value("SELECT count(DISTINCT xmin::text) FROM t"))
          .as("transactions that wrote")
          .isEqualTo(Integer.toString(lanes));
      return (int) proxy.statementsAfterCopy();
    }
  }

  /** A new file makes it another load for the ledger. */
  private void reset(TestDatabase database) {
    database.execute("TRUNCATE t");
    source = text(scatteredIds(RECORDS));
  }

  private Loader loader(DataSource dataSource) {
    return loader(dataSource, source).into(T.mode(mode)).workers(lanes).batchSize(20);
  }

  private List<Integer> sample(int statements) {
    List<Integer> all = new ArrayList<>(IntStream.rangeClosed(1, statements).boxed().toList());
    Collections.shuffle(all, new Random(Long.getLong("sluice.seed", 1) + statements));
    return all.subList(0, Math.min(ROUNDS, statements));
  }

  private static String total(TestDatabase database) {
    return database.value("SELECT count(*), count(DISTINCT id) FROM t");
  }
}
