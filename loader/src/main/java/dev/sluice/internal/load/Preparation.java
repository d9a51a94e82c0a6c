package dev.sluice.internal.load;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Message;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.catalog.TableContext;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.catalog.TableName;
import dev.sluice.internal.catalog.TimeSettings;
import dev.sluice.internal.commit.AttemptLedger;
import dev.sluice.internal.db.DbError;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.Sql;
import dev.sluice.internal.ledger.History;
import dev.sluice.internal.ledger.Ledger;
import dev.sluice.internal.ledger.LedgerSchema;
import dev.sluice.internal.mapping.TableSettings;
import dev.sluice.internal.plan.Batchings;
import dev.sluice.internal.plan.Compatibility;
import dev.sluice.internal.plan.Fact;
import dev.sluice.internal.plan.Facts;
import dev.sluice.internal.plan.Planner;
import dev.sluice.internal.plan.Precaution;
import dev.sluice.internal.source.BoundRecords;
import dev.sluice.internal.source.RecordBatch;
import dev.sluice.internal.table.NewTable;
import dev.sluice.internal.table.Scratch;
import dev.sluice.internal.table.TargetTable;
import dev.sluice.options.Commit;
import dev.sluice.options.ExtraFields;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Everything that an attempt does before it sends a row. It gathers the facts, and decides nothing.
 */
final class Preparation {
  private final Job job;
  private final Session lead;
  private final Set<Precaution> precautions;
  private final Purpose purpose;
  private @Nullable TableName hidden;

  Preparation(Job job, Session lead, Set<Precaution> precautions, Purpose purpose) {
    this.job = job;
    this.lead = lead;
    this.precautions = precautions;
    this.purpose = purpose;
  }

  /** Returns the hidden table that this attempt has committed, if any. */
  @Nullable TableName hidden() {
    return hidden;
  }

  Attempt prepare() {
    Compatibility.refuse(
        lead.isNested() && job.run.commit == Commit.BATCH,
        Message.of("--commit batch cannot run inside the caller's transaction."));
    TableContext context =
        job.table.companions.context(() -> TableContext.find(lead, job.table.name));
    TimeSettings time = applySettings(context);
    if (Planner.sweepsScratch(facts(context))) {
      Scratch.sweep(lead, context);
    }
    if (job.table.create
        && !context.has(TableContext.Fact.TABLE_EXISTS)
        && job.table.before == null
        && job.records.facts().large()) {
      boolean hasVectors = hasVectors();
      lead.betweenTransactions(() -> design(job.table, hasVectors));
    }
    Facts facts = facts(context);
    if (madeLedger(context, facts, Planner.needsLedger(facts))) {
      return prepare();
    }
    AttemptLedger attemptLedger = job.resumption.open(lead, context, facts);
    facts =
        facts
            .with(Fact.BEGUN, !attemptLedger.history().isEmpty())
            .with(Fact.RESUMABLE, attemptLedger.isResumable());
    TargetTable found = target(runBefore(context, attemptLedger.history()), facts);
    TargetTable target =
        job.table.extraFields == ExtraFields.ADD && found.ddl() == null
            ? withNewColumns(found, facts, time)
            : found;
    refuseWhatTheLedgerCannotDo(target.info(), facts);
    BoundRecords bound = job.records.bind(target, time);
    new Drift(job, target).review(bound);
    if (!bound.transform().isEmpty()) {
      TransformCheck.run(lead, target.info(), bound);
    }
    target.requireZone(lead, time, bound.certain(), bound.transform());
    PreparedLoad prepared = new LoadAssembly(job, lead, target, bound).assemble(facts, time);
    if (madeLedger(context, facts, prepared.plan().usesLedger())) {
      return prepare();
    }
    return new Attempt(job, lead, prepared, attemptLedger);
  }

  /**
   * Returns an attempt by an earlier one's plan. The caller has seen that it still fits the table.
   */
  Attempt reuse(PreparedLoad prepared) {
    return new Attempt(
        job,
        lead,
        prepared,
        job.resumption.open(lead, prepared.target().context(), prepared.plan().facts()));
  }

  /** Making it ends the transaction, and with it the lock on the table. */
  private boolean madeLedger(TableContext context, Facts facts, boolean used) {
    return Planner.createsLedger(facts, used) && LedgerSchema.require(lead, context, job::notice);
  }

  private Facts facts(TableContext context) {
    return purpose
        .addTo(Facts.of(job.run, job.table, precautions))
        .with(context)
        .with(job.records.facts())
        .with(Fact.CALLERS_CONNECTION, job.sessions.isSingle())
        .with(Fact.CALLERS_TRANSACTION, lead.isNested());
  }

