package dev.sluice.cli;

import dev.sluice.Loader;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which server to load into. */
final class ServerFlags {
  @Option(
      names = {"-d", "--db"},
      paramLabel = "DB",
      description =
          "A postgres:// URI, key=value string, JDBC URL or database name. Default: the PG* variables, as psql reads them.")
  @Nullable String db;

  @Option(
      names = "--embedded",
      paramLabel = "DIR",
      description = "Start a private PostgreSQL 18 that keeps its data in DIR, and load into that.")
  @Nullable Path embedded;

  @Option(
      names = "--lock-timeout",
      paramLabel = "TIME",
      converter = Units.Time.class,
      description = "How long to wait for a lock that another session holds. Default: 30s.")
  @Nullable Duration lockTimeout;

  @Option(
      names = "--silence-timeout",
      paramLabel = "TIME",
      converter = Units.Time.class,
      description = "How long the server may neither answer nor be seen to work. Default: 20s.")
  @Nullable Duration silenceTimeout;

  Loader apply(Loader loader) {
    return Flags.given(
        Flags.given(loader, lockTimeout, Loader::lockTimeout),
        silenceTimeout,
        Loader::silenceTimeout);
  }
}
