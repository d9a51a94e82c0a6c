package dev.sluice;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.sluice.options.Mode;
import dev.sluice.report.CommitStatus;
import dev.sluice.report.FailureKind;
import dev.sluice.report.LoadException;
import dev.sluice.testing.FaultProxy;
import dev.sluice.testing.FaultProxy.Step;
import dev.sluice.testing.PgBouncer;
import dev.sluice.testing.PrivateServer;
import dev.sluice.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.stream.LongStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A random fault in a feed, a sync or a schema's load, after which the same load is run until it
 * succeeds. For more rounds: {@code -Dsluice.rounds=200}.
 */
class FeedFaultTest extends LoadFixture {
  private static final String STATE =
      "SELECT count(*), count(DISTINCT id), min(id), (SELECT count(*) FROM u) FROM t";

  private static PrivateServer crashable;

  /** Each with the state before it and after. */
  enum Work {
    NEW_FILES("0|0|∅|0", "2000|2000|1|0"),
    SYNC("2000|2000|-499|0", "2000|2000|1|0"),
    SCHEMA("0|0|∅|0", "2000|2000|1|500");

    final String before;
    final String after;

    Work(String before, String after) {
      this.before = before;
      this.after = after;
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

  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("sluice.rounds", 9));
  }

  @BeforeEach
  void writeInputs() throws IOException {
    Files.createDirectories(folder.resolve("in/t"));
    file("in/t/1.csv", "id\n" + lines(1, 1000, Integer::toString));
    file("in/t/2.csv", "id\n" + lines(1001, 2000, Integer::toString));
    file("in/u.csv", "t\n" + lines(1, 500, Integer::toString));
  }

  @Tag(PgBouncer.TAG)
  @ParameterizedTest
  @CsvSource({"NEW_FILES,1", "NEW_FILES,3", "SYNC,1", "SYNC,3", "SCHEMA,1"})
  void worksThroughAPooler(Work work, int poolSize) throws IOException {
    prepare(db, work);
    try (var pooler = PgBouncer.start(db, poolSize)) {
      Loader loader = loaderOf(work, db.dataSourceVia(pooler.port()));
      for (int run = work == Work.SCHEMA ? 1 : 2; run > 0; run--) {
        loader.run();
        assertThat(db.rows(STATE)).containsExactly(work.after);
      }
    }
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void endsWithEachRowOnce(long seed) throws Exception {
    var random = new Random(seed * 0x9E3779B97F4A7C15L);
    Work work = Work.values()[(int) (seed % Work.values().length)];
    Step step = pick(random, Step.values());
    boolean crashes = random.nextInt(3) == 0;
    // How often a load takes a step depends on timing. A fault that comes too late is drawn again.
    for (long steps = 6; steps > 0; ) {
      try (TestDatabase own = TestDatabase.create(crashable);
          var proxy = new FaultProxy(own)) {
        prepare(own, work);
        int occurrence = 1 + random.nextInt((int) steps);
        CountDownLatch fired =
            crashes
                ? proxy.arm(step, occurrence, crashable::crashAndRestart)
                : proxy.arm(step, occurrence, FaultProxy.Action.CUT);
        Loader loader = loaderOf(work, own.dataSourceVia(proxy.port()));
        LoadException failure = catchThrowableOfType(LoadException.class, loader::run);
        steps = proxy.count(step);
        if (steps >= occurrence) {
          fired.await();
          requireTruth(failure, own, work);
          // A schema's load keeps no ledger, so the user looks before running it again.
          if (work != Work.SCHEMA || own.rows(STATE).contains(work.before)) {
            loader.run();
          }
          assertThat(own.rows(STATE)).containsExactly(work.after);
          return;
        }
      }
    }
    throw new AssertionError("The load never takes the step " + step);
  }

  private static void prepare(TestDatabase own, Work work) {
    own.execute(
        "CREATE TABLE t (id int%s); CREATE TABLE u (t int%s)"
            .formatted(
                work == Work.NEW_FILES ? "" : " PRIMARY KEY",
                work == Work.SCHEMA ? " REFERENCES t" : ""));
    if (work == Work.SYNC) {
      own.execute("INSERT INTO t SELECT generate_series(-499, 1500)");
    }
  }

  private Loader loaderOf(Work work, DataSource dataSource) {
    Loader loader = parallel(loader(dataSource, Source.of(folder.resolve("in/t"))));
    return switch (work) {
      case NEW_FILES -> loader.newFiles();
      case SYNC -> loader.into(T.mode(Mode.SYNC));
      case SCHEMA -> loader.from(Source.of(folder.resolve("in"))).into(Table.inSchema("public"));
    };
  }

  private static void requireTruth(LoadException failure, TestDatabase own, Work work) {
    if (failure == null) {
      assertThat(own.rows(STATE)).containsExactly(work.after);
      return;
    }
    assertThat(failure.kind()).as(failure.getMessage()).isEqualTo(FailureKind.CONNECTION);
    if (failure.commitStatus() == CommitStatus.NOTHING) {
      assertThat(own.rows(STATE)).as(failure.getMessage()).containsExactly(work.before);
    } else if (work == Work.SCHEMA) {
      assertThat(own.rows(STATE)).containsAnyOf(work.before, work.after);
    }
  }
}
