package dev.sluice.connect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.embedded.EmbeddedPostgres;
import dev.sluice.testing.FaultProxy;
import dev.sluice.testing.PgBouncer;
import dev.sluice.testing.TestDatabase;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.logging.StreamHandler;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.PGConnection;

/** Connects to a server of its own, which has TLS and Unix sockets. */
final class ConnectingTest {
  private static final String PASSWORD = "s3cret:+ @\\é";
  private static final String ENCRYPTED =
      "SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()";
  private static final String ON_SOCKET = "SELECT inet_server_addr() IS NULL";

  @TempDir private static Path folder;
  private static EmbeddedPostgres server;
  private static TestDatabase database;
  private static SelfSignedCertificate serverIdentity;
  private static SelfSignedCertificate clientIdentity;

  private final Map<String, String> environment = new HashMap<>();
  @TempDir private Path home;

  @BeforeAll
  static void startServer() throws Exception {
    serverIdentity = SelfSignedCertificate.create(folder, "localhost", "RSA");
    clientIdentity = SelfSignedCertificate.create(folder, "certified", "EC");
    Path rules =
        Files.writeString(
            folder.resolve("hba.conf"),
            """
            hostssl all certified all cert
            host all all all scram-sha-256
            local all all scram-sha-256
            """);
    server = EmbeddedPostgres.start(folder.resolve("server"));
    database = TestDatabase.create(server);
    database.execute("CREATE USER certified; CREATE USER loader PASSWORD '" + PASSWORD + "'");
    Map.of(
            "ssl",
            "on",
            "ssl_cert_file",
            serverIdentity.certificate(),
            "ssl_key_file",
            serverIdentity.key(),
            "ssl_ca_file",
            clientIdentity.certificate(),
            "hba_file",
            rules,
            "unix_socket_directories",
            folder + "', '/tmp")
        .forEach(
            (name, value) -> database.execute("ALTER SYSTEM SET " + name + "='" + value + "'"));
    server.crashAndRestart();
  }

  @AfterAll
  static void stopServer() {
    server.close();
  }

