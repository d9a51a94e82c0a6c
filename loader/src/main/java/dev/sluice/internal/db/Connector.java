package dev.sluice.internal.db;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Where a load's connections come from: a data source, or the one connection of the caller.
 *
 * @param borrowed the caller's connection, which no session closes
 * @param lender the load that lent that connection, and still keeps watch over it
 */
public record Connector(
    @Nullable DataSource dataSource, @Nullable Connection borrowed, @Nullable Sessions lender) {
  public Connector(@Nullable DataSource dataSource, @Nullable Connection borrowed) {
    this(dataSource, borrowed, null);
  }

  public boolean isSingle() {
    return borrowed != null;
  }

  Connection connect() throws SQLException {
    return borrowed != null ? borrowed : requireNonNull(dataSource).getConnection();
  }

  /**
   * Returns this, or the connection that it has just given if that is in the caller's transaction.
   */
  Connector settle(Connection given) throws SQLException {
    return borrowed == null && CallersTransaction.holds(given, requireNonNull(dataSource))
        ? new Connector(null, given)
        : this;
  }

  /**
   * Returns a connector that leads other threads into the transaction of this one, if it has one.
   */
  public Connector forOtherThreads() {
    if (isSingle()) {
      return this;
    }
    try {
      Connection given = connect();
      Connector settled = this;
      try {
        settled = settle(given);
        return settled;
      } finally {
        if (!settled.isSingle()) {
          given.close();
        }
      }
    } catch (SQLException e) {
      // A transaction's connection is already made, so there is none. The first write reports this.
      return this;
    }
  }
}
