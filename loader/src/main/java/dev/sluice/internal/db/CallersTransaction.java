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
            && !connection.getClass().getName().startsWith("com.zaxxer.hikari.");
    return (open && hasWritten(connection)) || (mayBeManaged && isLentAgain(connection, source));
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

  /** No pool lends one connection twice at once. */
  @SuppressWarnings("ReferenceEquality")
  private static boolean isLentAgain(Connection connection, DataSource source) throws SQLException {
    Connection second;
    try {
      second = source.getConnection();
    } catch (SQLException poolIsFull) {
      return false;
    }
    try {
      return second.unwrap(BaseConnection.class).getQueryExecutor()
          == connection.unwrap(BaseConnection.class).getQueryExecutor();
    } finally {
      if (second != connection) {
        second.close();
      }
    }
  }
}
