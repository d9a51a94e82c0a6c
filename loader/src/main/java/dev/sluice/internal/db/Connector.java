package dev.sluice.internal.db;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Where a load's connections come from: a data source, or the one connection of the caller.
 *
 * @param borrowed the caller's connection, which is never closed
 */
public record Connector(@Nullable DataSource dataSource, @Nullable Connection borrowed) {
  public boolean isSingle() {
    return borrowed != null;
  }

  Connection connect() throws SQLException {
    return borrowed != null ? borrowed : requireNonNull(dataSource).getConnection();
  }
}
