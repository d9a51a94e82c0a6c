package dev.sluice.internal.load;

import dev.sluice.internal.base.Reusables;
import dev.sluice.internal.catalog.Column;
import dev.sluice.internal.catalog.Constraint;
import dev.sluice.internal.catalog.TableContext;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.catalog.TimeSettings;
import dev.sluice.internal.commit.JointCommit;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.encode.Lineage;
import dev.sluice.internal.encode.WireFormat;
import dev.sluice.internal.lane.DirectLanding;
import dev.sluice.internal.lane.Landing;
import dev.sluice.internal.lane.StagedLanding;
import dev.sluice.internal.lane.SyncLanding;
import dev.sluice.internal.merge.KeySplit;
import dev.sluice.internal.merge.Stage;
import dev.sluice.internal.plan.Batchings;
import dev.sluice.internal.plan.Fact;
import dev.sluice.internal.plan.Facts;
import dev.sluice.internal.plan.Plan;
import dev.sluice.internal.plan.Planner;
import dev.sluice.internal.report.Reports;
import dev.sluice.internal.source.BatchEncoder;
import dev.sluice.internal.source.BoundRecords;
import dev.sluice.internal.source.InputFacts;
import dev.sluice.internal.table.CopyTransform;
import dev.sluice.internal.table.Deferral;
import dev.sluice.internal.table.OmittedIds;
import dev.sluice.internal.table.SequenceCatchUp;
import dev.sluice.internal.table.TargetTable;
import dev.sluice.internal.table.TransactionTimes;
import dev.sluice.internal.table.TransformCode;
import dev.sluice.internal.write.CopyFilter;
import dev.sluice.internal.write.Destination;
import dev.sluice.options.Method;
import dev.sluice.options.Mode;
import dev.sluice.report.Batching;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the facts that the planner asks for, and builds the parts that its plan names. */
record LoadAssembly(Job job, Session lead, TargetTable target, BoundRecords bound) {
  PreparedLoad assemble(Facts given, TimeSettings time) {
    TableInfo table = target.info();
    List<BoundRecords.Provided> known = bound.known();
    // Where records differ, a later one may omit what the first ones give.
    Set<String> always = bound.isUniform() ? bound.certain() : Set.of();
    InputFacts input = job.records.facts();
    Constraint key = target.key();
    known.stream()
        .filter(one -> !one.columns().isEmpty())
        .forEach(one -> TargetTable.requireKey(key, one.input(), one.columns()));
    Facts facts =
        given
            .with(input)
            .with(target)
            .with(Fact.TRANSFORMS, !bound.transform().isEmpty())
            .with(
                Fact.NUMBERS_ROWS,
                table.numbersRows(column ->
                    always.contains(column.name())
                        || (key != null && key.columns().contains(column.name()))));
    facts =
        facts.with(
            Fact.HIDDEN,
            target.isHidden()
                || (facts.has(Fact.GLANCE)
                    && !target.context().has(TableContext.Fact.TABLE_EXISTS)
                    && Planner.hidesNewTable(facts)));
    boolean runsUserSql =
        facts.has(Fact.TRANSFORMS)
            && !(facts.hasAny(Fact.LARGE, Fact.REHEARSAL)
                && TransformCode.isPlain(lead, bound.transform(), bound.slots()));
    CopyTransform byCopy =
        !runsUserSql && Planner.mayTransformByCopy(facts) ? copyTransform(facts) : null;
    facts = facts.with(Fact.TRANSFORMS_BY_COPY, byCopy != null);
    Deferral deferral =
        Planner.mayDefer(facts) ? deferral(facts, input, runsUserSql) : Deferral.NONE;
    facts =
        facts
            .with(Fact.DEFERS, !deferral.isNothing())
            .with(Fact.DEFERS_EXCLUSIVELY, deferral.isExclusive());
    KeySplit split = key != null && Planner.maySplitByKey(facts) ? split(key) : null;
    facts = facts.with(Fact.SPLITS_BY_KEY, split != null);
    List<OmittedIds> ids =
        Planner.mayDrawIds(facts) ? OmittedIds.of(lead, table, always) : List.of();
    facts = facts.with(Fact.DRAWS_IDS, !ids.isEmpty());
    Plan plan =
        Planner.plan(
            facts.with(
                Fact.JOINT_COMMIT_DENIED,
                Planner.commitsJointly(facts) && !JointCommit.isAllowed(lead)));

    Stage stage = plan.isStaged() && plan.sendsRows() ? Stage.temporary(staging(known)) : null;
    var places = new Lineage(bound.transform().places());
    WireFormat wire =
        plan.sendsRows()
            ? new WireFormat(
                plan.method(),
                time.offsets(lead, hasInstants(table) && input.large()),
                time.zoneKnown(),
                stage == null ? null : stage.staging(),
                byCopy == null ? places : byCopy.added())
            : new WireFormat(
                Method.INSERT, time.offsets(lead, false), time.zoneKnown(), null, places);
    Batching batching =
        job.records.batching(
            Batchings.choose(
                job.run, table.columns().size(), plan.commitsEachBatch() || !input.rereadable()));
    CopyFilter filter = byCopy == null ? CopyFilter.NONE : byCopy.filter();
    var summary =
        new Reports.LoadPlan(
            target.name().toString(),
            plan.method(),
            plan.connections(),
            deferral.isExclusive(),
            job.table.mode.updates(),
            batching,
            plan.describe(deferral.describe(), table.whyNotCopy(), job.run.wording));
    return new PreparedLoad(
        target,
        bound,
        plan,
        summary,
        lead.settings(),
        new Destination(
            stage == null ? table.sql() : stage.name(),
            wire,
            bound.transform(),
            filter,
            stage == null && table.maySuppressRows()),
        stage == null
            ? new DirectLanding(deferral, job.meters::phase)
            : stagedLanding(stage, deferral, plan),
        split,
        ids,
        // The filter sees a missing field as NULL, and not as its default.
        plan.sendsTransactionTime()
            ? TransactionTimes.of(
                lead, table, column -> always.contains(column) || filter.read().contains(column))
            : List.of(),
        SequenceCatchUp.of(lead, table, bound.possible()),
        new Reusables<>(() -> new BatchEncoder(bound.encoder(wire, batching.batchBytes()))));
  }

