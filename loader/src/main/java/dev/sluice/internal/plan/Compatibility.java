package dev.sluice.internal.plan;

import dev.sluice.internal.base.Message;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.catalog.TableName;
import dev.sluice.internal.db.Scripts;
import dev.sluice.internal.mapping.Companions;
import dev.sluice.internal.mapping.TableSettings;
import dev.sluice.options.Commit;
import dev.sluice.options.Defer;
import dev.sluice.options.ExtraFields;
import dev.sluice.options.Mode;
import dev.sluice.options.OptionException;
import dev.sluice.options.Setting;
import java.util.EnumMap;
import java.util.Map;

/** Refuses, before any work, the settings that do not go together. */
public final class Compatibility {
  private Compatibility() {}

  public static void check(TableSettings table, RunSettings run) {
    boolean batches = run.commit == Commit.BATCH;
    boolean defers = table.defer == Defer.INDEXES || table.defer == Defer.ALL;
    boolean syncs = table.mode == Mode.SYNC;
    if (table.schema != null) {
      checkSet(table, run);
    } else {
      TableName.folded(table.name);
    }
    refuse(
        run.newFiles != null && table.mode.removesRows(),
        Message.of(
            "--new-files adds to what earlier files brought, so it goes with neither --mode replace nor --mode sync."));
    refuse(
        run.newFiles != null && batches,
        Message.of(
            "--new-files records a file in the transaction of its rows, so it cannot go with --commit batch."));
    refuse(
        run.newFiles != null && run.loadId != null,
        Message.of("--new-files knows each file by itself, so it takes no --load-id."));
    refuse(
        batches && table.mode.removesRows(),
        Message.of(
            "%s is one transaction, so it cannot go with --commit batch.",
            syncs ? Message.of("--mode sync") : Message.of("--mode replace")));
    refuse(
        batches && run.expectedRows != null,
        Message.of(
            "--expect-rows is checked before the one commit, so it cannot go with --commit batch."));
    refuse(
        batches && table.extraFields == ExtraFields.ADD,
        Message.of(
            "--extra-fields add leaves no column behind if the load fails, so it cannot go with --commit batch."));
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
        !table.types.isEmpty()
            && !table.create
            && table.extraFields != ExtraFields.ADD
            && !table.transforms(),
        Message.of("--type needs --create, or a --set or --where that reads the field."));
    for (String field : table.map.keySet()) {
      refuse(
          table.ignore.contains(field),
          Message.of("--map and --ignore both name %s.", Words.quoted(field)));
    }
    refuse(
        run.rejects != null && !run.isLenient(),
        Message.of(
            "--rejects needs --max-errors, since by default the first bad row stops the load."));
    refuse(
        table.before != null && Scripts.controlsTransactions(table.before),
        Message.of("--before runs inside the load's transaction, so it cannot begin or end one."));
  }

  /** Returns the settings that a schema's load does not take, and whether each is given. */
  private static Map<Setting, Boolean> forOneTable(TableSettings table, RunSettings run) {
    Map<Setting, Boolean> given = new EnumMap<>(Setting.class);
    given.put(Setting.COLUMNS, !table.columns.isEmpty());
    given.put(Setting.MAP, !table.map.isEmpty());
    given.put(Setting.SET, !table.set.isEmpty());
    given.put(Setting.WHERE, table.where != null);
    given.put(Setting.TYPE, !table.types.isEmpty());
    given.put(Setting.KEY, !table.key.isEmpty());
    given.put(Setting.DEFER, table.defer == Defer.INDEXES || table.defer == Defer.ALL);
    given.put(Setting.REJECTS, run.rejects != null);
    given.put(Setting.EXPECT_ROWS, run.expectedRows != null);
    given.put(Setting.LOAD_ID, run.loadId != null);
    given.put(Setting.NEW_FILES, run.newFiles != null);
    given.put(Setting.RESTART, run.restart);
    return given;
  }

  /** Says whether advice may name a setting, or the load would then be refused. */
  public static boolean allows(Setting setting, TableSettings table, RunSettings run) {
    boolean amongOthers = !table.companions.equals(Companions.NONE);
    return !(amongOthers && forOneTable(table, run).containsKey(setting))
        && !(setting == Setting.WHERE && table.mode == Mode.SYNC);
  }

  private static void checkSet(TableSettings table, RunSettings run) {
    forOneTable(table, run)
        .forEach((setting, isGiven) ->
            refuse(
                isGiven,
                Message.of("%s is for one table, so it cannot go with --schema.", setting)));
    refuse(
        run.commit == Commit.BATCH,
        Message.of("--schema is one transaction, so it cannot go with --commit batch."));
    refuse(
        table.create && table.mode.usesKey(),
        Message.of("With --schema, --create makes tables with no key, which this --mode needs."));
  }

  /** Refuses a limit on the records where all of them are needed. */
  public static void checkLimit(long limit, TableSettings table, RunSettings run) {
    boolean limited = limit != Long.MAX_VALUE;
    refuse(limited && table.mode == Mode.SYNC, partOfSnapshot(Setting.LIMIT));
    refuse(
        limited && run.newFiles != null,
        Message.of("--new-files loads each file whole, so it cannot go with --limit."));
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
