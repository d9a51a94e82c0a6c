package dev.sluice.internal.load;

import static java.util.Objects.requireNonNull;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Message;
import dev.sluice.internal.catalog.TableName;
import dev.sluice.internal.commit.Selection;
import dev.sluice.internal.db.Connector;
import dev.sluice.internal.db.DbError;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.mapping.TableSettings;
import dev.sluice.internal.plan.Batchings;
import dev.sluice.internal.plan.Escalation;
import dev.sluice.internal.plan.Fact;
import dev.sluice.internal.plan.Precaution;
import dev.sluice.internal.plan.RunSettings;
import dev.sluice.internal.reject.RejectNames;
import dev.sluice.internal.report.Reports;
import dev.sluice.internal.source.RecordBatch;
import dev.sluice.internal.source.Records;
import dev.sluice.internal.table.Deferral;
import dev.sluice.internal.table.Scratch;
import dev.sluice.options.Commit;
import dev.sluice.options.Mode;
import dev.sluice.options.OptionException;
import dev.sluice.report.CommitStatus;
import dev.sluice.report.Counts;
import dev.sluice.report.LoadPlan;
import dev.sluice.report.LoadReport;
import dev.sluice.report.Preview;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One load from start to end: attempts until one commits or fails for good, then the report. */
public final class LoadRun implements AutoCloseable {
  private final Job job;
  private @Nullable LoadPlan plan;

  public LoadRun(
      Connector connector,
      Records records,
      Selection selection,
      TableSettings table,
      RunSettings run) {
    job = new Job(connector, records, selection, table, run);
  }

  /** Throws if the load should stop. Any thread may call it. */
  public void checkpoint() {
    job.cancellation.check();
  }

  public void notice(String text) {
    job.notice(text);
  }

  public LoadReport load() {
    return explained(() -> {
      if (!open(false)) {
        AfterCommit.runScriptAlone(job);
        return report();
      }
      if (job.run.commit == Commit.BATCH) {
        job.records.awaitStart();
      }
      AfterCommit.run(attemptUntilDone(Purpose.LOAD, AtomicDriver::commit));
      return report();
    });
  }

  /** Plans the load, and converts its first rows. */
  public Preview glance() {
    return explained(() -> open(true) ? firstRows() : Previewer.ofNothing(requireNonNull(plan)));
  }

  /**
   * As {@link #glance}, and counts a sync. Its first rows are shown only if they can be read twice.
   */
  public Preview preview() {
    return job.table.mode != Mode.SYNC
        ? glance()
        : explained(() -> {
          open(true);
          Counts[] counts = {Counts.NONE};
          Attempt counted =
              attemptUntilDone(Purpose.FORECAST, driver -> counts[0] = driver.finish());
          Preview first =
              job.records.facts().rereadable() ? firstRows() : Previewer.withoutRows(counted);
          return new Reports.Preview(
              first.plan(), first.ddl(), first.firstRows(), Optional.of(counts[0]), List.of());
        });
  }

  private Preview firstRows() {
    try (Session lead = job.sessions.begin()) {
      Attempt attempt = new Preparation(job, lead, Set.of(), Purpose.GLANCE).prepare();
      plan = attempt.prepared().summary();
      return Previewer.of(attempt);
    }
  }

  /** Returns false if no input is to be loaded. */
  private boolean open(boolean dryRun) {
    job.cancellation.watchCaller();
    job.listeners.reportProgress(() -> job.meters.progress(job.rejects.tally().count()));
    TableName idle =
        job.selection
            .choose(job.sessions, job.cancellation::check, job::notice, dryRun)
            .orElse(null);
    if (idle != null) {
      plan =
          new Reports.LoadPlan(
              idle.toString(),
              job.run.method,
              0,
              false,
              false,
              Batchings.choose(job.run, 1, false),
              "no file is new");
      job.requireExpected(Counts.NONE);
      return false;
    }
    job.records.open(job.cancellation::check, job::notice);
    Path rejects = job.run.rejects;
    if (rejects != null && RejectNames.isAnyOf(rejects, Set.copyOf(job.records.identities()))) {
      throw new Failure(
          rejects + " is an input of this load, so it cannot also take the rejected rows.",
          Message.of("Give --rejects another name."));
    }
    return true;
  }

