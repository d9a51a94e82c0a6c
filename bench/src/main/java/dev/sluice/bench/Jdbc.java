package dev.sluice.bench;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Map;

/** Connects with the driver alone, over TCP, to the server in the PG* variables. */
final class Jdbc {
  private Jdbc() {}

  static Connection connect(String urlParameters) throws SQLException {
    Map<String, String> env = System.getenv();
    String url =
        String.join(
            "",
            "jdbc:postgresql://",
            env.getOrDefault("PGHOST", "localhost"),
            ":",
            env.getOrDefault("PGPORT", "5432"),
            "/",
            env.get("PGDATABASE"),
            "?",
            urlParameters);
    String user = env.getOrDefault("PGUSER", System.getProperty("user.name"));
    return DriverManager.getConnection(url, user, env.get("PGPASSWORD"));
  }
}
