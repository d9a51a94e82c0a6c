package dev.sluice.cli;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.sluice.connect.ConnectionSettings;
import java.sql.SQLException;
import javax.sql.DataSource;

/** The command's connections. The first is opened at once, and the others on demand. */
final class ConnectionPool implements AutoCloseable {
  private static final long BORROW_TIMEOUT_MILLIS = 5_000;
  private static final long VALIDATION_TIMEOUT_MILLIS = 2_000;
  private static final long CLOSE_TIMEOUT_MILLIS = 500;

  private final PrimedDataSource source;
  private final HikariDataSource pool;

  private ConnectionPool(PrimedDataSource source, int maxConnections) {
    this.source = source;
    var config = new HikariConfig();
    config.setPoolName("sluice");
    config.setDataSource(source);
    config.setMaximumPoolSize(maxConnections);
    config.setMinimumIdle(0);
    // HikariCP's own start-up check would discard its connection, and wait a second on failure.
    config.setInitializationFailTimeout(-1);
    config.setConnectionTimeout(BORROW_TIMEOUT_MILLIS);
    config.setValidationTimeout(VALIDATION_TIMEOUT_MILLIS);
    pool = new HikariDataSource(config);
  }

  /**
   * Connects, asking on the terminal for a password if the server wants one.
   *
   * @throws SQLException the driver's own error, without a retry
   */
  static ConnectionPool open(ConnectionSettings settings, int maxConnections) throws SQLException {
    try {
      return new ConnectionPool(new PrimedDataSource(settings.dataSource()), maxConnections);
    } catch (SQLException e) {
      if (!ConnectionSettings.needsPassword(e)) {
        throw e;
      }
      String password = PasswordPrompt.ask("Password for " + settings + ": ").orElseThrow(() -> e);
      return open(settings.withPassword(password), maxConnections);
    }
  }

  /** Its {@code getConnection} gives up after 5 s, with the driver's last error as the cause. */
  DataSource dataSource() {
    return pool;
  }

  /** Waits half a second at most: HikariCP can wait much longer for a silent server. */
  @Override
  public void close() {
    Runnable closeAll =
        () -> {
          pool.close();
          source.closeUnclaimed();
        };
    var closer = new Thread(closeAll, "sluice-pool-close");
    closer.setDaemon(true);
    closer.start();
    try {
      closer.join(CLOSE_TIMEOUT_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
