package dev.sluice.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.connect.ConnectionSettings;
import dev.sluice.testing.PgBouncer;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

final class ConnectionCapTest extends ClusterTest {
  private static final String WRITERS =
      """
      SELECT count(*) FROM pg_stat_activity
      WHERE datname = current_database() AND wait_event = 'advisory'
      """;
  private static final String SESSIONS_SO_FAR =
      "SELECT sessions FROM pg_stat_database WHERE datname = current_database()";

  /** Every writer stops at a gate in the server, where it can be counted. */
  @Test
  void theCapHoldsAcrossExecutors() throws Exception {
    int cap = LocalCluster.CORES - 1;
    db.execute(
        """
        CREATE DOMAIN gated AS bigint CHECK (pg_advisory_xact_lock_shared(1)::text = '');
        CREATE TABLE t (id gated)
        """);
    CompletableFuture<Void> job;
    try (Connection gate = db.dataSource().getConnection();
        Statement sql = gate.createStatement()) {
      sql.execute("SELECT pg_advisory_lock(1)");
      job =
          CompletableFuture.runAsync(
              writer(spark.range(0, 120, 1, 12)).option("maxConnections", cap)::save);
      while (number(sql, WRITERS) < cap) {
        assertThat(job).isNotDone();
      }
      // New sessions now mean that the last task keeps asking, and keeps being turned away.
      long turnedAway = number(sql, SESSIONS_SO_FAR) + LocalCluster.CORES + 1;
      do {
        assertThat(number(sql, WRITERS)).isEqualTo(cap);
      } while (number(sql, SESSIONS_SO_FAR) < turnedAway);
    }

    job.get();
    assertThat(db.value("SELECT count(*), count(DISTINCT id) FROM t")).isEqualTo("120|120");
  }

  @Test
  @Tag(PgBouncer.TAG)
  void aPoolerIsLeftWithNoLock() throws Exception {
    db.execute("CREATE TABLE t (id bigint)");
    try (var bouncer = PgBouncer.start(db, 4)) {
      DataSource pooler = source(db.uriVia(bouncer.port()));
      try (Connection first = new ConnectionSlots(pooler, "a", 1).await(() -> false)) {
        var tries = new AtomicInteger();
        assertThatThrownBy(
                () -> new ConnectionSlots(pooler, "a", 1).await(() -> tries.incrementAndGet() > 2))
            .isInstanceOf(InterruptedException.class);
        first.commit();
      }
      writer(spark.range(0, 150_000, 1, 2))
          .option("url", db.uriVia(bouncer.port()))
          .option("maxConnections", 1)
          .save();

      assertThat(db.value("SELECT count(*), count(DISTINCT id) FROM t")).isEqualTo("150000|150000");
      assertThat(
              db.rows(
                  "SELECT objid FROM pg_locks JOIN pg_database d ON d.oid = database"
                      + " WHERE locktype = 'advisory' AND datname = current_database()"))
          .isEmpty();
    }
  }

  /** The jar under test has its own copy of the driver. */
  private static DataSource source(String uri) {
    return ConnectionSettings.resolve(uri, Map.of()).dataSource();
  }

  private static long number(Statement sql, String query) throws SQLException {
    try (ResultSet row = sql.executeQuery(query)) {
      row.next();
      return row.getLong(1);
    }
  }

  @Test
  void aWaitingTaskCanBeCancelledAndAnotherWriteIsNotHeldUp() throws Exception {
    var tries = new AtomicInteger();
    try (Connection first = new ConnectionSlots(source(db.uri()), "a", 1).await(() -> false);
        Connection other = new ConnectionSlots(source(db.uri()), "b", 1).await(() -> false)) {
      var second = new ConnectionSlots(source(db.uri()), "a", 1);

      assertThatThrownBy(() -> second.await(() -> tries.incrementAndGet() > 2))
          .isInstanceOf(InterruptedException.class);
      assertThat(other).isNotSameAs(first);
    }
  }

  @Test
  void aFullServerIsAskedAgain() throws Exception {
    String role = db.createRole();
    db.execute("ALTER ROLE " + role + " CONNECTION LIMIT 0");
    var tries = new AtomicInteger();

    try (Connection connection =
        new ConnectionSlots(
                source(db.uri().replaceFirst("//[^@]*@", "//" + role + ":" + role + "@")), "a", 1)
            .await(() -> {
              if (tries.incrementAndGet() == 2) {
                db.execute("ALTER ROLE " + role + " CONNECTION LIMIT 1");
              }
              return false;
            })) {
      assertThat(connection.isValid(0)).isTrue();
      assertThat(tries).hasValue(2);
    }
  }
}
