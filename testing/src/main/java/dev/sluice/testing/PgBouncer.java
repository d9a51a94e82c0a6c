package dev.sluice.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.Writer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The pgbouncer program in transaction mode, in front of one database. Tests that use it carry the
 * JUnit tag {@value #TAG}, and run under {@code -Ppgbouncer}.
 */
public final class PgBouncer implements AutoCloseable {
  public static final String TAG = "pgbouncer";

  private final TemporaryFolder folder;
  private final Process process;
  private final int port;

  private PgBouncer(TemporaryFolder folder, Process process, int port) {
    this.folder = folder;
    this.process = process;
    this.port = port;
  }

  /** Returns once it accepts clients. Each role gets {@code poolSize} server connections. */
  public static PgBouncer start(TestDatabase database, int poolSize) throws IOException {
    return start(database, database.host(), database.port(), poolSize);
  }

  /** The same, with the proxy between the pooler and the server. */
  public static PgBouncer start(TestDatabase database, FaultProxy toServer, int poolSize)
      throws IOException {
    return start(database, Login.LOOPBACK, toServer.port(), poolSize);
  }

  private static PgBouncer start(TestDatabase database, String host, int serverPort, int poolSize)
      throws IOException {
    List<String> command = new ArrayList<>(List.of(findProgram().toString()));
    int port = freePort();
    var folder = TemporaryFolder.create("sluice-pgbouncer");
    if (System.getProperty("user.name").equals("root")) { // It refuses to run as root.
      var accounts = folder.path().getFileSystem().getUserPrincipalLookupService();
      Files.setOwner(folder.path(), accounts.lookupPrincipalByName("nobody"));
      command.add("--user=nobody");
    }
    String route = database.name() + " = host=" + host + " port=" + serverPort;
    command.add(writeConfiguration(folder.path(), database, route, port, poolSize).toString());

    var bouncer =
        new PgBouncer(folder, new ProcessBuilder(command).redirectErrorStream(true).start(), port);
    try {
      bouncer.awaitStart();
      return bouncer;
    } catch (IOException e) {
      bouncer.close();
      throw e;
    }
  }

  /** The loopback port, for {@link TestDatabase#dataSourceVia} or {@link TestDatabase#uriVia}. */
  public int port() {
    return port;
  }

  /** The address for a {@link FaultProxy} between the client and the pooler. */
  public InetSocketAddress address() {
    return new InetSocketAddress(InetAddress.ofLiteral(Login.LOOPBACK), port);
  }

  @Override
  public void close() {
    // Since version 1.23, SIGTERM waits for the clients to leave.
    process.destroyForcibly().onExit().join();
    folder.delete();
  }

  private void awaitStart() throws IOException {
    BufferedReader log = process.inputReader(UTF_8);
    var said = new StringBuilder();
    for (String line; (line = log.readLine()) != null; ) {
      if (line.contains("process up")) {
        // A full pipe would block it.
        Daemons.start("pgbouncer-log", () -> log.transferTo(Writer.nullWriter()));
        return;
      }
      said.append('\n').append(line);
    }
    throw new IOException("pgbouncer did not start:" + said);
  }

  private static Path writeConfiguration(
      Path folder, TestDatabase database, String route, int port, int poolSize) throws IOException {
    Path users = folder.resolve("users.txt");
    Files.writeString(users, quote(database.user()) + " " + quote(database.password()) + "\n");
    return Files.write(
        folder.resolve("pgbouncer.ini"),
        List.of(
            "[databases]",
            route,
            "[pgbouncer]",
            "listen_addr = " + Login.LOOPBACK,
            "listen_port = " + port,
            "unix_socket_dir =",
            "auth_type = scram-sha-256",
            "auth_file = " + users,
            "auth_user = " + database.user(),
            // After a crash of the server it would otherwise wait 15 seconds.
            "server_login_retry = 0",
            "pool_mode = transaction",
            "default_pool_size = " + poolSize));
  }

  private static String quote(String text) {
    return '"' + text.replace("\"", "\"\"") + '"';
  }

  private static Path findProgram() throws IOException {
    // Debian puts it in /usr/sbin, which is not on an ordinary user's PATH.
    String folders = System.getenv("PATH") + File.pathSeparator + "/usr/sbin";
    return Stream.of(folders.split(File.pathSeparator))
        .map(folder -> Path.of(folder, "pgbouncer"))
        .filter(Files::isExecutable)
        .findFirst()
        .orElseThrow(() ->
            new IOException(
                "This test needs pgbouncer. Install it with `apt-get install pgbouncer` or"
                    + " `brew install pgbouncer`, or build without -Ppgbouncer."));
  }

  private static int freePort() throws IOException {
    try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }
}
