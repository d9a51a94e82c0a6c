package dev.sluice.bench;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;

/** The least that a Java program can do with a server: the floor for a small load. */
public final class JdbcSelect {
  private JdbcSelect() {}

  public static void main(String[] arguments) throws SQLException {
    try (Connection connection = Jdbc.connect("");
        Statement statement = connection.createStatement()) {
      statement.execute("SELECT 1");
    }
  }
}
