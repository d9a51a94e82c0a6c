package dev.sluice.connect;

import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.List;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Tries each route in turn. The driver's own list of hosts cannot mix sockets with TCP, or give
 * each host its own password.
 */
final class RoutedDataSource implements DataSource {
  private static final String CANNOT_CONNECT_NOW = "57P03";
  private static final String SET_TIME_ZONE = "SELECT pg_catalog.set_config('TimeZone', ?, false)";

  private final List<Route> routes;
  private final @Nullable String timeZone;

  RoutedDataSource(List<Route> routes, @Nullable String timeZone) {
    this.routes = routes;
    this.timeZone = timeZone;
  }

  @Override
  public Connection getConnection() throws SQLException {
    Connection connection = firstThatConnects();
    if (timeZone == null) {
      return connection;
    }
    // Not in the start-up message, where a load would take it for the JVM's zone.
    try (var set = connection.prepareStatement(SET_TIME_ZONE)) {
      set.setString(1, timeZone);
      set.execute();
      return connection;
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  private Connection firstThatConnects() throws SQLException {
    SQLException earlier = null;
    for (int i = 0; ; i++) {
      try {
        return routes.get(i).connect();
      } catch (SQLException e) {
        if (earlier != null) {
          e.addSuppressed(earlier);
        }
        if (i == routes.size() - 1 || !anotherHostMayDo(e)) {
          throw e;
        }
        earlier = e;
      }
    }
  }

  @Override
  public Connection getConnection(String user, String password) throws SQLException {
    throw new SQLFeatureNotSupportedException("The user is fixed by the connection settings.");
  }

  /** As in libpq, a server that turns the login down ends the search. */
  private static boolean anotherHostMayDo(SQLException e) {
    String state = String.valueOf(e.getSQLState());
    return !(e instanceof MissingPassword)
        && (state.startsWith("08") || state.equals(CANNOT_CONNECT_NOW));
  }

  @Override
  public int getLoginTimeout() {
    return 0;
  }

  /** Has no effect, though pools call it: connect_timeout rules. */
  @Override
  public void setLoginTimeout(int seconds) {}

  @Override
  public @Nullable PrintWriter getLogWriter() {
    return null;
  }

  @Override
  public void setLogWriter(PrintWriter writer) {}

  @Override
  public Logger getParentLogger() {
    return Logger.getLogger("org.postgresql");
  }

  @Override
  public boolean isWrapperFor(Class<?> type) {
    return type.isInstance(this);
  }

  @Override
  public <T> T unwrap(Class<T> type) throws SQLException {
    if (!isWrapperFor(type)) {
      throw new SQLException("Not a wrapper for " + type.getName());
    }
    return type.cast(this);
  }
}
