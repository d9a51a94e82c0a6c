package dev.sluice.internal.plan;

import dev.sluice.internal.catalog.TableContext;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.catalog.TableInfo.Trait;
import dev.sluice.internal.ledger.Ledger;
import dev.sluice.internal.mapping.Companions;
import dev.sluice.internal.mapping.TableSettings;
import dev.sluice.internal.source.InputFacts;
import dev.sluice.internal.table.TargetTable;
import dev.sluice.options.Commit;
import dev.sluice.options.Defer;
import dev.sluice.options.Method;
import dev.sluice.options.Mode;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;

/**
 * All that a plan depends on.
 *
 * @param writers the most connections that may write
 */
public record Facts(Set<Fact> facts, Set<Precaution> precautions, int writers) {
  /** Returns what is known before the table is looked at. */
  public static Facts of(RunSettings run, TableSettings table, Set<Precaution> precautions) {
    return new Facts(Set.of(), precautions, Batchings.workers(run))
        .with(Fact.REPLACES, table.mode == Mode.REPLACE)
        .with(Fact.REMOVES_ROWS, table.mode.removesRows())
        .with(Fact.MATCHES_BY_KEY, table.mode.usesKey())
        .with(Fact.COMMITS_EACH_BATCH, run.commit == Commit.BATCH)
        .with(Fact.HAS_LOAD_ID, run.loadId != null)
        .with(Fact.RECORDS_FILES, run.newFiles != null)
        .with(Fact.ONE_OF_A_SET, !table.companions.equals(Companions.NONE))
        .with(Fact.SETS_ROWS_ASIDE, run.isLenient())
        .with(Fact.ASKS_FOR_INSERT, run.method == Method.INSERT)
        .with(Fact.ASKS_TO_DEFER, table.defer == Defer.INDEXES || table.defer == Defer.ALL)
        .with(Fact.TRANSFORMS, table.transforms())
        .with(Fact.RUNS_SQL_BEFORE, table.before != null)
        .with(Fact.THROTTLED, run.rowsPerSecond > 0 || run.bytesPerSecond > 0)
        .with(Fact.FLOW_IS_SET, run.workers > 0 && (run.batchSize > 0 || run.batchBytes > 0))
        .with(Fact.REHEARSAL, run.rehearsal)
        .with(Fact.REHEARSES_ONE_CONNECTION, run.oneConnection);
  }

  public Facts with(Fact fact, boolean holds) {
    Set<Fact> changed = EnumSet.of(fact);
    changed.addAll(facts);
    if (!holds) {
      changed.remove(fact);
    }
    return new Facts(changed, precautions, writers);
  }

  public Facts with(InputFacts input) {
    return with(Fact.LARGE, input.large()).with(Fact.REREADABLE, input.rereadable());
  }

  public Facts with(TableContext context) {
    return with(
            Fact.LEDGER_DENIED,
            !context.has(TableContext.Fact.LEDGER_USABLE)
                && (context.has(TableContext.Fact.LEDGER_EXISTS)
                    || !context.has(TableContext.Fact.MAY_CREATE_SCHEMA)))
        .with(Fact.LEDGER_PUBLISHED, context.has(TableContext.Fact.PUBLISHES_ALL_TABLES))
        .with(Fact.NEW_TABLES_WATCHED, !context.mayHideNewTable());
  }

  public Facts with(TargetTable target) {
    TableInfo table = target.info();
    // Each writer locks every partition and index that it meets, and half the server's locks are
    // left to others.
    long affordable = target.context().lockSlots() / 2 / Math.max(table.relations(), 1);
    return new Facts(facts, precautions, (int) Math.max(Math.min(writers, affordable), 1))
        .with(Fact.TOO_MANY_LOCKS, writers > 1 && affordable < 2)
        .with(Fact.CREATED, target.ddl() != null)
        .with(Fact.CAN_STAGE, target.canStage())
        .with(
            Fact.STORED_ELSEWHERE,
            Stream.of(Trait.VIEW, Trait.FOREIGN, Trait.DISTRIBUTED, Trait.TEMPORARY)
                .anyMatch(table::is))
        .with(Fact.UNTRACKABLE, Ledger.whyUntrackable(table) != null)
        .with(Fact.TRIGGERS, table.is(Trait.TRIGGERS))
        .with(Fact.WHOLE_LOAD_TRIGGERS, table.is(Trait.WHOLE_LOAD_TRIGGERS))
        .with(Fact.REFERS_TO_ITSELF, table.refersToItself())
        .with(Fact.REFUSES_COPY, table.whyNotCopy() != null)
        .with(Fact.KEYED, table.is(Trait.EXCLUSIVE_KEYS) || !table.foreignKeys().isEmpty());
  }

  Facts without(Precaution precaution) {
    Set<Precaution> rest = new HashSet<>(precautions);
    rest.remove(precaution);
    return new Facts(facts, rest, writers);
  }

  public boolean has(Fact fact) {
    return facts.contains(fact);
  }

  public boolean hasAny(Fact... wanted) {
    return Arrays.stream(wanted).anyMatch(facts::contains);
  }

  public boolean takes(Precaution precaution) {
    return precautions.contains(precaution);
  }
}
