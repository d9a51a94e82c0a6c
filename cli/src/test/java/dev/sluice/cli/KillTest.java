package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.FaultProxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Signals and kill -9, at moments that a lock or the proxy pins down. */
class KillTest extends CommandFixture {
  private static final String WAITING =
      "EXISTS (SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'advisory')";

  private Connection closedGate() throws SQLException {
    Connection connection = db.dataSource().getConnection();
    try (Statement statement = connection.createStatement()) {
      statement.execute("SELECT pg_advisory_lock(1)");
    }
    return connection;
  }

  @Test
  void sigtermCancelsTheServersWorkAndSaysWhatIsCommitted() throws Exception {
    db.execute("CREATE TABLE t (id int CHECK (pg_advisory_xact_lock_shared(1) IS NOT NULL))");
    write("in.csv", "id\n1\n");
    try (Connection gate = closedGate()) {
      Process process = sluice.start("load", "in.csv", "-t", "t");
      db.await(WAITING);
      process.destroy();
      Command.Outcome outcome = sluice.finish(process);
      assertThat(outcome.err()).contains("cancelled", "Nothing was loaded");
      assertThat(outcome.status()).isEqualTo(1);
      db.await("NOT " + WAITING);
      assertThat(gate.isClosed()).isFalse();
    }
    assertThat(db.rows("TABLE t")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "end,BEFORE_COMMIT,1",
    "end,AFTER_COMMIT,1",
    "end,AFTER_COMMIT,2",
    "batch,BEFORE_COMMIT,9",
    "batch,AFTER_COMMIT,9",
    "batch,MID_COPY,40"
  })
  void theSameCommandFinishesAKilledLoadExactlyOnce(
      String commit, FaultProxy.Step step, int occurrence) throws Exception {
    db.execute("CREATE TABLE t (id int); " + Files.readString(Path.of("../sql/ledger.sql")));
    write("in.csv", "id", 200_000, n -> n % 1000 == 0 ? "bad" + n : Integer.toString(n));
    String load = "load in.csv -t t --max-errors 500 --rejects bad.csv --json --commit " + commit;
    try (var proxy = new FaultProxy(db)) {
      var started = new CompletableFuture<Process>();
      CountDownLatch killed =
          proxy.arm(step, occurrence, () -> started.join().destroyForcibly().onExit().join());
      started.complete(
          new Command(folder, db.uriVia(proxy.port()))
              .start((load + " --workers 3 --batch-size 500").split(" ", -1)));
      killed.await();
    }
    Command.Outcome outcome = sluice.run((load + " --workers 2 --batch-size 777").split(" ", -1));
    assertThat(outcome.out()).as(outcome.err()).contains("\"read\":200000,", "\"rejected\":200,");
    assertThat(
            db.rows(
                "SELECT count(*), count(DISTINCT id), (SELECT count(*) FROM sluice_state.ledger) FROM t"))
        .containsExactly("199800|199800|0");
    assertThat(Files.readAllLines(folder.resolve("bad.csv"))).hasSize(201).doesNotHaveDuplicates();
    assertThat(Files.readAllLines(folder.resolve("bad.csv.reasons.jsonl"))).hasSize(200);
  }

  @Test
  void aKillDuringTheIndexBuildLeavesSchemaAndRows() throws Exception {
    db.execute(
        """
        CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (0);
        CREATE FUNCTION gated(int) RETURNS int IMMUTABLE LANGUAGE plpgsql AS 'BEGIN PERFORM pg_advisory_xact_lock_shared(1); RETURN $1; END';
        CREATE INDEX slow ON t (gated(id))
        """);
    String schema =
        "SELECT indexrelid, pg_get_indexdef(indexrelid), indisvalid, indisprimary FROM pg_index WHERE indrelid = 't'::regclass ORDER BY 1";
    List<String> before = db.rows(schema);
    write("in.csv", "id", 1000, Integer::toString);
    try (Connection gate = closedGate()) {
      Process process =
          sluice.start("load", "in.csv", "-t", "t", "--mode", "replace", "--defer", "indexes");
      db.await(WAITING.replace("'advisory'", "'advisory' AND query LIKE '%CREATE INDEX slow%'"));
      process.destroyForcibly().waitFor();
      assertThat(gate.isClosed()).isFalse();
    }
    assertThat(db.rows("TABLE t")).containsExactly("0");
    assertThat(db.rows(schema)).isEqualTo(before);
  }

  @Test
  void theNextLoadClearsTheHiddenTableOfAKilledCreate() throws Exception {
    write("in.csv", "id", 5000, Integer::toString);
    String tables = "SELECT tablename FROM pg_tables WHERE schemaname = 'public'";
    try (var proxy = new FaultProxy(db)) {
      var started = new CompletableFuture<Process>();
      CountDownLatch killed =
          proxy.arm(
              FaultProxy.Step.MID_COPY, 1, () -> started.join().destroyForcibly().onExit().join());
      started.complete(
          new Command(folder, db.uriVia(proxy.port()))
              .start(
                  "load",
                  "in.csv",
                  "-t",
                  "t",
                  "--create",
                  "--workers",
                  "2",
                  "--batch-size",
                  "100"));
      killed.await();
    }
    assertThat(db.rows(tables)).singleElement().asString().startsWith("sluice_scratch_");
    db.await(
        "NOT EXISTS (SELECT FROM pg_stat_activity WHERE datname = current_database() AND backend_type = 'client backend' AND xact_start IS NOT NULL AND pid <> pg_backend_pid())");
    assertThat(sluice.run("load", "in.csv", "-t", "t", "--create").status()).isZero();
    assertThat(db.rows(tables)).containsExactly("t");
  }
}
