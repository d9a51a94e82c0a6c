package dev.sluice.internal.load;

import static java.util.Objects.requireNonNull;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.catalog.Site;
import dev.sluice.internal.catalog.Site.Fact;
import dev.sluice.internal.catalog.TableName;
import dev.sluice.internal.catalog.TimeSettings;
import dev.sluice.internal.db.DbError;
import dev.sluice.internal.db.Scripts;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.Sql;
import dev.sluice.internal.input.ReadSettings;
import dev.sluice.internal.ledger.History;
import dev.sluice.internal.mapping.Layouts;
import dev.sluice.internal.mapping.TableSettings;
import dev.sluice.internal.plan.Compatibility;
import dev.sluice.internal.plan.Planner;
import dev.sluice.internal.plan.RunSettings;
import dev.sluice.internal.spelling.Conventions;
import dev.sluice.internal.spelling.ReadAhead;
import dev.sluice.internal.table.Scratch;
import dev.sluice.options.Commit;
import dev.sluice.options.Mode;
import dev.sluice.report.LoadPlan;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Everything that an attempt does before it sends a row. */
final class Preparation {
  private final Job job;
  private final RunSettings run;
  private final Session lead;
  private final Trouble cause;
  private final boolean dryRun;
  private @Nullable TableName scratch;

  Preparation(Job job, Session lead, Trouble cause, boolean dryRun) {
    this.job = job;
    this.run = job.run();
    this.lead = lead;
    this.cause = cause;
    this.dryRun = dryRun;
  }

  /** Returns the scratch table that this attempt has committed, if any. */
  @Nullable TableName scratch() {
    return scratch;
  }

  Attempt prepare() {
    Site site = Site.find(lead, job.table().name);
    TimeSettings time = applySettings(site);
    if (!dryRun && !job.sessions().isSingle()) {
      Scratch.sweep(lead, site);
    }
    var gate = new LedgerGate(job, lead, site, cause);
    History history = gate.history(dryRun);
    job.standing().rejectFiles.belongTo(gate.ledger().key());
    if (!job.standing().repeats) {
      job.standing().committed = history.asCounts();
      job.standing().resumable = gate.ledger().isResumable();
    }
    Target target = target(site, gate, history);
    var planner = new Planner(target.site(), target.table(), target.settings(), run);
    planner.check();
    Layouts layouts = bind(target, time);
    var routing = new Routing(job, lead, target, layouts, planner);
    Attempt.Route route = routing.choose(cause, time, history.isEmpty(), dryRun);
    boolean shared =
        route.plan().connections() > 1
            && route.split() == null
            && target.scratch() == null
            && !run.rehearsal;
    boolean usesLedger = gate.isRequired() || !history.isEmpty() || shared;
    if (usesLedger && !dryRun) {
      gate.require();
    }
    job.standing().plan =
        new LoadPlan(
            site.name().toString(),
            route.plan().method(),
            route.plan().connections(),
            route.deferral().isExclusive(),
            job.table().mode == Mode.UPSERT,
            route.batching(),
            route.plan().reason());
    return new Attempt(
        job,
        lead,
        target,
        layouts,
        route,
        usesLedger ? gate.ledger() : null,
        history,
        gate.presence());
  }

  private TimeSettings applySettings(Site site) {
    ReadSettings read = job.documents().get(0).settings();
    String zone = read.timeZone != null ? read.timeZone : run.timeZone;
    TimeSettings time = TimeSettings.resolve(lead, zone, run.dateStyle);
    Map<String, String> settings = new HashMap<>(time.asSettings(read.dateOrder));
    if (site.has(Fact.CHECKS_CLIENT)) {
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
          "--timezone must be a zone that the server knows, not " + Words.quoted(zone) + ".");
      throw e;
    }
  }

  /** The --before of a load that has begun is already committed, and must not run again. */
  private Target target(Site found, LedgerGate gate, History history) {
    TableSettings settings = job.table();
    Site site = found;
    if (!history.isEmpty() && !site.has(Fact.TABLE_EXISTS)) {
      gate.verify(history, null, dryRun);
    } else if (history.isEmpty() && settings.before != null) {
      user(
          "--before",
          () ->
              Scripts.statements(requireNonNull(settings.before))
                  .forEach(sql -> Scripts.run(lead, sql, result -> {})));
      site = Site.find(lead, settings.name);
    }
    if (!history.isEmpty() && !history.isFinished() && settings.before != null) {
      job.notice("--before ran when this load began, and is not run again.");
    }
    settings.types.forEach(
        (column, type) ->
            user(
                "--type " + column,
                () -> lead.execute("SELECT " + Sql.literal(type) + "::regtype")));
    if (site.has(Fact.TABLE_EXISTS) || !settings.create) {
      Target target =
          Target.lock(
              job, lead, site, settings.mode == Mode.REPLACE && history.isEmpty() && !dryRun);
      gate.verify(history, target.table(), dryRun);
      if (settings.create && history.isEmpty()) {
        job.notice(site.name() + " already exists, and is loaded as it is.");
      }
      return target;
    }
    Target.design(job);
    boolean hidden =
        !dryRun
            && cause.probe() == null
            && run.commit == Commit.END
            && run.loadId == null
            && settings.mode == Mode.APPEND
            && !site.has(Fact.PUBLISHES_ALL_TABLES)
            && !site.has(Fact.EVENT_TRIGGERS)
            && Planner.whyOneForAnyTable(run, settings, job.input(), job.sessions().isSingle())
                == null;
    Target target = Target.create(job, lead, site, hidden, gate.presence());
    scratch = target.scratch();
    return target;
  }

  private Layouts bind(Target target, TimeSettings time) {
    var context =
        new Layouts.Context(
            new Conventions.Context(time.dateOrder(), job::notice),
            target.site().has(Fact.MONEY_HAS_POINT),
            ReadAhead.of(run.commit == Commit.BATCH, run.flushInterval != null));
    var layouts = new Layouts(job.documents(), target.table(), target.settings(), context);
    if (target.settings().transforms()) {
      user("--where or --set", () -> TransformCheck.run(lead, target.table(), layouts));
    }
    return layouts;
  }

  /** Says which flag's SQL the server refused. */
  static void user(String flag, Runnable work) {
    try {
      work.run();
    } catch (DbError e) {
      if (e.isConnectionLoss() || e.isLockConflict()) {
        throw e;
      }
      throw new Failure(flag + " failed: " + e.describe(), "", e);
    }
  }
}
