package dev.sluice.cli;

import dev.sluice.Loader;
import java.nio.file.Path;
import java.time.Duration;

/** Which server to load into. */
final class ServerFlags extends FlagGroup {
  final Flag<String> db =
      value(
          "-d --db",
          "DB",
          String.class,
          "A postgres:// URI, key=value string, JDBC URL or database name. Default: the PG* variables, as psql reads them.");

  final Flag<Path> embedded =
      value(
          "--embedded",
          "DIR",
          Path.class,
          "Start a private PostgreSQL 18 that keeps its data in DIR, and load into that.");

  private final Flag<Duration> lockTimeout =
      converted(
          "--lock-timeout",
          "TIME",
          new Units.Time(),
          "How long to wait for a lock that another session holds. Default: 30s.");

  private final Flag<Duration> silenceTimeout =
      converted(
          "--silence-timeout",
          "TIME",
          new Units.Time(),
          "How long the server may neither answer nor be seen to work. Default: 20s.");

  ServerFlags() {
    super("Server");
  }

  Loader apply(Loader loader) {
    return silenceTimeout.apply(
        lockTimeout.apply(loader, Loader::lockTimeout), Loader::silenceTimeout);
  }
}
