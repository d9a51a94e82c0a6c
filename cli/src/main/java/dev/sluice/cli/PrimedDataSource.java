package dev.sluice.cli;

import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Connects once when it is made, which proves the settings, and hands that connection out first.
 */
final class PrimedDataSource implements DataSource {
  private final DataSource source;
  private final AtomicReference<@Nullable Connection> unclaimed;

  PrimedDataSource(DataSource source) throws SQLException {
    this.source = source;
    unclaimed = new AtomicReference<>(source.getConnection());
  }

  void closeUnclaimed() {
    Connection first = unclaimed.getAndSet(null);
    try {
      if (first != null) {
        first.close();
      }
    } catch (SQLException expected) {
      // It was never used, so nothing is lost.
    }
  }

  @Override
  public Connection getConnection() throws SQLException {
    Connection first = unclaimed.getAndSet(null);
    return first != null ? first : source.getConnection();
  }

  @Override
  public Connection getConnection(String user, String password) throws SQLException {
    return source.getConnection(user, password);
  }

  @Override
  public int getLoginTimeout() throws SQLException {
    return source.getLoginTimeout();
  }

  @Override
  public void setLoginTimeout(int seconds) throws SQLException {
    source.setLoginTimeout(seconds);
  }

  @Override
  public PrintWriter getLogWriter() throws SQLException {
    return source.getLogWriter();
  }

  @Override
  public void setLogWriter(PrintWriter writer) throws SQLException {
    source.setLogWriter(writer);
  }

  @Override
  public Logger getParentLogger() throws SQLFeatureNotSupportedException {
    return source.getParentLogger();
  }

  @Override
  public boolean isWrapperFor(Class<?> type) throws SQLException {
    return source.isWrapperFor(type);
  }

  @Override
  public <T> T unwrap(Class<T> type) throws SQLException {
    return source.unwrap(type);
  }
}
