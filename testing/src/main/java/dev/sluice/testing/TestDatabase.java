package dev.sluice.testing;

import dev.sluice.embedded.EmbeddedPostgres;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.sql.DataSource;

/**
 * An empty UTF8 database that is dropped on close. SQL runs as the superuser, on a new connection
 * each time; a failure is an {@link IllegalStateException} caused by the driver's exception.
 */
public final class TestDatabase implements AutoCloseable {
  private final Login maintenance;
  private final Login login;
  private final List<String> roles = new CopyOnWriteArrayList<>();

  private TestDatabase(Login maintenance, String name) {
    this.maintenance = maintenance;
    login = maintenance.in(name);
  }

  private static TestDatabase create(Login maintenance) {
    String name = uniqueName("test");
    maintenance.run("CREATE DATABASE " + name + " TEMPLATE template0 ENCODING 'UTF8'");
    return new TestDatabase(maintenance, name);
  }

  /** Creates a database on the {@linkplain TestServer#shared shared server}. */
  public static TestDatabase create() {
    return create(TestServer.shared().superuser());
  }

  /** Creates a database on a server that the test may crash or reconfigure. */
  public static TestDatabase create(EmbeddedPostgres server) {
    return create(Login.parse(server.uri()));
  }

  /** Creates a database on a primary that the test may crash, reconfigure or replicate. */
  public static TestDatabase create(PrivateServer server) {
    return create(server.superuser());
  }

  /** This database as a standby of its server has it. */
  public TestDatabase on(PrivateServer standby) {
    return new TestDatabase(standby.superuser(), name());
  }

  /** Unpooled connections as the superuser. */
  public DataSource dataSource() {
    return login.dataSource();
  }

  public DataSource dataSourceAs(String role, String password) {
    return login.as(role, password).dataSource();
  }

  /** Connections without TLS through a proxy on a loopback port. */
  public DataSource dataSourceVia(int port) {
    return login.via(port).dataSource();
  }

  /** A {@code postgres://} URI with the superuser's password. It may end in a query. */
  public String uri() {
    return login.uri();
  }

  public String uriVia(int port) {
    return login.via(port).uri();
  }

  public String name() {
    return login.database();
  }

  public String host() {
    return login.host();
  }

  public int port() {
    return login.port();
  }

  public String user() {
    return login.user();
  }

  public String password() {
    return login.password();
  }

  /** Creates a login role with no privileges, whose password is its name, and returns the name. */
  public String createRole() {
    String role = uniqueName("role");
    maintenance.run("CREATE ROLE " + role + " LOGIN PASSWORD '" + role + "'");
    roles.add(role);
    return role;
  }

  /** Runs one or more statements. */
  public void execute(String sql) {
    login.run(sql);
  }

  /** The rows in the server's text, in time zone UTC: fields joined by |, and NULL as ∅. */
  public List<String> rows(String sql) {
    return login.run(sql);
  }

  /** The same, as a connection sees them in its transaction and time zone. */
  public static List<String> rows(Connection connection, String sql) throws SQLException {
    return Login.run(connection, sql);
  }

  /** The only row of a query, written as by {@link #rows}. */
  public String value(String sql) {
    List<String> rows = rows(sql);
    if (rows.size() != 1) {
      throw new IllegalStateException("Expected one row, found " + rows.size() + " in: " + sql);
    }
    return rows.get(0);
  }

  /** Returns once the SQL condition holds. */
  public void await(String condition) {
    login.await(condition);
  }

  /** The server's major version. */
  public int version() {
    return Integer.parseInt(value("SHOW server_version_num")) / 10_000;
  }

  /** Drops the database, ending its sessions, and the roles made for it. */
  @Override
  public void close() {
    maintenance.run("DROP DATABASE IF EXISTS " + name() + " WITH (FORCE)");
    for (String role : roles) {
      maintenance.run("DROP OWNED BY " + role + "; DROP ROLE " + role);
    }
    roles.clear();
  }

  private static String uniqueName(String kind) {
    return "sluice_" + kind + "_" + Long.toHexString(UUID.randomUUID().getLeastSignificantBits());
  }
}