  private static boolean hasInstants(TableInfo table) {
    return table.columns().stream()
        .anyMatch(column -> column.type().names().base().matches(".*(with time zone|tstz).*"));
  }

  private @Nullable KeySplit split(Constraint key) {
    KeySplit split = KeySplit.of(lead, target.info(), key);
    return split != null && job.table.mode == Mode.SYNC ? split.knownToServer() : split;
  }

  private Landing stagedLanding(Stage stage, Deferral deferral, Plan plan) {
    var staged =
        new StagedLanding(
            stage, target, deferral, plan, job.records.names(), job.meters::phase, job::notice);
    return job.table.mode == Mode.SYNC ? new SyncLanding(lead, staged, job.run.wording) : staged;
  }

  private @Nullable CopyTransform copyTransform(Facts facts) {
    // A doubtful array is set aside before COPY's filter, and after INSERT's.
    return facts.has(Fact.SETS_ROWS_ASIDE)
            && bound.slots().stream().anyMatch(slot -> slot.type().element() != null)
        ? null
        : CopyTransform.of(lead, target.info(), bound.transform(), bound.slots());
  }

  private Deferral deferral(Facts facts, InputFacts input, boolean runsUserSql) {
    return Deferral.choose(
        lead,
        target.context(),
        target.info(),
        target.settings(),
        new Deferral.Size(input.large(), input.bytes()),
        runsUserSql,
        facts.has(Fact.GLANCE) ? null : job.waitingForLock(),
        job::notice);
  }

  private WireFormat.Staging staging(List<BoundRecords.Provided> known) {
    boolean uniform = bound.isUniform();
    List<Column> columns =
        target.info().loadable().stream()
            .filter(column -> !uniform || known.get(0).columns().contains(column.name()))
            .toList();
    return new WireFormat.Staging(columns, !uniform, job.run.isLenient());
  }
}
