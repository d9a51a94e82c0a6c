package dev.sluice.internal.load;

import dev.sluice.internal.base.Message;
import dev.sluice.internal.catalog.Catalog;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.db.DbError;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.ledger.LedgerSchema;
import dev.sluice.internal.plan.Fact;
import dev.sluice.internal.plan.Facts;
import dev.sluice.internal.table.TargetTable;
import dev.sluice.report.Counts;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What follows the commit: the rejects' listener, statistics, --after, and last of all the ledger.
 */
final class AfterCommit implements AutoCloseable {
  private final Attempt attempt;
  private final Job job;
  private final Map<String, String> settings;
  private @Nullable Session session;

  private AfterCommit(Attempt attempt) {
    this.attempt = attempt;
    this.job = attempt.job();
    this.settings = attempt.prepared().settings();
  }

  static void run(Attempt attempt) {
    attempt.job().cancellation.rowsCommitted();
    try (var steps = new AfterCommit(attempt)) {
      steps.run();
    }
  }

  /** With no new file, --after still runs, since it may be what failed the last time. */
  static void runScriptAlone(Job job) {
    if (job.table.after != null) {
      new AfterScript(job.sessions::commitAlone, job.cancellation, job.listeners::result)
          .run(job.table.after);
    }
  }

  private void run() {
    if (attempt.attemptLedger().isRepeat()) {
      job.notice("This load is already finished, so nothing was loaded.");
      job.rejects.finished();
      return;
    }
    try {
      job.rejects.deliverHeld();
      if (attempt.prepared().sequences().hasWorkLeft()) {
        optional(
            "move the sequences past the loaded ids", attempt.prepared().sequences()::afterLoad);
      }
      analyze();
      String after = job.table.after;
      if (after != null) {
        job.meters.phase(Message.of("running --after").in(job.run.wording));
        new AfterScript(this::inTransaction, job.cancellation, job.listeners::result).run(after);
      }
    } catch (RuntimeException e) {
      keepFromLoadingTwice();
      throw e;
    }
    job.rejects.finished();
    // Until this is done, the same command would load nothing again. So it comes last.
    if (attempt.plan().usesLedger()) {
      optional(
          "mark the load as finished in the ledger",
          open -> attempt.attemptLedger().finish(open, table(open), job.run.loadId != null));
    }
  }

  /** Replacing has given the table new files. */
  private TableInfo table(Session open) {
    TargetTable target = attempt.target();
    return target.replaces() ? Catalog.lockAndRead(open, target.context(), "") : target.info();
  }

  private void analyze() {
    Counts all = job.log.counts().plus(attempt.attemptLedger().history().counts());
    if (job.run.analyzes
        && !job.run.rehearsal
        && !job.cancellation.isAsked()
        && attempt.target().needsAnalyze(all)) {
      job.meters.phase("analyzing");
      optional("analyze the table", attempt.target()::analyze);
    }
  }

  /** Whoever sees the failure will run the same command again. */
  private void keepFromLoadingTwice() {
    Facts facts = attempt.plan().facts();
    boolean recordable =
        job.table.after != null
            && facts.has(Fact.RESUMABLE)
            && !facts.hasAny(
                Fact.LEDGER_DENIED,
                Fact.LEDGER_PUBLISHED,
                Fact.UNTRACKABLE,
                Fact.CALLERS_TRANSACTION,
                Fact.MATCHES_BY_KEY);
    if (recordable && !job.log.rerunResumes()) {
      job.cancellation.absorbInterrupt();
      optional(
          "record the load in the ledger",
          open -> {
            LedgerSchema.require(open, attempt.target().context(), job::notice);
            attempt.attemptLedger().recordLate(open, attempt.table(), job.rejects);
          });
    }
  }

  /** The rows are in, so a failure here is worth a second try and a notice, but fails no load. */
  private void optional(String what, Consumer<Session> work) {
    for (boolean last : new boolean[] {false, true}) {
      try {
        inTransaction(work);
        return;
      } catch (DbError e) {
        if (last || !e.isConnectionLoss() || job.cancellation.isAsked()) {
          job.notice("Could not " + what + ": " + e.describe());
          return;
        }
      }
    }
  }

  private void inTransaction(Consumer<Session> work) {
    Session open = session != null ? session : job.sessions.connect();
    session = null;
    try {
      open.begin(settings, "");
      job.sessions.endLostSessions(open);
      work.accept(open);
      open.commit();
      session = open;
    } finally {
      if (session == null) {
        open.close();
      }
    }
  }

  @Override
  public void close() {
    if (session != null) {
      session.close();
    }
  }
}