  @BeforeEach
  void pointAtTheServer() {
    environment.put("HOME", home.toString());
    environment.put("PGHOST", database.host());
    environment.put("PGPORT", Integer.toString(database.port()));
    environment.put("PGDATABASE", database.name());
    environment.put("PGUSER", "loader");
    environment.put("PGPASSWORD", PASSWORD);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "postgres://loader:s3cret:+%20%40%5C%C3%A9@",
        "password='s3cret:+ @\\\\é'",
        "jdbc:postgresql://127.0.0.1/?password=s3cret:%2B+@%5C%C3%A9"
      })
  void logsInWithoutLoggingThePassword(String db) throws Exception {
    environment.remove("PGPASSWORD");
    var log = new ByteArrayOutputStream();
    var handler = new StreamHandler(log, new SimpleFormatter());
    handler.setLevel(Level.ALL);
    Logger driver = Logger.getLogger("org.postgresql");
    driver.addHandler(handler);
    driver.setLevel(Level.ALL);
    try {
      assertThat(query(db, "SELECT current_user")).isEqualTo("loader");
    } finally {
      driver.setLevel(null);
      driver.removeHandler(handler);
    }
    handler.flush();
    assertThat(log.toString(StandardCharsets.UTF_8)).contains("loader").doesNotContain("s3cret");
  }

  @Test
  void startsWithoutAStatementAndWithoutALastingTimeout() throws Exception {
    try (Connection connection = resolve(null).dataSource().getConnection()) {
      PGConnection driver = connection.unwrap(PGConnection.class);
      assertThat(
              database.value(
                  "SELECT application_name, query FROM pg_stat_activity WHERE pid = "
                      + driver.getBackendPID()))
          .isEqualTo("sluice|");
      assertThat(driver.getPrepareThreshold()).isZero();
      assertThat(connection.getNetworkTimeout()).isZero();
    }
  }

  @Test
  void passesOptionsOnExceptTheDateStyle() throws Exception {
    environment.put("PGOPTIONS", "-c datestyle=German -c search_path=a,\\ b");
    assertThat(query("", "SHOW search_path")).isEqualTo("a, b");
    assertThat(query("", "SHOW datestyle")).isEqualTo("ISO, MDY");
    assertThat(query("jdbc:postgresql://127.0.0.1/?currentSchema=c", "SHOW search_path"))
        .isEqualTo("c");
  }

  @Test
  void tellsAMissingPasswordFromAWrongOne() throws Exception {
    environment.remove("PGPASSWORD");
    assertNeedsPassword();
    assertThat(query(resolve(null).withPassword(PASSWORD), "SELECT 1")).isEqualTo("1");
    assertThatExceptionOfType(SQLException.class)
        .isThrownBy(() -> query("password=wrong", "SELECT 1"))
        .matches(e -> e.getSQLState().equals("28P01") && !ConnectionSettings.needsPassword(e));
  }

  @Test
  void readsAPasswordFileOnlyIfItIsPrivate() throws Exception {
    Path file = storePassword(".pgpass", database.host());
    assertThat(query("", "SELECT current_user")).isEqualTo("loader");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r-----"));
    assertNeedsPassword();
  }

  @Test
  void usesANamedSocketWhateverTheTlsMode() throws Exception {
    environment.put("PGPASSFILE", storePassword("passwords", folder.toString()).toString());
    assertThat(query("sslmode=require host=" + folder, ON_SOCKET)).isEqualTo("t");
  }

  @Test
  void findsTheUsualSocketWhichThePasswordFileCallsLocalhost() throws Exception {
    storePassword(".pgpass", "localhost");
    environment.remove("PGHOST");
    assertThat(query("", ON_SOCKET)).isEqualTo("t");
  }

  @Test
  void connectsThroughAService() throws Exception {
    Path file = Files.writeString(home.resolve("services"), "[near]\nhost=" + folder + "\n");
    environment.put("PGSERVICEFILE", file.toString());
    assertThat(query("service=near", ON_SOCKET)).isEqualTo("t");
  }

  @Test
  void movesOnToTheNextHost() throws Exception {
    assertThat(query("host=" + home + ",127.0.0.1", ON_SOCKET)).isEqualTo("f");
    assertThat(query("target_session_attrs=prefer-standby", "SELECT 1")).isEqualTo("1");
    assertThatThrownBy(() -> query("target_session_attrs=standby", "SELECT 1"))
        .hasMessageContaining("targetServerType");
  }

  @ParameterizedTest
  @CsvSource({"disable, f", "allow, f", "prefer, t", "require, t"})
  void encryptsAsTheModeSays(String mode, String encrypted) throws Exception {
    environment.put("PGSSLMODE", mode);
    assertThat(query("", ENCRYPTED)).isEqualTo(encrypted);
  }

  @Test
  void verifiesTheServer() throws Exception {
    Path root = Files.createDirectory(home.resolve(".postgresql")).resolve("root.crt");
    Files.copy(serverIdentity.certificate(), root);
    assertThat(query("sslmode=verify-ca", ENCRYPTED)).isEqualTo("t");
    assertThat(query("sslmode=verify-full host=localhost", ENCRYPTED)).isEqualTo("t");
    assertThatThrownBy(() -> query("sslmode=verify-full", ENCRYPTED))
        .hasMessageContaining("could not be verified");
    assertThatThrownBy(() -> query("jdbc:postgresql://127.0.0.1/?ssl=true", ENCRYPTED))
        .hasMessageContaining("could not be verified");
    String otherRoot = "sslmode=require sslrootcert=" + clientIdentity.certificate();
    assertThatThrownBy(() -> query(otherRoot, ENCRYPTED)).hasMessageContaining("PKIX");
    assertThatThrownBy(() -> query("sslrootcert=system host=localhost", ENCRYPTED))
        .hasMessageContaining("PKIX");
  }

  @Test
  void logsInWithAClientCertificate() throws Exception {
    environment.remove("PGPASSWORD");
    environment.put("PGSSLCERT", clientIdentity.certificate().toString());
    environment.put("PGSSLKEY", clientIdentity.key().toString());
    assertThat(query("user=certified", "SELECT current_user")).isEqualTo("certified");
  }

  @ParameterizedTest
  @ValueSource(strings = {"disable", "prefer"})
  void givesUpOnASilentServer(String mode) throws Exception {
    try (var proxy = new FaultProxy(database)) {
      proxy.stallEverything();
      String db = "connect_timeout=1 sslmode=" + mode + " port=" + proxy.port();
      assertThatThrownBy(() -> query(db, "SELECT 1"))
          .hasRootCauseInstanceOf(SocketTimeoutException.class);
    }
  }

  @Test
  @Tag(PgBouncer.TAG)
  void sendsNothingThatPgBouncerRefuses() throws Exception {
    environment.put("PGOPTIONS", "-c timezone=CET");
    try (var bouncer = PgBouncer.start(database, 1)) {
      assertThat(query(database.uriVia(bouncer.port()), "SHOW application_name"))
          .isEqualTo("sluice");
    }
  }

  private Path storePassword(String name, String host) throws IOException {
    environment.remove("PGPASSWORD");
    String escaped = PASSWORD.replace("\\", "\\\\").replace(":", "\\:");
    Path file = home.resolve(name);
    Files.writeString(
        file,
        "# note\n*:*:*:other:wrong\n%s:%s:*:loader:%s\n*:*:*:*:wrong\n"
            .formatted(host, database.port(), escaped));
    return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
  }

  private void assertNeedsPassword() {
    assertThatExceptionOfType(SQLException.class)
        .isThrownBy(() -> query(resolve(null), "SELECT 1"))
        .matches(ConnectionSettings::needsPassword);
  }

  private ConnectionSettings resolve(String db) {
    return ConnectionSettings.resolve(db, environment);
  }

  private String query(String db, String sql) throws SQLException {
    return query(resolve(db), sql);
  }

  private static String query(ConnectionSettings settings, String sql) throws SQLException {
    try (Connection connection = settings.dataSource().getConnection();
        var rows = connection.createStatement().executeQuery(sql)) {
      rows.next();
      return rows.getString(1);
    }
  }
}
