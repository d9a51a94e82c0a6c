package dev.sluice.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag(PgBouncer.TAG)
final class PgBouncerTest {
  @Test
  void clientsShareOneServerSession() throws Exception {
    try (var database = TestDatabase.create();
        var bouncer = PgBouncer.start(database, 1);
        var first = database.dataSourceVia(bouncer.port()).getConnection();
        var second = database.dataSourceVia(bouncer.port()).getConnection()) {
      database.execute("CREATE TABLE t (pid int DEFAULT pg_backend_pid())");
      first.createStatement().execute("INSERT INTO t DEFAULT VALUES");
      second.createStatement().execute("INSERT INTO t DEFAULT VALUES");
      assertThat(database.value("SELECT count(*), count(DISTINCT pid) FROM t")).isEqualTo("2|1");
    }
  }

  @Test
  void reportsAServerThatIsCutOffBehindIt() throws Exception {
    try (var database = TestDatabase.create();
        var proxy = new FaultProxy(database);
        var bouncer = PgBouncer.start(database, proxy, 1);
        var connection = database.dataSourceVia(bouncer.port()).getConnection()) {
      connection.setAutoCommit(false);
      connection.createStatement().execute("CREATE TABLE t AS SELECT 1");
      proxy.arm(FaultProxy.Step.AFTER_COMMIT, 1, FaultProxy.Action.CUT);
      assertThatThrownBy(connection::commit).hasStackTraceContaining("server conn crashed");
      assertThat(database.rows("TABLE t")).containsExactly("1");
    }
  }
}