  private TimeSettings applySettings(TableContext context) {
    String zone = job.records.timeZone() != null ? job.records.timeZone() : job.run.timeZone;
    TimeSettings time =
        job.table.companions.time(() -> TimeSettings.resolve(lead, zone, job.run.dateStyle));
    Map<String, String> settings = new HashMap<>(time.asSettings(job.records.dateOrder()));
    if (context.has(TableContext.Fact.CHECKS_CLIENT)) {
      // Without this, the server would finish an index build for a client that was killed.
      settings.put("client_connection_check_interval", "1000");
    }
    lead.set(settings);
    if (zone != null) {
      requireKnownZone(zone);
    }
    return time;
  }

  private void requireKnownZone(String zone) {
    try {
      lead.sendHeld();
    } catch (DbError e) {
      Compatibility.refuse(
          e.is("22023"),
          Message.of(
              "--timezone must be a zone that the server knows, not %s.", Words.quoted(zone)));
      throw e;
    }
  }

  /** The --before of a load that has begun is already committed, and must not run again. */
  private TableContext runBefore(TableContext context, History history) {
    String before = job.table.before;
    if (before != null && history.isEmpty()) {
      UserSql.runBefore(lead, before);
      return TableContext.find(lead, job.table.name);
    } else if (before != null && !history.isFinished()) {
      job.notice(Message.of("--before ran when this load began, and is not run again."));
    }
    return context;
  }

  private TargetTable target(TableContext context, Facts facts) {
    TableSettings settings = job.table;
    settings.types.forEach((column, type) ->
        UserSql.run(
            Message.of("--type %s", column),
            () -> lead.execute("SELECT " + Sql.literal(type) + "::pg_catalog.regtype")));
    if (settings.create && !context.has(TableContext.Fact.TABLE_EXISTS)) {
      Compatibility.refuse(
          settings.mode.usesKey() && settings.key.isEmpty(),
          Message.of("--create with this --mode needs --key, which becomes the primary key."));
      NewTable design = design(job.table, hasVectors());
      boolean hides = Planner.commitsHiddenTable(facts.with(job.records.facts()));
      TargetTable created = TargetTable.create(lead, context, settings, design, hides);
      hidden = hides ? created.info().name() : null;
      return created;
    } else if (settings.create && !facts.has(Fact.BEGUN)) {
      job.notice(context.name() + " already exists, and is loaded as it is.");
    }
    return open(context, facts);
  }

  private TargetTable open(TableContext context, Facts facts) {
    return Planner.locksExclusively(facts)
        ? TargetTable.openToReplace(lead, context, job.table, job.waitingForLock(), job::notice)
        : TargetTable.open(lead, context, job.table);
  }

  private TargetTable withNewColumns(TargetTable found, Facts facts, TimeSettings time) {
    boolean mayCommit = job.table.before == null;
    NewTable more =
        new Drift(job, found)
            .newColumns(
                time,
                settings -> {
                  boolean hasVectors = hasVectors();
                  return mayCommit
                      ? lead.betweenTransactions(() -> design(settings, hasVectors))
                      : design(settings, hasVectors);
                });
    // No transaction sits idle while the input is read, and the table's lock ends with it.
    TargetTable target = mayCommit ? open(found.context(), facts) : found;
    more.types()
        .forEach((column, type) ->
            job.notice("Adding the column %s %s to %s.".formatted(column, type, found.name())));
    return more.types().isEmpty()
        ? target
        : target.widened(lead, more, job.waitingForLock(), job::notice);
  }

  private boolean hasVectors() {
    return lead.holds("pg_catalog.to_regtype('vector') IS NOT NULL");
  }

  private NewTable design(TableSettings settings, boolean hasVectors) {
    job.meters.phase("reading the input");
    var pass = new ReadPass(job, Batchings.choose(job.run, 1, false), List.of(), null);
    return job.records.design(
        settings,
        hasVectors,
        worker -> pass.run("choosing types", worker.andThen(RecordBatch::release)::accept));
  }

  private static void refuseWhatTheLedgerCannotDo(TableInfo table, Facts facts) {
    String untrackable = Ledger.whyUntrackable(table);
    if (facts.has(Fact.COMMITS_EACH_BATCH) && table.refersToItself()) {
      throw new Failure(
          Message.of(
              "%s has a foreign key to itself, and with --commit batch a row could not refer to a later batch.",
              table.name()),
          Message.of("Use --commit end."));
    } else if (Planner.needsLedger(facts) && untrackable != null) {
      throw new Failure(
          "The ledger cannot track this load: " + untrackable + ".",
          Message.of("Use none of {--commit batch}, --load-id and --new-files."));
    }
  }
}
