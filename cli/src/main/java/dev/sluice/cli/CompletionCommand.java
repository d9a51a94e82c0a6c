package dev.sluice.cli;

import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** {@code sluice completion}. */
final class CompletionCommand implements Subcommand {
  private final CommandLine root;

  CompletionCommand(CommandLine root) {
    this.root = root;
  }

  @Override
  public List<FlagGroup> groups() {
    return List.of();
  }

  @Override
  public void describe(CommandSpec spec) {
    spec.name("completion")
        .usageMessage()
        .header("Print a completion script for bash and zsh.")
        .description("To use it: source <(sluice completion)");
  }

  @Override
  public Integer call() {
    root.getOut().append(CompletionScript.of(root)).flush();
    return CommandLine.ExitCode.OK;
  }
}
