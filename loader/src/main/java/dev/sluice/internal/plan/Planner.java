package dev.sluice.internal.plan;

import dev.sluice.options.Method;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Picks the fastest plan that keeps the promises. Every method is a pure function of the facts.
 * Some facts cost a query or a lock, so it also says which are worth finding out.
 */
public final class Planner {
  private Planner() {}

  public static Plan plan(Facts facts) {
    boolean batches = facts.has(Fact.COMMITS_EACH_BATCH);
    boolean readOnce = !facts.has(Fact.REREADABLE);
    boolean oneStatement =
        !batches && facts.hasAny(Fact.REFERS_TO_ITSELF, Fact.WHOLE_LOAD_TRIGGERS);
    boolean inserts =
        facts.has(Fact.ASKS_FOR_INSERT)
            || (facts.has(Fact.TRANSFORMS) && !facts.has(Fact.TRANSFORMS_BY_COPY));
    boolean wantsStage =
        expectsBadRows(facts)
            || (readOnce && (oneStatement || facts.has(Fact.DEFERS)))
            || (oneStatement && (inserts || facts.has(Fact.REFUSES_COPY)));
    boolean staged =
        facts.has(Fact.MATCHES_BY_KEY) || (!batches && facts.has(Fact.CAN_STAGE) && wantsStage);
    Plan.Errors errors =
        locates(facts)
            ? Plan.Errors.IN_SUSPECT_BATCHES
            : batches
                    || readOnce
                    || facts.takes(Precaution.SAVEPOINTS)
                    || (expectsBadRows(facts) && !staged)
                ? Plan.Errors.IN_EACH_BATCH
                : Plan.Errors.BY_RETRYING;
    Plan.Limit limit = limit(facts);
    Plan.Distribution distribution =
        limit != null
            ? Plan.Distribution.IN_ORDER
            : facts.has(Fact.MATCHES_BY_KEY) ? Plan.Distribution.BY_KEY : Plan.Distribution.ANY;
    return new Plan(
        facts,
        distribution,
        limit,
        staged
            ? Plan.Landing.STAGED
            : facts.has(Fact.HIDDEN) ? Plan.Landing.HIDDEN : Plan.Landing.DIRECT,
        inserts || (!staged && facts.has(Fact.REFUSES_COPY)) ? Method.INSERT : Method.COPY,
        errors,
        oneStatement && !staged && errors == Plan.Errors.BY_RETRYING,
        needsLedger(facts)
            || facts.has(Fact.BEGUN)
            || (distribution == Plan.Distribution.ANY
                && !facts.hasAny(Fact.HIDDEN, Fact.REHEARSAL)));
  }

  /** Says whether the load cannot be done as asked without the ledger. */
  public static boolean needsLedger(Facts facts) {
    return facts.hasAny(Fact.COMMITS_EACH_BATCH, Fact.HAS_LOAD_ID, Fact.RECORDS_FILES);
  }

  /** Says whether to make the ledger, if there is none. */
  public static boolean createsLedger(Facts facts, boolean used) {
    return used && !facts.has(Fact.DRY_RUN);
  }

  /** Says whether to drop the scratch tables that dead loads have left. */
  public static boolean sweepsScratch(Facts facts) {
    return !facts.hasAny(Fact.DRY_RUN, Fact.CALLERS_CONNECTION);
  }

  /** Says whether to take the table from every other session before reading its description. */
  public static boolean locksExclusively(Facts facts) {
    return facts.has(Fact.REPLACES) && !facts.hasAny(Fact.BEGUN, Fact.DRY_RUN);
  }

  /** A dry run shows the plan of a hidden table, but commits none. */
  public static boolean commitsHiddenTable(Facts facts) {
    return hidesNewTable(facts) && !facts.has(Fact.DRY_RUN);
  }

  /** Says whether to create the table under another name, for several connections to fill. */
  public static boolean hidesNewTable(Facts facts) {
    return !needsLedger(facts)
        && !facts.has(Fact.NEW_TABLES_WATCHED)
        && limit(facts.with(Fact.HIDDEN, true)) == null;
  }

  /** A violation that is found late needs a stage, or another attempt, to be given its line. */
  public static boolean mayDefer(Facts facts) {
    return !facts.hasAny(Fact.COMMITS_EACH_BATCH, Fact.BEGUN, Fact.CALLERS_TRANSACTION)
        && !facts.takes(Precaution.NO_DEFERRAL)
        && !locates(facts)
        && (facts.has(Fact.ASKS_TO_DEFER) || !facts.has(Fact.THROTTLED))
        && (facts.has(Fact.CAN_STAGE) || (facts.has(Fact.REREADABLE) && !expectsBadRows(facts)));
  }

  /** The rows must go straight to a table, in an attempt that can be made again by INSERT. */
  public static boolean mayTransformByCopy(Facts facts) {
    Plan plan = plan(facts.with(Fact.TRANSFORMS_BY_COPY, true));
    return facts.has(Fact.TRANSFORMS)
        && facts.hasAny(Fact.LARGE, Fact.REHEARSAL)
        && !facts.hasAny(Fact.TRIGGERS, Fact.STORED_ELSEWHERE)
        && !facts.takes(Precaution.TRANSFORM_BY_INSERT)
        && plan.method() == Method.COPY
        && plan.errors() == Plan.Errors.BY_RETRYING
        && !plan.isStaged()
        && !plan.oneStatement();
  }

