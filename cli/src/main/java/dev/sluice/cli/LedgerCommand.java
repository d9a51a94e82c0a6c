package dev.sluice.cli;

import dev.sluice.LedgerScript;
import dev.sluice.options.OptionException;
import java.util.List;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;

/** {@code sluice ledger}. */
final class LedgerCommand implements Subcommand {
  private static final class Flags extends FlagGroup {
    final Repeated roles =
        repeatable(
            "--grant",
            "ROLE",
            "Also print the grants that let this role use the ledger; repeatable.");

    Flags() {
      super("Ledger");
    }
  }

  private final Flags flags = new Flags();
  private final Terminal terminal;

  LedgerCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public List<FlagGroup> groups() {
    return List.of(flags);
  }

  @Override
  public void describe(CommandSpec spec) {
    spec.name("ledger")
        .usageMessage()
        .header("Print the SQL that creates the ledger, and shares it with a role.")
        .customSynopsis("sluice ledger [--grant ROLE]")
        .description(
            "%nLoads that run in parallel or resume keep a ledger in the schema sluice_state. Where their role may not create it, the database's owner runs this SQL. Running it again does no harm.%n")
        .footerHeading("%nExample:%n")
        .footer("  sluice ledger --grant loader | psql -1 -v ON_ERROR_STOP=1 shop");
  }

  @Override
  public Integer call() {
    var script = new StringBuilder(LedgerScript.ddl());
    try {
      flags.roles.values().forEach(role -> script.append('\n').append(LedgerScript.grants(role)));
    } catch (OptionException e) {
      terminal.error(String.valueOf(e.getMessage()));
      return Main.WRONG_FLAGS;
    }
    terminal.result(script.toString().stripTrailing());
    return ExitCode.OK;
  }
}
