package dev.sluice;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.options.Commit;
import dev.sluice.report.FailureKind;
import dev.sluice.report.LoadException;
import dev.sluice.report.LoadReport;
import dev.sluice.testing.FaultProxy;
import dev.sluice.testing.FaultProxy.Step;
import dev.sluice.testing.PrivateServer;
import dev.sluice.testing.TestDatabase;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** With synchronous_commit off, a crash takes back commits that the server has confirmed. */
class AsynchronousCommitTest extends LoadFixture {
  private static final int RECORDS = 600;

  @ParameterizedTest
  @CsvSource({
    "1, MID_COPY, 9",
    "1, BEFORE_COMMIT, 5",
    "1, AFTER_COMMIT, 5",
    "3, BEFORE_COMMIT, 5",
    "3, AFTER_COMMIT, 11"
  })
  void batchesSurviveACrash(int workers, Step step, int occurrence) throws Exception {
    try (var server =
            PrivateServer.start(
                "synchronous_commit = off",
                "wal_writer_delay = 10s",
                "wal_writer_flush_after = 1GB");
        var own = TestDatabase.create(server);
        var proxy = new FaultProxy(own)) {
      own.execute("CREATE TABLE t (id int)");
      loader(own.dataSource(), text("")).loadId("creates the ledger").run();
      own.execute("CHECKPOINT");
      Source source = text("id\n" + lines(1, RECORDS, Integer::toString));
      Loader loader =
          parallel(loader(own.dataSourceVia(proxy.port()), source))
              .workers(workers)
              .commit(Commit.BATCH);
      CountDownLatch crashed = proxy.arm(step, occurrence, server::crashAndRestart);

      LoadReport report;
      try {
        report = loader.run();
      } catch (LoadException failure) {
        crashed.await();
        assertThat(failure.kind()).as(failure.getMessage()).isEqualTo(FailureKind.CONNECTION);
        assertThat(own.value("SELECT count(*) FROM t"))
            .as(failure.getMessage())
            .isEqualTo(Long.toString(failure.report().loaded()));
        report = loader.run();
      }
      assertThat(crashed.await(1, TimeUnit.MINUTES)).as("the crash struck").isTrue();
      assertThat(own.value("SELECT count(*), count(DISTINCT id) FROM t")).isEqualTo("600|600");
      assertThat(report.read()).isEqualTo(RECORDS);
    }
  }
}
