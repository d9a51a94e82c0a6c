package dev.sluice.internal.plan;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.catalog.Site;
import dev.sluice.internal.catalog.Site.Fact;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.catalog.TableInfo.Trait;
import dev.sluice.internal.mapping.TableSettings;
import dev.sluice.internal.table.Deferral;
import dev.sluice.options.Commit;
import dev.sluice.options.Method;
import dev.sluice.options.Mode;
import org.jspecify.annotations.Nullable;

/** Picks the fastest plan that keeps the promises, and says why in one line. */
public final class Planner {
  /**
   * The circumstances of an attempt.
   *
   * @param omitsNumbering whether a serial or identity column gets its values from the server
   * @param splitsByKey whether rows can be dealt out so that equal keys meet
   * @param fresh whether the table is new, and hidden until it is complete
   * @param single whether the load has only the caller's connection
   */
  public record Situation(
      InputFacts input,
      Caution caution,
      Deferral deferral,
      boolean omitsNumbering,
      boolean splitsByKey,
      boolean fresh,
      boolean single) {}

  private final Site site;
  private final TableInfo table;
  private final TableSettings settings;
  private final RunSettings run;

  public Planner(Site site, TableInfo table, TableSettings settings, RunSettings run) {
    this.site = site;
    this.table = table;
    this.settings = settings;
    this.run = run;
  }

  /** Refuses what cannot be done with this table. */
  public void check() {
    boolean stores = table.is(Trait.PLAIN) || table.is(Trait.PARTITIONED);
    if (settings.mode.usesKey() && !canStage()) {
      throw new Failure(
          "This --mode needs an ordinary table without rules, and the right to create temporary tables.",
          "");
    } else if (settings.mode == Mode.REPLACE && !stores) {
      throw new Failure(table.name() + " is not an ordinary table, so it cannot be replaced.", "");
    } else if (run.commit == Commit.BATCH && table.refersToItself()) {
      throw new Failure(
          table.name()
              + " has a foreign key to itself, and with --commit batch a row could not refer to a later batch.",
          "Use --commit end.");
    } else if ((run.commit == Commit.BATCH || run.loadId != null)
        && whyLedgerCannotTrack() != null) {
      throw new Failure(
          "The ledger cannot track this load: " + whyLedgerCannotTrack() + ".",
          "Use neither --commit batch nor --load-id.");
    }
  }

  public boolean canStage() {
    return site.has(Fact.MAY_USE_TEMP)
        && (table.is(Trait.PLAIN) || table.is(Trait.PARTITIONED))
        && !table.is(Trait.RULES);
  }

  /** Says whether the client knows each row's key, and nothing is recorded in the input's order. */
  public boolean maySplitByKey(Caution caution, InputFacts input) {
    return caution == Caution.FAST
        && whyOneForAnyTable(run, settings, input, false) == null
        && whyInsert(true) == null
        && run.commit == Commit.END
        && run.loadId == null
        && !run.isLenient()
        && !run.rehearsal;
  }

  public Plan choose(Situation now) {
    boolean batches = run.commit == Commit.BATCH;
    boolean stream = !now.input().rereadable();
    boolean oneStatement =
        !batches && (table.refersToItself() || table.is(Trait.WHOLE_LOAD_TRIGGERS));
    boolean lateVerdict = oneStatement || !now.deferral().isNothing();
    boolean staged =
        settings.mode.usesKey()
            || (!batches
                && canStage()
                && (now.caution() != Caution.FAST
                    || (stream && lateVerdict)
                    || (oneStatement && whyInsert(false) != null)));
    boolean careful =
        !batches
            && (stream
                || now.caution() == Caution.CAREFUL
                || (now.caution() == Caution.STAGED && !staged));
    String whyOne = whyOneConnection(now);
    int connections = whyOne == null ? Batchings.workers(run) : 1;
    String insert = whyInsert(staged);
    String what =
        (batches ? "commit each batch, " : "")
            + (whyOne == null ? connections + " connections" : "one connection (" + whyOne + ")")
            + (whyOne != null || batches
                ? ""
                : now.fresh()
                    ? ", into a new table that appears when complete"
                    : ", all committed at the end")
            + (staged ? ", staged and then merged" : "")
            + (now.deferral().isNothing() || now.deferral().isExclusive()
                ? ""
                : ", " + now.deferral().describe())
            + (insert == null
                ? ""
                : insert.isEmpty() ? ", by INSERT" : ", by INSERT (" + insert + ")");
    return new Plan(
        insert == null ? Method.COPY : Method.INSERT,
        connections,
        staged,
        careful,
        oneStatement && !staged && !careful,
        what);
  }

