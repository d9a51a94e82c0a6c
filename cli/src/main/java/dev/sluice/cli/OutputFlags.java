package dev.sluice.cli;

/** What a load prints. */
final class OutputFlags extends FlagGroup {
  final Flag<Boolean> dryRun =
      toggle(
          "--dry-run",
          "Print the plan, any DDL and the first rows as they would be stored. Changes nothing.");

  final Flag<Boolean> json =
      toggle("--json", "Print the summary as one JSON object on standard output, also on failure.");

  final Flag<Boolean> quiet = toggle("-q --quiet", "Print only errors and rejects.");

  final Flag<Boolean> verbose =
      toggle("-v --verbose", "Also print the flow settings and where the time went.");

  OutputFlags() {
    super("Output");
  }
}
