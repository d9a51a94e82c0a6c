package dev.sluice.cli;

import dev.sluice.Loader;
import dev.sluice.options.Commit;
import dev.sluice.options.FileMatch;
import dev.sluice.options.OptionException;
import java.nio.file.Path;

/** What happens to bad rows and interrupted loads. */
final class FailureFlags extends FlagGroup {
  private final Flag<Long> maxErrors =
      converted(
          "--max-errors",
          "N|unlimited",
          new Units.Allowance(),
          "Set aside up to N bad rows and load the rest. Default: 0.");

  private final Flag<Path> rejects =
      value(
          "--rejects",
          "FILE",
          Path.class,
          "Where bad rows go, with their reasons in FILE.reasons.jsonl. Default: named after the input, in the current folder.");

  private final Flag<Long> expectRows =
      converted(
          "--expect-rows",
          "N",
          new Units.Count(),
          "Fail before the commit unless the input has just N records.");
  private final Flag<Commit> commit =
      value(
          "--commit",
          "end|batch",
          Commit.class,
          "Commit once at the end, or after each batch so that the same command resumes. Default: end.");

  private final Flag<String> loadId =
      value(
          "--load-id",
          "ID",
          String.class,
          "Name the load: repeating it then loads nothing, and standard input can resume.");

  private final Flag<String> newFiles =
      refinable(
          "--new-files",
          "by-name|by-content",
          "Load only the files that the table has not had. Default: stop at a known name with other bytes, or known bytes with another name.");
  private final Flag<Boolean> restart =
      toggle(
          "--restart",
          "Forget what the ledger holds of this load, and start from the beginning. Deletes no row.");

  FailureFlags() {
    super("Failure");
  }

  Loader apply(Loader base) {
    Loader loader = maxErrors.apply(base, Loader::maxErrors);
    loader = rejects.apply(loader, Loader::rejects);
    loader = expectRows.apply(loader, Loader::expectRows);
    loader = newFiles.apply(loader, (given, match) -> given.newFiles(fileMatch(match)));
    loader = commit.apply(loader, Loader::commit);
    loader = loadId.apply(loader, Loader::loadId);
    return restart.isGiven() ? loader.restart() : loader;
  }

  private static FileMatch fileMatch(String text) {
    return switch (text) {
      case "" -> FileMatch.NAME_AND_CONTENT;
      case "by-name" -> FileMatch.BY_NAME;
      case "by-content" -> FileMatch.BY_CONTENT;
      default ->
          throw new OptionException(
              "--new-files takes =by-name or =by-content, not '" + text + "'.");
    };
  }
}
