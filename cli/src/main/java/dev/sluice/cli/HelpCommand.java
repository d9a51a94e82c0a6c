package dev.sluice.cli;

import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.ParameterException;

/** {@code sluice help}. */
final class HelpCommand implements Subcommand {
  private final PositionalParamSpec name =
      PositionalParamSpec.builder()
          .paramLabel("COMMAND")
          .type(String.class)
          .index("0")
          .arity("0..1")
          .description("The command to describe. Default: list them all.")
          .build();
  private final CommandLine root;

  HelpCommand(CommandLine root) {
    this.root = root;
  }

  @Override
  public List<FlagGroup> groups() {
    return List.of();
  }

  @Override
  public void describe(CommandSpec spec) {
    spec.name("help").add(name).usageMessage().header("Show a command's flags.");
  }

  @Override
  public Integer call() {
    String wanted = name.getValue();
    CommandLine command = wanted == null ? root : root.getSubcommands().get(wanted);
    if (command == null) {
      throw new ParameterException(
          root,
          "There is no command '%s'. The commands are %s."
              .formatted(wanted, String.join(", ", root.getSubcommands().keySet())));
    }
    command.usage(root.getOut(), root.getColorScheme());
    return CommandLine.ExitCode.OK;
  }
}
