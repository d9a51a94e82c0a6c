package dev.sluice.internal.load;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.catalog.Column;
import dev.sluice.internal.catalog.Constraint;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.catalog.TimeSettings;
import dev.sluice.internal.db.Backoff;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.encode.Wire;
import dev.sluice.internal.mapping.Layout;
import dev.sluice.internal.mapping.Layouts;
import dev.sluice.internal.mapping.TableSettings;
import dev.sluice.internal.merge.KeySplit;
import dev.sluice.internal.merge.MergeSql;
import dev.sluice.internal.merge.Stage;
import dev.sluice.internal.plan.Batchings;
import dev.sluice.internal.plan.Caution;
import dev.sluice.internal.plan.InputFacts;
import dev.sluice.internal.plan.Plan;
import dev.sluice.internal.plan.Planner;
import dev.sluice.internal.table.Deferral;
import dev.sluice.internal.write.Destination;
import dev.sluice.options.Commit;
import dev.sluice.options.Method;
import dev.sluice.report.Batching;
import java.util.List;

/**
 * Gathers the facts for the planner, takes the locks that its plan needs, and lays out the route.
 */
final class Routing {
  private final Job job;
  private final Session lead;
  private final Target target;
  private final TableInfo table;
  private final TableSettings settings;
  private final Layouts layouts;
  private final Planner planner;

  Routing(Job job, Session lead, Target target, Layouts layouts, Planner planner) {
    this.job = job;
    this.lead = lead;
    this.target = target;
    this.table = target.table();
    this.settings = target.settings();
    this.layouts = layouts;
    this.planner = planner;
  }

  Attempt.Route choose(Trouble cause, TimeSettings time, boolean firstRun, boolean dryRun) {
    List<Layout> known = layouts.known();
    InputFacts input = job.input();
    Constraint key = settings.mode.usesKey() ? key(known) : null;
    Trouble.Probe probe = cause.probe();
    // A violation found late needs a stage, or another attempt, to be given its line.
    boolean canBeLate =
        !lead.isNested()
            && (planner.canStage() || (input.rereadable() && cause.caution() == Caution.FAST));
    Deferral deferral =
        probe == null && firstRun && canBeLate ? deferral(input, dryRun) : Deferral.NONE;
    boolean omitsNumbering =
        table.numbersRows(
            column -> known.stream().allMatch(layout -> layout.provided().contains(column.name())));
    boolean fresh = target.scratch() != null || (dryRun && target.ddl() != null);
    KeySplit split =
        key != null && firstRun && planner.maySplitByKey(cause.caution(), input) && probe == null
            ? KeySplit.of(lead, table, key)
            : null;
    Plan plan =
        planner.choose(
            new Planner.Situation(
                input,
                cause.caution(),
                deferral,
                omitsNumbering,
                split != null,
                fresh,
                job.sessions().isSingle()));
    Batching batching =
        Batchings.choose(
            job.run(),
            table.columns().size(),
            job.run().commit == Commit.BATCH || !input.rereadable());
    if (probe != null) {
      plan = new Plan(plan.method(), 1, probe.staged(), true, false, plan.reason());
    }
    Stage stage = plan.staged() && !dryRun ? Stage.temporary(staging(known)) : null;
    boolean hasInstants =
        table.columns().stream()
            .anyMatch(column -> column.type().names().base().contains("with time zone"));
    var wire =
        new Wire(
            dryRun ? Method.INSERT : plan.method(),
            time.offsets(lead, hasInstants && input.large() && !dryRun),
            time.zoneKnown(),
            stage == null ? null : stage.staging());
    var destination =
        new Destination(
            stage == null ? table.sql() : stage.name(),
            wire,
            layouts.transform(),
            stage == null && table.maySuppressRows());
    return new Attempt.Route(
        plan,
        batching,
        destination,
        deferral,
        stage,
        key,
        plan.connections() > 1 ? split : null,
        cause);
  }

  private Constraint key(List<Layout> known) {
    Constraint key =
        MergeSql.keyOf(
            table,
            settings.key.stream()
                .map(name -> layouts.matcher().named(name, "--key").name())
                .toList());
    for (Layout layout : known) {
      if (!layout.provided().containsAll(key.columns()) && !layout.provided().isEmpty()) {
        throw new Failure(
            layout.document().name()
                + " lacks the key ("
                + String.join(", ", key.columns())
                + ") by which rows are matched.",
            "Name another with --key.");
      }
    }
    return key;
  }

  private Wire.Staging staging(List<Layout> known) {
    boolean uniform = layouts.isUniform();
    List<Column> columns =
        table.loadable().stream()
            .filter(column -> !uniform || known.get(0).provided().contains(column.name()))
            .toList();
    return new Wire.Staging(columns, !uniform, job.run().isLenient());
  }

  private Deferral deferral(InputFacts input, boolean dryRun) {
    Backoff patience = dryRun ? null : job.backoff(job.run().patience.lock());
    return job.run().commit == Commit.BATCH
        ? Deferral.NONE
        : Deferral.choose(
            lead,
            target.site(),
            table,
            settings,
            new Deferral.Size(input.large(), input.bytes()),
            patience,
            job::notice);
  }
}
