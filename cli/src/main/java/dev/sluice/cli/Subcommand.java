package dev.sluice.cli;

import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Model.CommandSpec;

/**
 * One of the command's verbs; calling it returns the exit status. Each describes itself in code,
 * since reading picocli's annotations takes a sixth of a small load's time.
 */
interface Subcommand extends Callable<Integer> {
  /** Returns its flags, in the order of the help. */
  List<FlagGroup> groups();

  /** Sets its name, its other arguments and the rest of its help. */
  void describe(CommandSpec spec);
}
