package dev.sluice.testing;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.sluice.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * A stopped server's folder, for private servers to copy. Unpacking and initdb take seconds, and a
 * copy a tenth of one, so all the JVMs of a build share it.
 */
final class ServerTemplate {
  private static final Path HOME =
      Path.of(System.getProperty("sluice.serverTemplate", "target/server-template"))
          .toAbsolutePath();

  private ServerTemplate() {}

  static synchronized Path folder() throws IOException {
    Path folder = Files.createDirectories(HOME).resolve("server");
    Path ready = HOME.resolve("ready");
    try (var lock = FileChannel.open(HOME.resolve("lock"), CREATE, WRITE)) {
      lock.lock();
      if (!Files.exists(ready)) {
        make(folder);
        Files.createFile(ready);
      }
    }
    return folder;
  }

  private static void make(Path folder) throws IOException {
    try (var server = EmbeddedPostgres.start(folder)) {
      // Tests log in thousands of times, and the usual hash takes longer than most of their
      // queries.
      Login superuser = Login.parse(server.uri());
      superuser.run(
          "SET scram_iterations = 1; ALTER ROLE CURRENT_USER PASSWORD '%s'"
              .formatted(superuser.password()));
    }
    Files.write(
        folder.resolve("data/postgresql.conf"),
        List.of(
            // A crash of the server alone loses nothing that the kernel holds.
            "fsync = off",
            // A vacuum's lock would change the plan of whichever test it met.
            "autovacuum_naptime = 1d",
            "wal_retrieve_retry_interval = 50ms",
            "scram_iterations = 1"),
        APPEND);
  }
}