  private @Nullable String whyInsert(boolean staged) {
    if (run.method == Method.INSERT) {
      return "";
    } else if (settings.transforms()) {
      return "the server evaluates --where and --set";
    }
    return staged ? null : table.whyNotCopy();
  }

  private @Nullable String whyOneConnection(Situation now) {
    if (now.deferral().isExclusive()) {
      return now.deferral().describe();
    } else if (settings.mode == Mode.REPLACE) {
      return "replacing is one transaction";
    } else if (settings.mode.usesKey() && !now.splitsByKey()) {
      return "rows are matched by key in input order";
    } else if (now.caution() != Caution.FAST) {
      return "bad rows are judged in input order";
    }
    String order = whyOrderMatters(now);
    if (order != null) {
      return order;
    }
    String anyTable = whyOneForAnyTable(run, settings, now.input(), now.single());
    if (anyTable != null || run.commit == Commit.BATCH || run.rehearsal || now.fresh()) {
      return anyTable;
    } else if (settings.create && !site.has(Fact.TABLE_EXISTS)) {
      return "the table is created in the same transaction";
    } else if (now.splitsByKey()) {
      // Doing it all again is harmless, so no ledger is needed.
      return null;
    } else if (site.has(Fact.PUBLISHES_ALL_TABLES)) {
      return "a publication of all tables would pick up the ledger";
    } else if (!site.has(Fact.LEDGER_USABLE)
        && (site.has(Fact.LEDGER_EXISTS) || !site.has(Fact.MAY_CREATE_SCHEMA))) {
      return "this role may not "
          + (site.has(Fact.LEDGER_EXISTS) ? "use" : "create")
          + " the ledger, sluice_state.ledger";
    }
    return whyLedgerCannotTrack();
  }

  /** Returns the reason, whatever the table, to use one connection; or null. */
  public static @Nullable String whyOneForAnyTable(
      RunSettings run, TableSettings settings, InputFacts input, boolean single) {
    boolean tuned = run.workers > 0 && (run.batchSize > 0 || run.batchBytes > 0);
    if (single) {
      return "it is the caller's";
    } else if (run.rehearsal) {
      return run.oneConnection || Batchings.workers(run) == 1 ? "as for the real table" : null;
    } else if (Batchings.workers(run) == 1) {
      return "one worker";
    } else if (!input.large() && !tuned) {
      return "the input is small";
    } else if (run.commit == Commit.BATCH) {
      return null;
    } else if (settings.before != null) {
      return "--before shares the load's transaction";
    }
    return input.rereadable() ? null : "the input cannot be read twice";
  }

  private @Nullable String whyOrderMatters(Situation now) {
    if (table.is(Trait.VIEW)
        || table.is(Trait.FOREIGN)
        || table.is(Trait.DISTRIBUTED)
        || table.is(Trait.TEMPORARY)) {
      return "the rows are not stored in an ordinary table";
    } else if (table.is(Trait.TRIGGERS)) {
      return "triggers see the rows in input order";
    } else if (table.refersToItself()) {
      return "the table refers to itself";
    }
    return now.omitsNumbering() ? "serial values follow input order" : null;
  }

  private @Nullable String whyLedgerCannotTrack() {
    if (table.is(Trait.TEMPORARY)) {
      return "the table is temporary";
    } else if (table.is(Trait.VIEW) || table.is(Trait.FOREIGN)) {
      return "it cannot tell when the rows behind a view or foreign table are lost";
    }
    return table.is(Trait.LOGGED) && table.is(Trait.UNLOGGED)
        ? "only some partitions are unlogged"
        : null;
  }
}
