package dev.sluice.cli;

import dev.sluice.Loader;
import dev.sluice.options.Commit;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What happens to bad rows and interrupted loads. */
final class FailureFlags {
  @Option(
      names = "--max-errors",
      paramLabel = "N|unlimited",
      converter = Units.Allowance.class,
      description = "Set aside up to N bad rows and load the rest. Default: 0.")
  @Nullable Long maxErrors;

  @Option(
      names = "--rejects",
      paramLabel = "FILE",
      description =
          "Where bad rows go, with their reasons in FILE.reasons.jsonl. Default: named after the input, in the current folder.")
  @Nullable Path rejects;

  @Option(
      names = "--commit",
      paramLabel = "end|batch",
      description =
          "Commit once at the end, or after each batch so that the same command resumes. Default: end.")
  @Nullable Commit commit;

  @Option(
      names = "--load-id",
      paramLabel = "ID",
      description =
          "Name the load: repeating it then loads nothing, and standard input can resume.")
  @Nullable String loadId;

  @Option(
      names = "--restart",
      description =
          "Forget what the ledger holds of this load, and start from the beginning. Deletes no row.")
  boolean restart;

  Loader apply(Loader base) {
    Loader loader = Flags.given(base, maxErrors, Loader::maxErrors);
    loader = Flags.given(loader, rejects, Loader::rejects);
    loader = Flags.given(loader, commit, Loader::commit);
    loader = Flags.given(loader, loadId, Loader::loadId);
    return restart ? loader.restart() : loader;
  }
}
