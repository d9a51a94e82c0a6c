package dev.sluice.cli;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code sluice completion}. */
@Command(
    name = "completion",
    header = "Print a completion script for bash and zsh.",
    description = "To use it: source <(sluice completion)",
    mixinStandardHelpOptions = true)
final class CompletionCommand implements Runnable {
  @Spec @Nullable CommandSpec spec;

  @Override
  public void run() {
    CommandSpec root = requireNonNull(spec).root();
    root.commandLine()
        .getOut()
        .append(AutoComplete.bash(root.name(), root.commandLine()))
        .append('\n')
        .flush();
  }
}
