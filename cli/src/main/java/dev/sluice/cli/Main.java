package dev.sluice.cli;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.UsageMessageSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** The {@code sluice} command. */
public final class Main {
  static final int LOADED = 0;
  static final int FAILED = 1;
  static final int WRONG_FLAGS = 2;
  static final int REJECTED_ROWS = 3;

  private Main() {}

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {
        "sluice "
            + requireNonNullElse(
                Main.class.getPackage().getImplementationVersion(), "(not packaged)")
      };
    }
  }

  public static void main(String[] args) {
    Preloading.start();
    HeapTrimmer.start();
    var terminal = Terminal.system();
    var interruption = new Interruption(terminal);
    interruption.listen();
    int status = FAILED;
    try {
      status = execute(commandLine(terminal, interruption, args), args, terminal);
    } finally {
      interruption.finish(status);
    }
    System.exit(status);
  }

  static int execute(CommandLine command, String[] args, Terminal terminal) {
    try {
      return command.execute(ArgumentFiles.expand(command, args));
    } catch (ParameterException e) {
      return refuse(e, args, terminal);
    }
  }

  static CommandLine commandLine(Terminal terminal, Interruption interruption, String... args) {
    CommandSpec root = withStandardFlags(CommandSpec.create().name("sluice"));
    root.usageMessage()
        .description(
            "Loads big files into PostgreSQL, fast, and never loses, doubles or changes a row.")
        .synopsisSubcommandLabel("COMMAND")
        .footer(
            "",
            "Example:",
            "  sluice load trips.csv --table trips",
            "",
            "See sluice help load for more.");
    var command = new CommandLine(root);
    // Describing a command takes start-up time, and a load needs only its own.
    add(command, new LoadCommand(terminal, interruption));
    if (args.length == 0 || !args[0].equals("load")) {
      add(command, new TuneCommand(terminal, interruption));
      add(command, new ServeCommand(terminal, interruption));
      add(command, new LedgerCommand(terminal));
      add(command, new CompletionCommand(command));
      add(command, new HelpCommand(command));
    }
    return command
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setOverwrittenOptionsAllowed(true)
        .setUsageHelpWidth(terminal.helpWidth())
        .setUsageHelpLongOptionsMaxWidth(terminal.helpWidth() < 80 ? 20 : 26)
        .setColorScheme(
            CommandLine.Help.defaultColorScheme(terminal.hasColour() ? Ansi.AUTO : Ansi.OFF))
        .setParameterExceptionHandler((e, given) -> refuse(e, given, terminal));
  }

  private static void add(CommandLine parent, Subcommand subcommand) {
    CommandSpec spec = CommandSpec.wrapWithoutInspection(subcommand);
    subcommand.describe(spec);
    List<FlagGroup> groups = subcommand.groups();
    for (FlagGroup group : groups) {
      for (OptionSpec option : group.options()) {
        spec.addOption(option);
      }
    }
    withStandardFlags(spec)
        .usageMessage()
        .sectionMap()
        .put(UsageMessageSpec.SECTION_KEY_OPTION_LIST, new GroupedHelp(groups));
    parent.addSubcommand(spec.name(), new CommandLine(spec));
  }

  private static CommandSpec withStandardFlags(CommandSpec spec) {
    return spec.versionProvider(new Version())
        .addOption(
            OptionSpec.builder("-h", "--help")
                .usageHelp(true)
                .description("Show this help message and exit.")
                .build())
        .addOption(
            OptionSpec.builder("-V", "--version")
                .versionHelp(true)
                .description("Print version information and exit.")
                .build());
  }

  /** Cuts the password and the query from any address that the text quotes. */
  static String withoutSecrets(String message) {
    return message.replaceAll("(://)(?:[^/\\s']*@)?([^?\\s']*)(?:\\?[^\\s']*)?", "$1$2");
  }

  private static int refuse(ParameterException e, String[] args, Terminal terminal) {
    CommandLine command = e.getCommandLine();
    if (args.length == 0) {
      terminal.note(command.getUsageMessage().stripTrailing());
      return WRONG_FLAGS;
    }
    List<String> similar =
        e instanceof UnmatchedArgumentException unmatched ? unmatched.getSuggestions() : List.of();
    String message =
        withoutSecrets(String.valueOf(e.getMessage()))
            + (similar.isEmpty() ? "" : "\nDid you mean " + String.join(" or ", similar) + "?");
    terminal.error(message + "\nSee " + command.getCommandSpec().qualifiedName() + " --help.");
    if (List.of(args).contains("--json")) {
      terminal.result(
          LoadJson.of(null, CommandFailure.wrongFlags(message), null, List.of(), List.of()));
    }
    return WRONG_FLAGS;
  }
}
