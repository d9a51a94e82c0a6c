package dev.sluice.internal.commit;

import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.catalog.TableName;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.Sessions;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntToLongFunction;
import java.util.function.Supplier;

/** Chooses which of the inputs a load takes, and commits its choice with their rows. */
public interface Selection {
  /** Takes every input, and records nothing. */
  Selection ALL = new Selection() {};

  /**
   * What the load has read of its inputs, by their index.
   *
   * @param load its key in the ledger
   */
  record Tally(
      String load, boolean resumed, IntToLongFunction records, IntToLongFunction rejected) {}

  /**
   * Chooses before any input is opened. A dry run changes nothing.
   *
   * @return the table's name if there is nothing to load into it
   */
  default Optional<TableName> choose(
      Sessions sessions, Runnable checkpoint, Consumer<String> notices, boolean dryRun) {
    return Optional.empty();
  }

  /** Runs in the lead's transaction, once the load is accepted whole. */
  default void record(Session lead, TableInfo table, Supplier<Tally> tally) {}
}
