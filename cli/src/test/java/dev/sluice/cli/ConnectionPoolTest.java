package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.sluice.connect.ConnectionSettings;
import dev.sluice.testing.FaultProxy;
import dev.sluice.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.postgresql.PGConnection;
import org.postgresql.util.PSQLException;

final class ConnectionPoolTest {
  private final TestDatabase database = TestDatabase.create();

  @AfterEach
  void dropDatabase() {
    database.close();
  }

  @Test
  void opensOneConnectionAtOnceAndLendsThatOneFirst() throws Exception {
    try (var pool = open(database.uri())) {
      List<String> opened = sessions();
      assertThat(opened).hasSize(1);
      try (Connection first = pool.dataSource().getConnection();
          Connection second = pool.dataSource().getConnection()) {
        assertThat(opened).containsExactly(pid(first));
        assertThat(sessions()).contains(pid(first), pid(second));
      }
    }
  }

  @Test
  void failsWithTheDriversOwnError() {
    assertThatExceptionOfType(PSQLException.class)
        .isThrownBy(() -> open(database.uri().replace(database.name(), "sluice_absent")))
        .withMessageContaining("sluice_absent");
  }

  @Test
  void givesTheDriversLastErrorAsTheCauseOfATimeout() throws Exception {
    try (var pool = open(database.uri());
        var other = TestDatabase.create();
        var _ = pool.dataSource().getConnection()) {
      other.execute("ALTER DATABASE " + database.name() + " ALLOW_CONNECTIONS false");
      assertThatExceptionOfType(SQLException.class)
          .isThrownBy(() -> pool.dataSource().getConnection())
          .havingCause()
          .isInstanceOf(PSQLException.class)
          .withMessageContaining(database.name());
    }
  }

  @Test
  void closesWhileTheServerIsSilent() throws Exception {
    try (var proxy = new FaultProxy(database)) {
      var pool = open(database.uriVia(proxy.port()));
      pool.dataSource().getConnection();
      proxy.stallEverything();
      pool.close();
      assertThatExceptionOfType(SQLException.class)
          .isThrownBy(() -> pool.dataSource().getConnection())
          .withMessageContaining("closed");
    }
  }

  private static ConnectionPool open(String uri) throws SQLException {
    return ConnectionPool.open(ConnectionSettings.resolve(uri, Map.of()), 4);
  }

  private List<String> sessions() {
    return database.rows(
        "SELECT pid FROM pg_stat_activity"
            + " WHERE datname = current_database() AND application_name = 'sluice'");
  }

  private static String pid(Connection connection) throws SQLException {
    return Integer.toString(connection.unwrap(PGConnection.class).getBackendPID());
  }
}
