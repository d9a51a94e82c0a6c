package dev.sluice.internal.plan;

import dev.sluice.internal.catalog.TableName;
import dev.sluice.internal.db.Scripts;
import dev.sluice.internal.input.ReadSettings;
import dev.sluice.internal.mapping.TableSettings;
import dev.sluice.options.Commit;
import dev.sluice.options.Defer;
import dev.sluice.options.Format;
import dev.sluice.options.Mode;
import dev.sluice.options.OptionException;

/** Refuses, before any work, the settings that do not go together. */
public final class Compatibility {
  private Compatibility() {}

  public static void check(ReadSettings read, TableSettings table, RunSettings run) {
    boolean batches = run.commit == Commit.BATCH;
    boolean defers = table.defer == Defer.INDEXES || table.defer == Defer.ALL;
    TableName.folded(table.name);
    refuse(
        batches && table.mode == Mode.REPLACE,
        "--mode replace is one transaction, so it cannot go with --commit batch.");
    refuse(
        batches && defers,
        "--defer works inside one transaction, so it cannot go with --commit batch.");
    refuse(
        defers && table.mode.usesKey(),
        "--defer cannot go with a --mode that finds rows by their key's index.");
    refuse(
        !table.key.isEmpty() && !table.mode.usesKey(),
        "--key needs --mode upsert or --mode skip-existing.");
    refuse(
        !table.types.isEmpty() && !table.create && !table.transforms(),
        "--type needs --create, or a --set or --where that reads the field.");
    refuse(
        run.rejects != null && !run.isLenient(),
        "--rejects needs --max-errors, since by default the first bad row stops the load.");
    refuse(
        table.before != null && Scripts.controlsTransactions(table.before),
        "--before runs inside the load's transaction, so it cannot begin or end one.");
    refuse(
        read.delimiter != null && read.delimiter == read.quote,
        "--delimiter and --quote must differ.");
    refuse(
        read.format == Format.TEXT && read.delimiter != null && read.delimiter == '\\',
        "--delimiter cannot be a backslash in the text format.");
  }

  public static void refuse(boolean wrong, String message) {
    if (wrong) {
      throw new OptionException(message);
    }
  }
}
