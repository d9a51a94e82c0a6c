package dev.sluice.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.URLEncoder;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import org.postgresql.ds.PGSimpleDataSource;
import org.postgresql.jdbc.PreferQueryMode;

/** One way into one database. It is independent of the connection code that the tests try. */
record Login(String host, int port, String user, String password, String database, String query) {
  static final String LOOPBACK = "127.0.0.1";

  static Login parse(String text) {
    URI uri = URI.create(text);
    if (uri.getHost() == null || uri.getUserInfo() == null) {
      throw new IllegalArgumentException("Expected postgres://user:password@host:port/database");
    }
    String[] credentials = uri.getUserInfo().split(":", 2);
    return new Login(
        uri.getHost(),
        uri.getPort() < 0 ? 5432 : uri.getPort(),
        credentials[0],
        credentials.length > 1 ? credentials[1] : "",
        uri.getPath().length() > 1 ? uri.getPath().substring(1) : "postgres",
        uri.getRawQuery() == null ? "" : "?" + uri.getRawQuery());
  }

  Login in(String otherDatabase) {
    return new Login(host, port, user, password, otherDatabase, query);
  }

  Login as(String role, String rolePassword) {
    return new Login(host, port, role, rolePassword, database, query);
  }

  Login via(int proxyPort) {
    return new Login(LOOPBACK, proxyPort, user, password, database, "?sslmode=disable");
  }

  String uri() {
    return "postgres://" + encode(user) + ":" + encode(password) + "@" + location();
  }

  PGSimpleDataSource dataSource() {
    var source = new PGSimpleDataSource();
    source.setUrl("jdbc:postgresql://" + location());
    source.setUser(user);
    source.setPassword(password);
    source.setPrepareThreshold(0); // PgBouncer keeps no prepared statements.
    return source;
  }

  /** Runs statements in time zone UTC, and returns the rows of those that have any. */
  List<String> run(String sql) {
    PGSimpleDataSource source = dataSource();
    source.setPreferQueryMode(PreferQueryMode.SIMPLE); // Values arrive as the server's text.
    try (Connection connection = source.getConnection()) {
      run(connection, "SET TIME ZONE 'UTC'");
      return run(connection, sql);
    } catch (SQLException e) {
      throw new IllegalStateException(e.getMessage() + "\nin: " + sql, e);
    }
  }

  static List<String> run(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      List<String> rows = new ArrayList<>();
      for (boolean hasRows = statement.execute(sql);
          hasRows || statement.getUpdateCount() >= 0;
          hasRows = statement.getMoreResults()) {
        if (hasRows) {
          addRows(statement.getResultSet(), rows);
        }
      }
      return rows;
    }
  }

  /** Polls until the condition holds, since the server offers no latch. An interrupt ends it. */
  void await(String condition) {
    try (Connection connection = dataSource().getConnection();
        Statement statement = connection.createStatement()) {
      while (true) {
        try (ResultSet result = statement.executeQuery("SELECT " + condition)) {
          if (result.next() && result.getBoolean(1)) {
            return;
          }
        }
        Thread.sleep(5);
      }
    } catch (SQLException | InterruptedException e) {
      throw new IllegalStateException("Waited in vain for: " + condition, e);
    }
  }

  @Override
  public String toString() {
    return user + "@" + location();
  }

  private String location() {
    return host + ":" + port + "/" + encode(database) + query;
  }

  private static void addRows(ResultSet result, List<String> rows) throws SQLException {
    int columns = result.getMetaData().getColumnCount();
    while (result.next()) {
      var row = new StringJoiner("|");
      for (int column = 1; column <= columns; column++) {
        row.add(Objects.requireNonNullElse(result.getString(column), "∅"));
      }
      rows.add(row.toString());
    }
  }

  private static String encode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }
}
