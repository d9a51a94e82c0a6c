package dev.sluice.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.postgresql.PostgreSQLContainer;

/** The PostgreSQL server that the tests of one JVM share. */
public final class TestServer {
  private static final String VARIABLE = "SLUICE_TEST_DB";
  private static final String IMAGE = "postgres:18";
  private static final String LOGICAL_WAL = "wal_level=logical";

  private static @Nullable TestServer shared;

  private final Login superuser;

  private TestServer(String origin, Login superuser) {
    this.superuser = superuser;
    String version = superuser.run("SHOW server_version").get(0);
    System.err.println("Tests use PostgreSQL " + version + " from " + origin + ": " + superuser);
  }

  /**
   * The server whose superuser URI is in {@code SLUICE_TEST_DB}, else a container where Docker
   * answers, else the embedded server. One that is started here ends with the JVM.
   */
  public static synchronized TestServer shared() {
    if (shared == null) {
      shared = choose();
    }
    return shared;
  }

  /** The superuser's URI for the maintenance database. */
  public String uri() {
    return superuser.uri();
  }

  Login superuser() {
    return superuser;
  }

  private static TestServer choose() {
    String named = System.getenv(VARIABLE);
    if (named != null && !named.isEmpty()) {
      return new TestServer(VARIABLE, Login.parse(named));
    }
    return DockerClientFactory.instance().isDockerAvailable()
        ? new TestServer("Testcontainers", startContainer())
        : new TestServer("the embedded server", startEmbedded());
  }

  private static Login startContainer() {
    var container = new PostgreSQLContainer(IMAGE); // Testcontainers removes it after the JVM.
    container.setCommand("postgres", "-c", "fsync=off", "-c", LOGICAL_WAL);
    container.start();
    return new Login(
        container.getHost(),
        container.getMappedPort(PostgreSQLContainer.POSTGRESQL_PORT),
        container.getUsername(),
        container.getPassword(),
        container.getDatabaseName(),
        "");
  }

  private static Login startEmbedded() {
    try {
      return PrivateServer.start(LOGICAL_WAL).superuser();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
