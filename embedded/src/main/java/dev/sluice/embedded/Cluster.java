package dev.sluice.embedded;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;

/** The data directory, and the server process that runs on it. */
final class Cluster {
  static final String ADDRESS = "127.0.0.1";
  static final String SUPERUSER = "postgres";

  // Recovery, and the checkpoint after a large load, can outlast pg_ctl's default of a minute.
  private static final String TIMEOUT = "--timeout=600";

  private final ServerFolder folder;
  private final Programs programs;
  private final Path data;
  private final Path pidFile;

  Cluster(ServerFolder folder, Programs programs) {
    this.folder = folder;
    this.programs = programs;
    data = folder.resolve("data");
    pidFile = data.resolve("postmaster.pid");
  }

  void createIfAbsent() throws IOException {
    folder.makeOnce(
        "data",
        target ->
            programs.run(
                "initdb",
                "--pgdata=" + target,
                "--username=" + SUPERUSER,
                "--pwfile=" + folder.passwordFile(),
                "--auth=scram-sha-256",
                "--encoding=UTF8",
                // The built-in locale keeps indexes valid when the system's C library changes.
                "--locale=C",
                "--locale-provider=builtin",
                "--builtin-locale=C.UTF-8",
                "--set=listen_addresses=" + ADDRESS,
                "--set=unix_socket_directories=",
                "--set=max_wal_size=4GB"));
  }

  /** The folder's lock is ours, so a server that still runs here has lost its owner. */
  void stopLeftoverServer() throws IOException {
    Optional<String> program = programNamedByPidFile();
    if (program.isEmpty()) {
      return;
    }
    if (Path.of(program.get()).equals(programs.path("postgres"))) {
      stop();
    } else if (!Path.of(program.get()).getFileName().toString().startsWith("postgres")) {
      // After a reboot the number may belong to an unrelated process, which must get no signal.
      Files.delete(pidFile);
    }
  }

  void start(int port) throws IOException {
    Path log = folder.resolve("server.log");
    try {
      programs.run(
          "pg_ctl", "start", "--pgdata=" + data, "--log=" + log, "--options=-p " + port, TIMEOUT);
    } catch (IOException e) {
      throw new IOException(e.getMessage() + "\nThe log is " + log, e);
    }
  }

  void stop() throws IOException {
    if (Files.exists(pidFile)) {
      programs.run("pg_ctl", "stop", "--pgdata=" + data, "--mode=fast", TIMEOUT);
    }
  }

  boolean isRunning() throws IOException {
    try {
      return programNamedByPidFile().isPresent();
    } catch (NoSuchFileException justStopped) {
      return false;
    }
  }

  void crash() throws IOException {
    programs.run("pg_ctl", "stop", "--pgdata=" + data, "--mode=immediate", TIMEOUT);
  }

  private Optional<String> programNamedByPidFile() throws IOException {
    if (!Files.exists(pidFile)) {
      return Optional.empty();
    }
    return Files.readAllLines(pidFile, StandardCharsets.ISO_8859_1).stream()
        .findFirst()
        .filter(line -> line.matches("\\d+"))
        .flatMap(line -> ProcessHandle.of(Long.parseLong(line)))
        .flatMap(process -> process.info().command());
  }
}
