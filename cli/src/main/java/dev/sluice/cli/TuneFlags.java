package dev.sluice.cli;

import java.nio.file.Path;
import java.time.Duration;

/** How long to tune, and what to print. */
final class TuneFlags extends FlagGroup {
  final Flag<Duration> budget =
      converted("--budget", "TIME", new Units.Time(), "How long to measure. Default: 30s.");

  final Flag<Path> report =
      value(
          "--report",
          "FILE.html",
          Path.class,
          "Also write the results as one self-contained page with charts.");

  final Flag<Boolean> json =
      toggle("--json", "Print the results as one JSON object on standard output.");

  TuneFlags() {
    super("Tuning");
  }
}
