package dev.sluice.internal.db;

import dev.sluice.internal.base.Threads;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import org.postgresql.PGConnection;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A connection on which to ask the server about a load's sessions. It holds no transaction, and
 * never waits for longer than it was told to.
 */
final class SideConnection implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(SideConnection.class);

  private final Connection connection;
  private final boolean wasAutoCommit;
  private final int usualTimeout;

  private SideConnection(Connection connection, Duration patience) throws SQLException {
    this.connection = connection;
    wasAutoCommit = connection.getAutoCommit();
    usualTimeout = connection.getNetworkTimeout();
    connection.setNetworkTimeout(Runnable::run, (int) Math.max(1, patience.toMillis()));
    connection.setAutoCommit(true);
  }

  /**
   * {@code toOpen} bounds the wait for the connection, and {@code patience} that for each answer.
   */
  static SideConnection open(
      Connector connector, Collection<? extends Channel> beside, Duration toOpen, Duration patience)
      throws SQLException {
    var opened = new CompletableFuture<SideConnection>();
    Thread opener =
        Threads.start(
            "side-connect",
            () -> {
              try {
                SideConnection side = connect(connector, beside, patience);
                if (!opened.complete(side)) {
                  side.close();
                }
              } catch (SQLException | RuntimeException e) {
                opened.completeExceptionally(e);
              }
            });
    try {
      return opened.orTimeout(toOpen.toNanos(), TimeUnit.NANOSECONDS).join();
    } catch (CompletionException e) {
      // This takes it out of a full pool's queue.
      opener.interrupt();
      throw new SQLTimeoutException("No further connection is to be had.", e.getCause());
    }
  }

  @SuppressWarnings("ReferenceEquality") // The very same connection is meant.
  private static SideConnection connect(
      Connector connector, Collection<? extends Channel> beside, Duration patience)
      throws SQLException {
    Connection connection = connector.connect();
    PGConnection driver = connection.unwrap(PGConnection.class);
    if (beside.stream().anyMatch(channel -> channel.driver == driver)) {
      // Turning autocommit on would commit the load, and closing might end it.
      throw new SQLException("The data source has only one connection.");
    }
    try {
      return new SideConnection(connection, patience);
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  <R> List<R> query(String sql, Channel.RowMapper<R> mapper) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      // The two share one transaction, so no schema of the user's can capture a name in the second.
      statement.execute(
          "SELECT pg_catalog.set_config('search_path', 'pg_catalog, pg_temp', true); " + sql);
      statement.getMoreResults();
      return Results.mapAll(statement.getResultSet(), mapper);
    }
  }

  boolean sharesAddressWith(Channel channel) throws SQLException {
    Ping own = Ping.of(connection.unwrap(PGConnection.class));
    Ping other = Ping.of(channel.driver);
    return own == null || other == null || own.address().equals(other.address());
  }

  /** Gives the connection back as it came. */
  @Override
  public void close() {
    try (connection) {
      connection.setAutoCommit(wasAutoCommit);
      connection.setNetworkTimeout(Runnable::run, usualTimeout);
    } catch (SQLException e) {
      LOG.debug("Could not close a connection", e);
    }
  }
}
