package dev.sluice.embedded;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;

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

  private EmbeddedPostgres(ServerFolder folder) throws IOException {
    this.folder = folder;
    password = folder.password();
    cluster = new Cluster(folder, Programs.installIn(folder));
    cluster.createIfAbsent();
    cluster.stopLeftoverServer();
    port = freePort();
    cluster.start(port);
  }

  /**
   * Starts the server in {@code dir}, which is new, empty or left by an earlier run.
   *
   * @throws IOException with a message for the user, if the folder holds other files, is in use, or
   *     the server does not start
   */
  public static EmbeddedPostgres start(Path dir) throws IOException {
    ServerFolder folder = ServerFolder.claim(dir);
    try {
      return new EmbeddedPostgres(folder);
    } catch (IOException | RuntimeException e) {
      folder.close();
      throw e;
    }
  }

  /** The superuser's {@code postgres://} URI. It contains the password. */
  public String uri() {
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
      cluster.stop();
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  private static int freePort() throws IOException {
    try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }
}
