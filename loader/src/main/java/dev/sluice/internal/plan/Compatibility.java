package dev.sluice.internal.plan;

import dev.sluice.internal.base.Message;
import dev.sluice.internal.catalog.TableName;
import dev.sluice.internal.db.Scripts;
import dev.sluice.internal.mapping.TableSettings;
import dev.sluice.options.Commit;
import dev.sluice.options.Defer;
import dev.sluice.options.Mode;
import dev.sluice.options.OptionException;
import dev.sluice.options.Setting;

/** Refuses, before any work, the settings that do not go together. */
public final class Compatibility {
  private Compatibility() {}

  public static void check(TableSettings table, RunSettings run) {
    boolean batches = run.commit == Commit.BATCH;
    boolean defers = table.defer == Defer.INDEXES || table.defer == Defer.ALL;
    boolean syncs = table.mode == Mode.SYNC;
    TableName.folded(table.name);
    refuse(
        batches && table.mode.removesRows(),
        Message.of(
            "%s is one transaction, so it cannot go with --commit batch.",
            Message.of(syncs ? "--mode sync" : "--mode replace")));
    refuse(
        batches && run.expectedRows != null,
        Message.of(
            "--expect-rows is checked before the one commit, so it cannot go with --commit batch."));
    refuse(syncs && table.where != null, partOfSnapshot(Setting.WHERE));
    refuse(!syncs && table.maxDeletes != null, Message.of("--max-deletes needs --mode sync."));
    refuse(
        batches && defers,
        Message.of("--defer works inside one transaction, so it cannot go with --commit batch."));
    refuse(
        defers && table.mode.usesKey(),
        Message.of("--defer cannot go with a --mode that finds rows by their key's index."));
    refuse(
        !table.key.isEmpty() && !table.mode.usesKey(),
        Message.of("--key needs --mode upsert, --mode skip-existing or --mode sync."));
    refuse(
        !table.types.isEmpty() && !table.create && !table.transforms(),
        Message.of("--type needs --create, or a --set or --where that reads the field."));
    refuse(
        run.rejects != null && !run.isLenient(),
        Message.of(
            "--rejects needs --max-errors, since by default the first bad row stops the load."));
    refuse(
        table.before != null && Scripts.controlsTransactions(table.before),
        Message.of("--before runs inside the load's transaction, so it cannot begin or end one."));
  }

  /** Refuses a limit on the records where all of them are needed. */
  public static void checkLimit(long limit, TableSettings table) {
    refuse(limit != Long.MAX_VALUE && table.mode == Mode.SYNC, partOfSnapshot(Setting.LIMIT));
  }

  private static Message partOfSnapshot(Setting setting) {
    return Message.of(
        "{--mode sync} would delete the rows that %s leaves out, so the two cannot go together. Use --mode upsert, which deletes nothing.",
        setting);
  }

  public static void refuse(boolean wrong, CharSequence message) {
    if (wrong) {
      throw new OptionException(Message.from(message));
    }
  }
}
