package dev.sluice.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.time.Duration;
import org.junit.jupiter.api.Test;

final class PrivateServerTest {
  @Test
  void aCrashLosesWhatIsNotFlushed() throws Exception {
    try (var server = PrivateServer.start("work_mem = 5MB")) {
      var database = TestDatabase.create(server);
      database.execute("CREATE TABLE t AS SELECT 1 n; CREATE UNLOGGED TABLE u AS SELECT 1 n");
      server.crashAndRestart();
      assertThat(database.rows("TABLE t; TABLE u; SHOW work_mem")).containsExactly("1", "5MB");
    }
  }

  @Test
  void aStandbyLagsCatchesUpAndTakesOver() throws Exception {
    try (var primary = PrivateServer.start();
        var standby = primary.startStandby();
        var proxy = new FaultProxy(primary.address(), Duration.ZERO)) {
      var database = TestDatabase.create(primary);
      database.execute("CREATE TABLE t AS SELECT 1 n");
      standby.catchUpWith(primary);
      TestDatabase replica = database.on(standby);
      assertThatThrownBy(() -> replica.execute("DELETE FROM t")).hasMessageContaining("read-only");

      standby.stopReplication();
      database.execute("INSERT INTO t VALUES (2)");
      assertThat(replica.rows("TABLE t")).containsExactly("1");
      standby.catchUpWith(primary);
      assertThat(replica.rows("TABLE t")).containsExactly("1", "2");

      standby.stopReplication();
      database.execute("INSERT INTO t VALUES (3)");
      standby.promote();
      proxy.redirectTo(standby.address());
      try (Connection connection = database.dataSourceVia(proxy.port()).getConnection()) {
        connection.createStatement().execute("INSERT INTO t VALUES (4)");
      }
      assertThat(replica.rows("TABLE t")).containsExactly("1", "2", "4");
    }
  }
}
