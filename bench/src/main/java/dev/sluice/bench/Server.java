package dev.sluice.bench;

import static dev.sluice.bench.Shell.quote;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A scratch server, or scratch databases on an existing one. Closing it removes all of it. */
final class Server {
  private final String name = "sluice_bench_" + UUID.randomUUID().toString().substring(0, 8);
  private final String password = UUID.randomUUID().toString();
  private final Deque<String> undo = new ArrayDeque<>();
  private final Path scratch = Files.createTempDirectory("sluice-bench");
  private Shell admin = new Shell(scratch, System.getenv());
  private @Nullable Shell owner;
  private @Nullable ProcessHandle postmaster;

  Server() throws IOException {}

  void start(Options options) throws IOException {
    // First on the path, so that psql matches the server and skips any wrapper script.
    Object bin = options.pgBin != null ? options.pgBin : admin.run("pg_config --bindir || true");
    if (!bin.toString().isEmpty()) {
      admin = admin.with("PATH", bin + File.pathSeparator + System.getenv("PATH"));
    }
    if (!options.existing) {
      startScratchServer(Path.of(bin.toString()), options.defaultSettings);
    }
    createDatabase(name, "");
  }

  private void startScratchServer(Path bin, boolean defaultSettings) throws IOException {
    if (!Files.isExecutable(bin.resolve("initdb"))) {
      throw new BenchException("initdb is not in '" + bin + "'. Use --pg-bin or --existing.");
    }
    int port;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    Map<String, String> environment = new HashMap<>(admin.environment());
    environment.keySet().removeIf(variable -> variable.startsWith("PG"));
    admin =
        new Shell(scratch, environment)
            .with("PGHOST", "127.0.0.1")
            .with("PGPORT", port)
            .with("PGUSER", "postgres")
            .with("PGPASSWORD", password)
            .with("PGDATABASE", "postgres");

    Path home = Files.createTempDirectory("sluice-bench-server");
    remember("rm -rf " + quote(home));
    Files.writeString(home.resolve("password"), password);
    String enter = "cd " + quote(home) + " && ";
    if (admin.run("id -u").equals("0")) {
      // PostgreSQL refuses to run as root.
      admin.run("chown -R nobody " + quote(home));
      enter += "setpriv --reuid=nobody --regid=$(id -g nobody) --clear-groups ";
    }
    // By full path, or the shell would pass over a program that it may not run for another version.
    String inBin = enter + quote(bin) + "/";
    admin.run(
        inBin
            + "initdb -D data -U postgres -A scram-sha-256 --pwfile=password -E UTF8 --no-locale");
    String settings =
        "-c listen_addresses=127.0.0.1 -c unix_socket_directories= -c TimeZone=UTC"
            + (defaultSettings ? "" : " -c shared_buffers=2GB -c max_wal_size=16GB");
    remember(inBin + "pg_ctl -D data -m immediate stop");
    admin.run(inBin + "pg_ctl -D data -l log -o " + quote(settings) + " start || ! cat log >&2");
    String pid = Files.readAllLines(home.resolve("data/postmaster.pid")).get(0);
    postmaster = ProcessHandle.of(Long.parseLong(pid)).orElse(null);
  }

  private void createDatabase(String database, String options) throws IOException {
    admin.sql("CREATE DATABASE " + database + " TEMPLATE template0 ENCODING 'UTF8' " + options);
    remember(Shell.psql(drop(database)));
  }

  /** Keeps a copy of a scratch database, for {@link #restore}. */
  void save(Shell database) throws IOException {
    String original = nameOf(database);
    remember(Shell.psql(drop(original + "_saved")));
    copy(original, original + "_saved", database);
  }

  void restore(Shell database) throws IOException {
    copy(nameOf(database) + "_saved", nameOf(database), database);
  }

  private void copy(String from, String to, Shell user) throws IOException {
    String ownedBy = user.equals(owner) ? " OWNER " + nameOf(user) : "";
    admin.sql(
        drop(to) + "CREATE DATABASE " + to + " STRATEGY file_copy TEMPLATE " + from + ownedBy);
  }

  private static String nameOf(Shell database) {
    return Objects.requireNonNull(database.environment().get("PGDATABASE"));
  }

  private static String drop(String database) {
    return "DROP DATABASE IF EXISTS " + database + " WITH (FORCE);";
  }

  /** The scratch database, as the role that the server was reached with. */
  Shell database() {
    return admin.with("PGDATABASE", name);
  }

  /** A second scratch database, as its owner, who is no superuser. */
  Shell databaseAsOwner() throws IOException {
    String role = name + "_owner";
    if (owner == null) {
      admin.sql("CREATE ROLE " + role + " LOGIN PASSWORD " + Shell.literal(password));
      remember(Shell.psql("DROP ROLE " + role));
      createDatabase(role, "OWNER " + role);
      owner = admin.with("PGDATABASE", role).with("PGUSER", role).with("PGPASSWORD", password);
    }
    return owner;
  }

  /** Returns the seconds that it took. */
  double checkpoint() throws IOException {
    long start = System.nanoTime();
    admin.sql("CHECKPOINT");
    return (System.nanoTime() - start) / 1e9;
  }

  /** CPU seconds of all the server's processes so far, where it is ours and Linux tells. */
  OptionalDouble cpuSeconds() {
    return postmaster == null ? OptionalDouble.empty() : Machine.cpuSeconds(postmaster);
  }

  List<String> describe() throws IOException {
    return database()
        .sql(
            """
            SELECT 'Server: PostgreSQL ' || current_setting('server_version');
            SELECT 'Settings: ' || string_agg(name || '=' || current_setting(name), ', ' ORDER BY name)
            FROM pg_settings
            WHERE name IN ('shared_buffers', 'max_wal_size', 'fsync', 'synchronous_commit',
              'wal_level', 'maintenance_work_mem', 'data_checksums', 'autovacuum');
            """)
        .lines()
        .toList();
  }

  private synchronized void remember(String undoScript) {
    undo.push(undoScript);
  }

  /** Also runs on Ctrl-C, beside the main thread, so it has a scratch folder of its own. */
  synchronized void close() {
    try {
      Shell cleaner = new Shell(Files.createTempDirectory("sluice-bench"), admin.environment());
      while (!undo.isEmpty()) {
        Shell.Exit exit = cleaner.attempt(undo.pop());
        if (exit.status() != 0) {
          System.err.println("Could not clean up: " + exit.failure().getMessage());
        }
      }
      Shell.delete(cleaner.scratch());
      Shell.delete(scratch);
    } catch (IOException e) {
      System.err.println("Could not clean up: " + e);
    }
  }
}
