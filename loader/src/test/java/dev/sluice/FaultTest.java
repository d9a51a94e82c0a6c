package dev.sluice;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.embedded.EmbeddedPostgres;
import dev.sluice.options.Commit;
import dev.sluice.options.Method;
import dev.sluice.report.LoadException;
import dev.sluice.report.LoadReport;
import dev.sluice.testing.FaultProxy;
import dev.sluice.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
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

  @TempDir static Path serverFolder;
  private static EmbeddedPostgres crashable;

  private enum Blow {
    CUT,
    STALL,
    TERMINATE,
    CRASH,
    /** The client stops for good at that moment, as if killed. */
    OUTAGE
  }

  @BeforeAll
  static void startServer() throws IOException {
    crashable = EmbeddedPostgres.start(serverFolder);
  }

  @AfterAll
  static void stopServer() {
    crashable.close();
  }

  static Stream<Arguments> eachStep() {
    return Stream.of(Commit.values())
        .flatMap(
            commit ->
                Stream.of(FaultProxy.Step.values())
                    .flatMap(
                        step ->
                            Stream.of(Blow.CUT, Blow.STALL)
                                .map(blow -> Arguments.of(commit, step, blow))));
  }

  static LongStream seeds() {
    long first = Long.getLong("sluice.seed", 1);
    return LongStream.range(first, first + Long.getLong("sluice.rounds", 12));
  }

  @ParameterizedTest
  @MethodSource("eachStep")
  void survivesAFaultAtEachStep(Commit commit, FaultProxy.Step step, Blow blow) throws Exception {
    db.execute("CREATE TABLE t (id int, n int)");
    loader("").loadId("creates the ledger").run();
    int runs =
        strike(
            db,
            loader -> parallel(loader).commit(commit),
            step,
            commit == Commit.BATCH ? 5 : 1,
            blow);
    assertThat(runs)
        .as("runs needed")
        .isEqualTo(commit == Commit.END && step == FaultProxy.Step.MID_COPY ? 2 : 1);
  }

  @ParameterizedTest
  @EnumSource(
      value = FaultProxy.Step.class,
      names = {"BEFORE_COMMIT", "AFTER_COMMIT"})
  void oneTransactionLearnsWhatBecameOfItsCommit(FaultProxy.Step step) throws Exception {
    db.execute("CREATE TABLE t (id int, n int)");
    assertThat(strike(db, loader -> loader, step, 1, Blow.CUT))
        .isEqualTo(step == FaultProxy.Step.AFTER_COMMIT ? 1 : 2);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void survivesARandomFault(long seed) throws Exception {
    var random = new Random(seed * 0x9E3779B97F4A7C15L);
    Blow blow = pick(random, Blow.values());
    Method method = random.nextInt(4) == 0 ? Method.INSERT : Method.COPY;
    FaultProxy.Step step =
        method == Method.INSERT
            ? pick(random, FaultProxy.Step.BEFORE_COMMIT, FaultProxy.Step.AFTER_COMMIT)
            : pick(random, FaultProxy.Step.values());
    Commit commit = pick(random, Commit.values());
    int occurrence =
        1 + random.nextInt(commit == Commit.END && step != FaultProxy.Step.MID_COPY ? 3 : 8);
    try (TestDatabase own = TestDatabase.create(crashable)) {
      own.execute(
          "CREATE " + (random.nextInt(5) == 0 ? "UNLOGGED" : "") + " TABLE t (id int, n int)");
      UnaryOperator<Loader> settings =
          loader ->
              loader
                  .method(method)
                  .commit(commit)
                  .workers(2 + random.nextInt(3))
                  .batchSize(20 + random.nextInt(200))
                  .loadId("round");
      strike(own, settings, step, occurrence, blow);
    }
  }

  /**
   * Repeats the same load until it succeeds, checks the outcome, and returns how many runs it took.
   */
  private int strike(
      TestDatabase database,
      UnaryOperator<Loader> settings,
      FaultProxy.Step step,
      int occurrence,
      Blow blow)
      throws Exception {
    Source source = text(TEXT);
    int runs = 1;
    LoadReport report;
    try (var proxy = new FaultProxy(database)) {
      var down = new AtomicBoolean();
      CountDownLatch struck = arm(proxy, database, step, occurrence, blow, down);
      Duration patience = Duration.ofMillis(blow == Blow.STALL ? 1200 : 20_000);
      Loader loader =
          lenient(loader(database.dataSourceVia(proxy.port()), source))
              .silenceTimeout(patience)
              .cancelWhen(down::get);
      while (true) {
        try {
          report = settings.apply(loader).run();
          break;
        } catch (LoadException e) {
          struck.await();
          assertThat(runs++).as(e.getMessage()).isLessThan(3);
          assertTellsTheTruth(e, database, blow);
          down.set(false);
        }
      }
      assertThat(struck.getCount() == 0 || occurrence > 1).as("the fault struck").isTrue();
      if (blow == Blow.CRASH
          && database.value("SELECT relpersistence FROM pg_class WHERE relname = 't'").equals("u")
          && total(database).equals("0 of 0")) {
        // The crash came after the load, and emptied the table and its ledger alike.
        Files.deleteIfExists(folder.resolve("bad.csv"));
        Files.deleteIfExists(folder.resolve("bad.csv.reasons.jsonl"));
        report = settings.apply(loader).run();
      }
    }
    assertThat(total(database)).isEqualTo(COMPLETE);
    assertThat(report.read()).isEqualTo(RECORDS);
    assertThat(read("bad.csv")).isEqualTo(REJECTS);
    assertThat(read("bad.csv.reasons.jsonl")).hasLineCount(30);
    return runs;
  }

  private void assertTellsTheTruth(LoadException failure, TestDatabase database, Blow blow)
      throws IOException {
    if (failure.getMessage().contains("emptied the unlogged table")) {
      assertThat(total(database)).isEqualTo("0 of 0");
    } else if (!failure.getMessage().contains("may or may not") && blow != Blow.CRASH) {
      long loaded = failure.report().loaded();
      assertThat(total(database)).as(failure.getMessage()).isEqualTo(loaded + " of " + loaded);
    }
  }

  private static CountDownLatch arm(
      FaultProxy proxy,
      TestDatabase database,
      FaultProxy.Step step,
      int occurrence,
      Blow blow,
      AtomicBoolean down) {
    String terminate =
        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()";
    return switch (blow) {
      case CUT -> proxy.arm(step, occurrence, FaultProxy.Action.CUT);
      case STALL -> proxy.arm(step, occurrence, FaultProxy.Action.STALL);
      case TERMINATE -> proxy.arm(step, occurrence, () -> database.execute(terminate));
      case CRASH -> proxy.arm(step, occurrence, crashable::crashAndRestart);
      case OUTAGE -> proxy.arm(step, occurrence, () -> down.set(true));
    };
  }

  private static String total(TestDatabase database) {
    return database.value("SELECT count(*) || ' of ' || count(DISTINCT id) FROM t");
  }
}
