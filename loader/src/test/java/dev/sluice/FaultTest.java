package dev.sluice;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Network.Topology;
import dev.sluice.options.Commit;
import dev.sluice.options.Method;
import dev.sluice.report.CommitStatus;
import dev.sluice.report.FailureKind;
import dev.sluice.report.LoadException;
import dev.sluice.report.LoadReport;
import dev.sluice.testing.FaultProxy;
import dev.sluice.testing.FaultProxy.Step;
import dev.sluice.testing.PgBouncer;
import dev.sluice.testing.PrivateServer;
import dev.sluice.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Cuts, stalls, terminations and crashes, on a table with no key so that doubles show. For more
 * rounds: {@code -Dsluice.rounds=200 -Dsluice.seed=N}.
 */
class FaultTest extends LoadFixture {
  private static final int RECORDS = 3000;
  private static final String TEXT =
      "id,n\n" + lines(1, RECORDS, n -> n % 500 == 0 ? "" : n + (n % 100 == 1 ? ",bad" : ",1"));
  private static final String REJECTS = "id,n\n" + lines(0, 29, n -> (100 * n + 1) + ",bad");
  private static final String COMPLETE = "2964 of 2964";

  private static PrivateServer crashable;

  enum Blow {
    CUT,
    STALL,
    TERMINATE,
    CRASH,
    /** The connection is cut, and the load cancelled. */
    CANCEL
  }

  private record Fault(Topology topology, Step step, int occurrence, Blow blow) {}

  /**
   * @param runs how often the load was run until it succeeded
   * @param steps how often the fault's step was taken
   */
  private record Outcome(boolean struck, int runs, long steps) {
    int runsAfterTheFault() {
      assertThat(struck).as("the fault struck").isTrue();
      return runs;
    }
  }

  @BeforeAll
  static void startServer() throws IOException {
    crashable = PrivateServer.start();
  }

  @AfterAll
  static void stopServer() {
    crashable.close();
  }

  static List<Arguments> eachStep() {
    return atEachStep(Blow.CUT, Blow.STALL);
  }

  static List<Arguments> eachStepAndSide() {
    return atEachStep(Topology.BEFORE_THE_POOLER, Topology.BEHIND_THE_POOLER);
  }

  private static List<Arguments> atEachStep(Object... variants) {
    List<Arguments> all = new ArrayList<>();
    for (Commit commit : Commit.values()) {
      for (Step step : Step.values()) {
        for (Object variant : variants) {
          all.add(Arguments.of(commit, step, variant));
        }
      }
    }
    return all;
  }

  static LongStream seeds() {
    long first = Long.getLong("sluice.seed", 1);
    return LongStream.range(first, first + Long.getLong("sluice.rounds", 8));
  }

  @ParameterizedTest
  @MethodSource("eachStep")
  void survivesAFaultAtEachStep(Commit commit, Step step, Blow blow) throws Exception {
    strikeAParallelLoad(commit, Topology.DIRECT, step, blow);
  }

  @Tag(PgBouncer.TAG)
  @ParameterizedTest
  @MethodSource("eachStepAndSide")
  void survivesACutOnEitherSideOfAPooler(Commit commit, Step step, Topology side) throws Exception {
    strikeAParallelLoad(commit, side, step, Blow.CUT);
  }

  private void strikeAParallelLoad(Commit commit, Topology topology, Step step, Blow blow)
      throws Exception {
    db.execute("CREATE TABLE t (id int, n int)");
    loader("").loadId("creates the ledger").run();
    var fault = new Fault(topology, step, commit == Commit.BATCH ? 5 : 1, blow);
    assertThat(strike(db, loader -> parallel(loader).commit(commit), fault).runsAfterTheFault())
        .as("runs needed")
        .isEqualTo(commit == Commit.END && step == Step.MID_COPY ? 2 : 1);
  }

  @ParameterizedTest
  @EnumSource(names = {"BEFORE_COMMIT", "AFTER_COMMIT"})
  void oneTransactionLearnsWhatBecameOfItsCommit(Step step) throws Exception {
    strikeOneTransaction(Topology.DIRECT, step);
  }

