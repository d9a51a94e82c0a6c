package dev.sluice.internal.db;

import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import javax.sql.DataSource;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.TransactionState;

/** Tells a connection inside the caller's transaction from one whose pool has autocommit off. */
final class CallersTransaction {
  private CallersTransaction() {}

  static boolean holds(Connection connection, DataSource source) throws SQLException {
    if (connection.getAutoCommit()) {
      return false;
    }
    boolean open = isOpen(connection);
    // A transaction manager lends its connection through a proxy, even before the first statement.
    // HikariCP's are open after connectionInitSql, and asking it for another could block.
    boolean mayBeManaged =
        (open || Proxy.isProxyClass(connection.getClass()))
            && !source.getClass().getName().startsWith("com.zaxxer.hikari.");
    return (open ? hasWritten(connection) : refusesCommit(connection))
        || (mayBeManaged && isLentAgain(connection, source));
  }

  static boolean isOpen(Connection connection) throws SQLException {
    return connection.unwrap(BaseConnection.class).getTransactionState() != TransactionState.IDLE;
  }

  private static boolean hasWritten(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery("SELECT pg_catalog.txid_current_if_assigned()")) {
      return row.next() && row.getString(1) != null;
    }
  }

  /**
   * JDBC has a connection refuse this within a distributed transaction. Any other has nothing to
   * commit.
   */
  private static boolean refusesCommit(Connection idle) throws SQLException {
    try {
      idle.commit();
      return false;
    } catch (SQLException refused) {
      if (idle.isClosed()) {
        throw refused;
      }
      return true;
    }
  }

  /** No pool lends one connection twice at once. */
  @SuppressWarnings("ReferenceEquality")
  private static boolean isLentAgain(Connection connection, DataSource source) throws SQLException {
    Object own = connection.unwrap(BaseConnection.class).getQueryExecutor();
    try {
      Connection second = source.getConnection();
      try (Connection _ = second == connection ? null : second) {
        return second.unwrap(BaseConnection.class).getQueryExecutor() == own;
      }
    } catch (SQLException poolIsFull) {
      return false;
    }
  }
}