  private <R> R explained(Supplier<R> work) {
    try {
      return work.get();
    } catch (OptionException e) {
      throw e;
    } catch (RuntimeException | OutOfMemoryError e) {
      job.cancellation.absorbInterrupt();
      job.rejects.deliverAfterPart(job.log);
      throw FailureReport.exception(e, job, report());
    }
  }

  private Attempt attemptUntilDone(Purpose purpose, Consumer<AtomicDriver> ending) {
    Set<Precaution> precautions = Set.of();
    ReadPass.Range suspects = ReadPass.Range.ALL;
    while (true) {
      try {
        Outcome outcome = attempt(purpose, precautions, suspects, ending);
        AtomicDriver.Failed failed = outcome.failed();
        if (failed == null) {
          return outcome.attempt();
        }
        precautions =
            Escalation.after(outcome.attempt().plan(), failed.setback()).orElseThrow(failed::error);
        suspects = failed.suspects();
        if (failed.error() instanceof DbError error && !error.isAboutARow()) {
          job.notice(
              Deferral.gaveWay(error)
                  ? error.describe()
                  : "Starting again, in a plainer way, after: " + error.describe());
        }
      } catch (DbError e) {
        if (!job.log.isRetryable() || !e.isWorthRetrying() || !job.recovering().pause()) {
          throw e;
        }
        job.notice("Trying again after: " + e.describe());
      }
    }
  }

  private record Outcome(Attempt attempt, AtomicDriver.@Nullable Failed failed) {}

  private Outcome attempt(
      Purpose purpose,
      Set<Precaution> precautions,
      ReadPass.Range suspects,
      Consumer<AtomicDriver> ending) {
    job.cancellation.check();
    job.meters.phase("preparing");
    Session lead = job.sessions.begin();
    var preparation = new Preparation(job, lead, precautions, purpose);
    try (lead) {
      Attempt attempt = preparation.prepare();
      plan = attempt.prepared().summary();
      job.rejects.resume(attempt.attemptLedger(), job.log);
      job.rejects.tally().takeAdviceFrom(new BadRowAdvice(attempt));
      return new Outcome(attempt, drive(attempt, suspects, ending));
    } finally {
      TableName hidden = preparation.hidden();
      if (hidden != null && job.log.status() != CommitStatus.ALL) {
        job.cancellation.absorbInterrupt();
        Scratch.drop(job.sessions, hidden);
      }
    }
  }

  private static AtomicDriver.@Nullable Failed drive(
      Attempt attempt, ReadPass.Range suspects, Consumer<AtomicDriver> ending) {
    if (attempt.attemptLedger().history().isFinished()
        && attempt.plan().facts().has(Fact.REMOVES_ROWS)) {
      attempt.pass().run("checking the input", LoadRun::refuseGrowth);
      return null;
    } else if (attempt.plan().commitsEachBatch()) {
      try (var driver = new BatchDriver(attempt)) {
        driver.run();
        return null;
      }
    }
    try (var driver = new AtomicDriver(attempt, suspects)) {
      return driver.run(ending);
    }
  }

  private static void refuseGrowth(RecordBatch batch) {
    throw Failure.ofInput(
        Message.of(
            "The input has grown since the load with this --load-id made the table equal to it."),
        Message.of("Give it a new --load-id."));
  }

  private LoadReport report() {
    return job.report(plan);
  }

  @Override
  public void close() {
    try {
      job.close();
    } catch (RuntimeException e) {
      throw FailureReport.exception(e, job, report());
    }
  }
}