  @Tag(PgBouncer.TAG)
  @ParameterizedTest
  @CsvSource({
    "BEFORE_THE_POOLER, BEFORE_COMMIT",
    "BEFORE_THE_POOLER, AFTER_COMMIT",
    "BEHIND_THE_POOLER, BEFORE_COMMIT",
    "BEHIND_THE_POOLER, AFTER_COMMIT"
  })
  void oneTransactionLearnsItThroughAPooler(Topology side, Step step) throws Exception {
    strikeOneTransaction(side, step);
  }

  @Tag(PgBouncer.TAG)
  @Test
  void aPooledProcessAtOtherWorkIsNoSignOfLife() throws Exception {
    db.execute("CREATE TABLE t (id int, n int)");
    var fault = new Fault(Topology.BEFORE_THE_POOLER, Step.AFTER_COMMIT, 1, Blow.STALL);
    assertThat(strike(db, loader -> loader, fault).runsAfterTheFault()).isEqualTo(1);
  }

  private void strikeOneTransaction(Topology topology, Step step) throws Exception {
    db.execute("CREATE TABLE t (id int, n int)");
    Outcome outcome = strike(db, loader -> loader, new Fault(topology, step, 1, Blow.CUT));
    assertThat(outcome.runsAfterTheFault()).isEqualTo(step == Step.AFTER_COMMIT ? 1 : 2);
  }

