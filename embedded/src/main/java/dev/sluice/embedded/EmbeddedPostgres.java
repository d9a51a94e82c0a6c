package dev.sluice.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.Optional;

/**
 * A PostgreSQL 18 server whose programs, data and password live in one folder. It listens on a free
 * loopback port.
 *
 * <p>The server has its own process group and no shutdown hook, so Ctrl-C does not stop it under a
 * load that is still rolling back. The owner must call {@link #close}; failing that, the next
 * {@link #start} in the folder stops it.
 */
public final class EmbeddedPostgres implements AutoCloseable {
  private final ServerFolder folder;
  private final Cluster cluster;
  private final String password;
  private final int port;
  private boolean closed;

  private EmbeddedPostgres(ServerFolder folder, int wantedPort) throws IOException {
    this.folder = folder;
    password = folder.password();
    cluster = new Cluster(folder, Programs.installIn(folder));
    cluster.createIfAbsent();
    cluster.stopLeftoverServer();
    port = freePort(wantedPort);
    cluster.start(port);
  }

  /**
   * Starts the server in {@code dir}, which is new, empty or left by an earlier run.
   *
   * @throws IOException with a message for the user, if the folder holds other files, is in use, or
   *     the server does not start
   */
  public static EmbeddedPostgres start(Path dir) throws IOException {
    return start(dir, 0);
  }

  /** As {@link #start(Path)}, on this port, or on any free one if it is 0. */
  public static EmbeddedPostgres start(Path dir, int port) throws IOException {
    ServerFolder folder = ServerFolder.claim(dir);
    try {
      return new EmbeddedPostgres(folder, port);
    } catch (IOException | RuntimeException e) {
      folder.close();
      throw e;
    }
  }

  /**
   * Returns the {@link #uri} of the server in {@code dir}, if its owner has called {@link #share}.
   */
  public static Optional<String> servedIn(Path dir) throws IOException {
    return ServerFolder.findShared(dir).map(shared -> uri(shared.password(), shared.port()));
  }

  /**
   * Lets other programs use the server until it is closed.
   *
   * @return a URI for psql, which names a file in place of the password
   */
  public String share() throws IOException {
    String passFile =
        URLEncoder.encode(folder.passFile(Cluster.SUPERUSER).toString(), UTF_8)
            .replace("+", "%20")
            .replace("%2F", "/");
    folder.share(port);
    return "postgres://%s@%s:%s/postgres?passfile=%s"
        .formatted(Cluster.SUPERUSER, Cluster.ADDRESS, port, passFile);
  }

  /** The file that holds the superuser's password. */
  public Path passwordFile() throws IOException {
    return folder.passwordFile();
  }

  /** Says whether the server's process is still there. */
  public boolean isRunning() throws IOException {
    return cluster.isRunning();
  }

  /** The superuser's {@code postgres://} URI. It contains the password. */
  public String uri() {
    return uri(password, port);
  }

  private static String uri(String password, int port) {
    return "postgres://%s:%s@%s:%s/postgres?sslmode=disable"
        .formatted(Cluster.SUPERUSER, password, Cluster.ADDRESS, port);
  }

  /** The loopback port that the server listens on. */
  public int port() {
    return port;
  }

  /** For tests: stops the server without a checkpoint, and lets it recover on the same port. */
  public synchronized void crashAndRestart() {
    if (closed) {
      throw new IllegalStateException("The embedded server is closed.");
    }
    try {
      cluster.crash();
      cluster.start(port);
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  /** Rolls back open transactions, shuts down cleanly and frees the folder. May be repeated. */
  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    try (folder) {
      folder.stopSharing();
      cluster.stop();
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  private static int freePort(int wanted) throws IOException {
    try (var socket = new ServerSocket(wanted, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    } catch (BindException e) {
      throw new IOException("Cannot listen on port " + wanted + ": " + e.getMessage() + ".", e);
    }
  }
}
