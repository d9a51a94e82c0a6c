package dev.sluice.cli;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** The {@code sluice} command. */
@Command(
    name = "sluice",
    description =
        "Loads big files into PostgreSQL, fast, and never loses, doubles or changes a row.",
    mixinStandardHelpOptions = true,
    versionProvider = Main.Version.class,
    synopsisSubcommandLabel = "COMMAND",
    footer = {
      "",
      "Example:",
      "  sluice load trips.csv --table trips",
      "",
      "See sluice load --help for more."
    })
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
    var terminal = Terminal.system();
    var interruption = new Interruption(terminal);
    interruption.listen();
    int status = FAILED;
    try {
      status = commandLine(terminal, interruption, args).execute(args);
    } finally {
      interruption.finish(status);
    }
    System.exit(status);
  }

  static CommandLine commandLine(Terminal terminal, Interruption interruption, String... args) {
    var command = new CommandLine(new Main());
    // Describing a command takes reflection, and so start-up time; a load needs only its own.
    boolean loading = args.length > 0 && args[0].equals("load");
    command.addSubcommand(new LoadCommand(terminal, interruption));
    if (!loading) {
      command.addSubcommand(new TuneCommand(terminal, interruption));
      command.addSubcommand(new CompletionCommand());
    }
    command
        .getSubcommands()
        .values()
        .forEach(sub -> sub.getCommandSpec().versionProvider(new Version()));
    return command
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setOverwrittenOptionsAllowed(true)
        .setUsageHelpWidth(terminal.helpWidth())
        .setUsageHelpLongOptionsMaxWidth(terminal.helpWidth() < 80 ? 20 : 26)
        .setColorScheme(
            CommandLine.Help.defaultColorScheme(terminal.hasColour() ? Ansi.AUTO : Ansi.OFF))
        .setParameterExceptionHandler((e, given) -> refuse(e, given, terminal));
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
        e.getMessage()
            + (similar.isEmpty() ? "" : "\nDid you mean " + String.join(" or ", similar) + "?");
    terminal.error(message + "\nSee " + command.getCommandSpec().qualifiedName() + " --help.");
    if (List.of(args).contains("--json")) {
      terminal.result(LoadJson.of(null, Terminal.redacted(message), null, List.of(), List.of()));
    }
    return WRONG_FLAGS;
  }
}