  @Test
  void aLoadThatACrashHasEmptiedIsNotMarkedAsFinished() {
    try (TestDatabase own = TestDatabase.create(crashable)) {
      own.execute("CREATE UNLOGGED TABLE t (id int, n int)");
      Loader loader = loader(own.dataSource(), text(TEXT)).maxErrors(30).loadId("round");
      var crashed = new AtomicBoolean();
      // The listener is called between the commit and the mark.
      loader
          .onReject(_ -> {
            if (!crashed.getAndSet(true)) {
              crashable.crashAndRestart();
            }
          })
          .run();

      loader.onReject(_ -> {}).run();

      assertThat(total(own)).isEqualTo(COMPLETE);
    }
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void survivesARandomFault(long seed) throws Exception {
    strikeAtRandom(new Random(seed * 0x9E3779B97F4A7C15L), Topology.DIRECT);
  }

  @Tag(PgBouncer.TAG)
  @ParameterizedTest
  @MethodSource("seeds")
  void survivesARandomFaultBesideAPooler(long seed) throws Exception {
    var random = new Random(~seed * 0x9E3779B97F4A7C15L);
    strikeAtRandom(random, pick(random, Topology.BEFORE_THE_POOLER, Topology.BEHIND_THE_POOLER));
  }

  private void strikeAtRandom(Random random, Topology topology) throws Exception {
    Blow blow = pick(random, Blow.values());
    Method method = random.nextInt(4) == 0 ? Method.INSERT : Method.COPY;
    Step step =
        method == Method.INSERT
            ? pick(random, Step.BEFORE_COMMIT, Step.AFTER_COMMIT)
            : pick(random, Step.values());
    Commit commit = pick(random, Commit.values());
    String persistence = random.nextInt(5) == 0 ? "UNLOGGED" : "";
    int workers = 2 + random.nextInt(3);
    int batchSize = 20 + random.nextInt(200);
    UnaryOperator<Loader> settings =
        loader ->
            loader
                .method(method)
                .commit(commit)
                .workers(workers)
                .batchSize(batchSize)
                .loadId("round");
    // How often a load takes a step depends on timing. A fault that comes too late is drawn again.
    for (long steps = 8; ; ) {
      var fault = new Fault(topology, step, 1 + random.nextInt((int) steps), blow);
      try (TestDatabase own = TestDatabase.create(crashable)) {
        own.execute("CREATE " + persistence + " TABLE t (id int, n int)");
        Outcome outcome = strike(own, settings, fault);
        if (outcome.struck()) {
          return;
        }
        assertThat(outcome.steps()).as("steps for %s", fault).isBetween(1L, steps - 1);
        steps = outcome.steps();
        deleteRejects();
      }
    }
  }

  /** Repeats the same load until it succeeds, and checks each failure and the end. */
  private Outcome strike(TestDatabase database, UnaryOperator<Loader> settings, Fault fault)
      throws Exception {
    int runs = 1;
    LoadReport report;
    Outcome outcome;
    try (var network = Network.open(database, fault.topology())) {
      var cancelled = new AtomicBoolean();
      CountDownLatch fired = arm(network.proxy(), database, fault, cancelled);
      Duration patience = Duration.ofMillis(fault.blow() == Blow.STALL ? 1200 : 20_000);
      Loader loader =
          settings.apply(
              lenient(loader(network.dataSource(), text(TEXT)))
                  .silenceTimeout(patience)
                  .cancelWhen(cancelled::get));
      while (true) {
        try {
          report = loader.run();
          break;
        } catch (LoadException e) {
          String why = fault + ": " + e.getMessage();
          assertThat(hasStruck(network.proxy(), fault, fired)).as(why).isTrue();
          assertThat(runs++).as(why).isLessThan(3);
          assertNamesTheFault(e, fault);
          assertTellsWhatIsCommitted(e, fault, database);
          cancelled.set(false);
        }
      }
      boolean struck = hasStruck(network.proxy(), fault, fired);
      outcome = new Outcome(struck, runs, network.proxy().count(fault.step()));
      if (fault.blow() == Blow.CRASH && isUnlogged(database) && total(database).equals("0 of 0")) {
        // The crash came after the load, and emptied the table and its ledger alike.
        deleteRejects();
        report = loader.run();
      }
    }
    assertThat(total(database)).as("rows after %s", fault).isEqualTo(COMPLETE);
    assertThat(report.read()).isEqualTo(RECORDS);
    assertThat(read("bad.csv")).isEqualTo(REJECTS);
    assertThat(read("bad.csv.reasons.jsonl")).hasLineCount(30);
    return outcome;
  }

  /** A fault that is due may still be restarting the server. */
  private static boolean hasStruck(FaultProxy proxy, Fault fault, CountDownLatch fired)
      throws InterruptedException {
    if (proxy.count(fault.step()) < fault.occurrence()) {
      return false;
    }
    fired.await();
    return true;
  }

  private static void assertNamesTheFault(LoadException failure, Fault fault) {
    // A cancelled load may meet the cut first.
    FailureKind other =
        fault.blow() == Blow.CANCEL ? FailureKind.CANCELLED : FailureKind.CONNECTION;
    assertThat(failure.kind())
        .as("%s: %s", fault, failure.getMessage())
        .isIn(FailureKind.CONNECTION, other);
    assertThat(failure.rerunResumes()).as("%s: %s", fault, failure.getMessage()).isTrue();
  }

  private static void assertTellsWhatIsCommitted(
      LoadException failure, Fault fault, TestDatabase database) {
    if (fault.blow() == Blow.CRASH && isUnlogged(database)) {
      assertThat(total(database)).isEqualTo("0 of 0");
    } else if (failure.commitStatus() != CommitStatus.UNKNOWN) {
      long loaded = failure.report().loaded();
      assertThat(total(database))
          .as("%s: %s", fault, failure.getMessage())
          .isEqualTo(loaded + " of " + loaded);
    }
  }

  private static CountDownLatch arm(
      FaultProxy proxy, TestDatabase database, Fault fault, AtomicBoolean cancelled) {
    String terminate =
        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()";
    Step step = fault.step();
    int occurrence = fault.occurrence();
    return switch (fault.blow()) {
      case CUT -> proxy.arm(step, occurrence, FaultProxy.Action.CUT);
      case STALL -> proxy.arm(step, occurrence, FaultProxy.Action.STALL);
      case TERMINATE -> proxy.arm(step, occurrence, () -> database.execute(terminate));
      case CRASH -> proxy.arm(step, occurrence, crashable::crashAndRestart);
      case CANCEL -> proxy.arm(step, occurrence, () -> cancelled.set(true));
    };
  }

  private void deleteRejects() throws IOException {
    Files.deleteIfExists(folder.resolve("bad.csv"));
    Files.deleteIfExists(folder.resolve("bad.csv.reasons.jsonl"));
  }

  private static boolean isUnlogged(TestDatabase database) {
    return database.value("SELECT relpersistence FROM pg_class WHERE relname = 't'").equals("u");
  }

  private static String total(TestDatabase database) {
    return database.value("SELECT count(*) || ' of ' || count(DISTINCT id) FROM t");
  }
}
