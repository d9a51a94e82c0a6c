package dev.sluice.internal.feed;

import static java.util.stream.Collectors.toSet;

import dev.sluice.internal.catalog.TableContext;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.ledger.FileHistory;
import dev.sluice.internal.ledger.LedgerSchema;
import dev.sluice.internal.ledger.LoadedFile;
import dev.sluice.internal.mapping.TableSettings;
import dev.sluice.internal.table.Replacement;
import dev.sluice.internal.table.TargetTable;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What the database holds of a table's earlier loads of files.
 *
 * @param table null if it is yet to be made
 */
record Past(
    FileHistory history,
    @Nullable TableInfo table,
    List<LoadedFile> files,
    List<FileHistory.Unfinished> unfinished) {
  /**
   * Makes the history if there is none. In a dry run it makes nothing, and the caller rolls back.
   */
  static Past read(
      Session session, TableSettings settings, Consumer<String> notices, boolean dryRun) {
    TableContext context = TableContext.find(session, settings.name);
    boolean comesLater =
        !context.has(TableContext.Fact.TABLE_EXISTS)
            && (settings.create || settings.before != null);
    TableInfo table = comesLater ? null : TargetTable.open(session, context, settings).info();
    var history = new FileHistory(context.name());
    if (!dryRun) {
      LedgerSchema.require(session, context, notices);
    }
    if (!LedgerSchema.hasFiles(session)) {
      if (dryRun) {
        return new Past(history, table, List.of(), List.of());
      }
      LedgerSchema.addFiles(session, context, notices);
    }
    followTable(session, history, table, notices);
    return new Past(history, table, history.read(session), history.unfinished(session));
  }

  /** A table that is made anew has had no file. One that has rows may be a restored copy. */
  private static void followTable(
      Session session, FileHistory history, @Nullable TableInfo table, Consumer<String> notices) {
    history.lock(session);
    boolean inherits =
        table != null && Replacement.mayHaveRows(session, table) && history.inherit(session, table);
    if (history.claimName(session, table == null ? 0 : table.oid()) && !inherits) {
      notices.accept("Forgetting the files of an earlier table named " + history.table() + ".");
    }
  }

  /** Says whether all of a load is committed, though its entries are still there. */
  boolean isWhole(FileHistory.Unfinished load) {
    List<LoadedFile> own = files.stream().filter(file -> file.load().equals(load.load())).toList();
    return !own.isEmpty() && own.stream().mapToLong(LoadedFile::records).sum() == load.records();
  }

  /** Returns the files whose rows are all committed. */
  List<LoadedFile> loaded() {
    Set<String> partial =
        unfinished.stream()
            .filter(load -> !isWhole(load))
            .map(FileHistory.Unfinished::load)
            .collect(toSet());
    return files.stream().filter(file -> !partial.contains(file.load())).toList();
  }
}
