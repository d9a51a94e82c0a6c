package dev.sluice.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class EmbeddedPostgresTest {
  // Shared, because setting a folder up takes seconds.
  private static Path dir;

  @BeforeAll
  static void chooseFolder(@TempDir Path parent) {
    dir = parent.resolve("a new folder");
  }

  @Test
  void isPrivateAndDurable() throws Exception {
    try (var server = EmbeddedPostgres.start(dir)) {
      assertThat(query(server, "SHOW server_version")).startsWith("18.");
      assertThat(query(server, "SHOW listen_addresses")).isEqualTo("127.0.0.1");
      assertThat(query(server, "SHOW unix_socket_directories")).isEmpty();
      assertThat(query(server, "SHOW fsync")).isEqualTo("on");
      assertThat(query(server, "SELECT upper('é')")).isEqualTo("É");
      assertThat(query(server, "SELECT array_agg(DISTINCT auth_method) FROM pg_hba_file_rules"))
          .isEqualTo("{scram-sha-256}");
      assertThatThrownBy(() -> connect(server.port(), "wrong"))
          .hasMessageContaining("password authentication failed");
      assertThat(Files.getPosixFilePermissions(dir.resolve("password")))
          .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }
  }

  @Test
  void keepsDataAcrossACrashAndBetweenRuns() throws Exception {
    try (var server = EmbeddedPostgres.start(dir);
        Connection connection = connect(server)) {
      connection.createStatement().execute("CREATE TABLE kept AS SELECT 7 AS n");
      connection.createStatement().execute("CREATE UNLOGGED TABLE lost AS SELECT 7 AS n");
      server.crashAndRestart();
      assertThat(query(server, "SELECT count(*) FROM lost")).isEqualTo("0");
      query(server, "INSERT INTO lost VALUES (8) RETURNING n");
    }
    try (var server = EmbeddedPostgres.start(dir)) {
      assertThat(query(server, "SELECT n FROM kept")).isEqualTo("7");
      // Only a clean shutdown keeps an unlogged table's rows.
      assertThat(query(server, "SELECT n FROM lost")).isEqualTo("8");
    }
  }

  @Test
  void stopsOnAnInterruptedThread() throws Exception {
    var server = EmbeddedPostgres.start(dir);
    Thread.currentThread().interrupt();
    server.close();
    assertThat(Thread.interrupted()).isTrue();
    assertThat(dir.resolve("data/postmaster.pid")).doesNotExist();
  }

  @Test
  void refusesAFolderThatThisProcessUses() throws Exception {
    try (var server = EmbeddedPostgres.start(dir)) {
      assertRefused(dir, "in use by another run");
      assertThat(query(server, "SELECT 1")).isEqualTo("1");
    }
  }

  @Test
  void refusesALiveOwnerAndTakesOverFromAKilledOne() throws Exception {
    Process owner = java(Owner.class, dir.toString());
    try {
      assertThat(owner.inputReader(UTF_8).readLine()).isEqualTo("started");
      assertRefused(dir, "in use by another run");
    } finally {
      owner.destroyForcibly().waitFor();
    }
    assertThat(dir.resolve("data/postmaster.pid")).exists();
    try (var server = EmbeddedPostgres.start(dir)) {
      assertThat(query(server, "SELECT 1")).isEqualTo("1");
    }
  }

  @Test
  void sparesAnUnrelatedProcessNamedByAStalePidFile() throws Exception {
    EmbeddedPostgres.start(dir).close();
    Process unrelated = new ProcessBuilder("cat").start();
    try {
      Files.writeString(dir.resolve("data/postmaster.pid"), unrelated.pid() + "\n");
      EmbeddedPostgres.start(dir).close();
      assertThat(unrelated.isAlive()).isTrue();
    } finally {
      unrelated.destroy();
    }
  }

  @Test
  void leavesAForeignFolderUntouched(@TempDir Path foreign) throws Exception {
    Path file = Files.writeString(foreign.resolve("notes.txt"), "mine");
    var permissions = PosixFilePermissions.fromString("rwxr-xr-x");
    Files.setPosixFilePermissions(foreign, permissions);
    assertRefused(foreign, "Name a new or empty folder");
    assertRefused(file, "Name a new or empty folder");
    assertThat(foreign.toFile().list()).containsExactly("notes.txt");
    assertThat(Files.getPosixFilePermissions(foreign)).isEqualTo(permissions);
  }

  @Test
  void refusesAnotherFormat(@TempDir Path newer) throws Exception {
    Files.writeString(newer.resolve("sluice-format"), "2\n");
    assertRefused(newer, "is in format 2");
  }

  @Test
  void refusesAPathThatAShellWouldExpand(@TempDir Path parent) {
    assertRefused(parent.resolve("$x"), "the path has a");
    assertThat(parent).isEmptyDirectory();
  }

  /** Holds the folder until it is killed. */
  static final class Owner {
    private Owner() {}

    public static void main(String[] arguments) throws IOException {
      try (var _ = EmbeddedPostgres.start(Path.of(arguments[0]))) {
        System.out.println("started");
        System.in.readAllBytes();
      }
    }
  }

  private static Process java(Class<?> main, String argument) throws IOException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String classPath = System.getProperty("java.class.path");
    return new ProcessBuilder(java, "-cp", classPath, main.getName(), argument)
        .redirectErrorStream(true)
        .start();
  }

  private static void assertRefused(Path folder, String message) {
    assertThatIOException()
        .isThrownBy(() -> EmbeddedPostgres.start(folder))
        .withMessageContaining(message);
  }

  private static String query(EmbeddedPostgres server, String sql) throws SQLException {
    try (Connection connection = connect(server);
        var rows = connection.createStatement().executeQuery(sql)) {
      rows.next();
      return rows.getString(1);
    }
  }

  private static Connection connect(EmbeddedPostgres server) throws SQLException {
    return connect(server.port(), URI.create(server.uri()).getUserInfo().split(":", 2)[1]);
  }

  private static Connection connect(int port, String password) throws SQLException {
    return DriverManager.getConnection(
        "jdbc:postgresql://127.0.0.1:" + port + "/postgres", "postgres", password);
  }
}