  /** The client must know each row's key, and nothing may be recorded in the input's order. */
  public static boolean maySplitByKey(Facts facts) {
    return facts.has(Fact.MATCHES_BY_KEY)
        && !needsLedger(facts)
        && !facts.hasAny(Fact.BEGUN, Fact.ASKS_FOR_INSERT, Fact.TRANSFORMS, Fact.SETS_ROWS_ASIDE)
        && limit(facts.with(Fact.SPLITS_BY_KEY, true)) == null;
  }

  /**
   * Ids are drawn ahead of the rows, so every row must be stored, or none. An attempt that falls
   * back to one connection draws too, and so uses the ids of the one before.
   */
  public static boolean mayDrawIds(Facts facts) {
    Plan plan = plan(facts.with(Fact.DRAWS_IDS, true).without(Precaution.ONE_CONNECTION));
    return !facts.hasAny(
            Fact.SETS_ROWS_ASIDE, Fact.TRANSFORMS, Fact.COMMITS_EACH_BATCH, Fact.THROTTLED)
        && plan.distribution() == Plan.Distribution.ANY
        && plan.method() == Method.COPY;
  }

  /**
   * Says whether a shared stage's rows go to the table by COPY, from a second connection. A pooler
   * may have none to give, but the INSERT that takes its place would obey rules.
   */
  public static boolean pipesSharedStage(Facts facts) {
    return !facts.hasAny(Fact.MATCHES_BY_KEY, Fact.REFUSES_COPY)
        && (!facts.has(Fact.POOLED) || facts.has(Fact.RULES));
  }

  /** Says whether the plan would commit several transactions as one. */
  public static boolean commitsJointly(Facts facts) {
    return limit(facts) == null && !facts.hasAny(Fact.COMMITS_EACH_BATCH, Fact.HIDDEN);
  }

  private static boolean locates(Facts facts) {
    return facts.takes(Precaution.LOCATE) && !facts.takes(Precaution.LOCATED);
  }

  private static boolean expectsBadRows(Facts facts) {
    return facts.takes(Precaution.STAGE) || facts.takes(Precaution.SAVEPOINTS);
  }

  /** Returns the first reason to use one connection. */
  private static Plan.@Nullable Limit limit(Facts facts) {
    return Arrays.stream(Plan.Limit.values())
        .filter(limit -> applies(limit, facts))
        .findFirst()
        .orElse(null);
  }

  private static boolean applies(Plan.Limit limit, Facts facts) {
    boolean atEnd = !facts.hasAny(Fact.COMMITS_EACH_BATCH, Fact.REHEARSAL);
    boolean visible = atEnd && !facts.has(Fact.HIDDEN);
    // A crash between the commits leaves a part. Merging by key again does no harm; appending does.
    boolean recorded = visible && !facts.has(Fact.SPLITS_BY_KEY);
    return switch (limit) {
      case TABLE_SET -> facts.has(Fact.ONE_OF_A_SET);
      case DEFERRAL -> facts.has(Fact.DEFERS_EXCLUSIVELY);
      case REPLACING -> facts.has(Fact.REPLACES);
      case KEY_ORDER -> facts.has(Fact.MATCHES_BY_KEY) && !facts.has(Fact.SPLITS_BY_KEY);
      case BAD_ROWS -> expectsBadRows(facts) || locates(facts);
      case FAILED_IN_PARALLEL -> facts.takes(Precaution.ONE_CONNECTION);
      case STORED_ELSEWHERE -> facts.has(Fact.STORED_ELSEWHERE);
      case TRIGGERS -> facts.has(Fact.TRIGGERS);
      case SELF_REFERENCE -> facts.has(Fact.REFERS_TO_ITSELF);
      case SERIAL_VALUES -> facts.has(Fact.NUMBERS_ROWS) && !facts.has(Fact.DRAWS_IDS);
      case CALLERS_CONNECTION -> facts.has(Fact.CALLERS_CONNECTION);
      case AS_REHEARSED -> facts.has(Fact.REHEARSES_ONE_CONNECTION);
      case ONE_WORKER -> facts.writers() == 1 && !facts.has(Fact.TOO_MANY_LOCKS);
      case SMALL_INPUT -> !facts.hasAny(Fact.LARGE, Fact.FLOW_IS_SET, Fact.REHEARSAL);
      case SQL_BEFORE -> atEnd && facts.has(Fact.RUNS_SQL_BEFORE);
      case READ_ONCE -> !facts.hasAny(Fact.REREADABLE, Fact.COMMITS_EACH_BATCH);
      case LOCK_TABLE -> facts.has(Fact.TOO_MANY_LOCKS);
      case CREATED -> visible && facts.has(Fact.CREATED);
      case NO_JOINT_COMMIT -> facts.has(Fact.JOINT_COMMIT_DENIED);
      case NOT_RESUMABLE -> recorded && !facts.has(Fact.RESUMABLE);
      case LEDGER_PUBLISHED -> recorded && facts.has(Fact.LEDGER_PUBLISHED);
      case LEDGER_DENIED -> recorded && facts.has(Fact.LEDGER_DENIED);
      case UNTRACKABLE -> recorded && facts.has(Fact.UNTRACKABLE);
    };
  }
}
