package dev.sluice.internal.load;

import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.db.DbError;
import dev.sluice.internal.db.Scripts;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.ledger.Entry;
import dev.sluice.internal.ledger.Ledger;
import dev.sluice.internal.table.Aftercare;
import dev.sluice.options.Mode;
import dev.sluice.report.Counts;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What follows the commit: sequences, statistics, --after, and last of all the ledger. */
final class Epilogue {
  private final Attempt attempt;
  private final Job job;
  private final Map<String, String> settings;
  private @Nullable Session session;

  Epilogue(Attempt attempt) {
    this.attempt = attempt;
    this.job = attempt.job();
    this.settings = new HashMap<>(attempt.lead().settings());
    settings.put("lock_timeout", Long.toString(job.run().patience.lock().toMillis()));
  }

  void run() {
    Counts counts = job.standing().committed;
    boolean repeated =
        attempt.history().isFinished()
            && attempt.history().ours().read() == 0
            && job.standing().nextEntry == attempt.history().nextNumber();
    if (repeated) {
      job.notice("This load is already finished, so nothing was loaded.");
    }
    if (repeated || job.run().rehearsal) {
      return;
    }
    job.standing().resumable = false;
    try {
      care(attempt.table().renamed(attempt.target().name()), counts);
      String after = job.table().after;
      if (after != null) {
        job.meters().phase("running --after");
        Preparation.user("--after", () -> runAfter(after));
      }
    } finally {
      closeLedger();
      if (session != null) {
        session.close();
      }
    }
  }

  private void care(TableInfo table, Counts counts) {
    Set<String> provided = attempt.layouts().provided();
    if (table.columns().stream()
        .anyMatch(column -> column.sequence() != null && provided.contains(column.name()))) {
      optional(
          "move the sequences past the loaded ids",
          open -> Aftercare.advanceSequences(open, table, provided));
    }
    if (!job.stopper().isAsked()
        && Aftercare.needsAnalyze(
            table, counts.plus(attempt.history().earlier()), job.table().mode == Mode.REPLACE)) {
      job.meters().phase("analyzing");
      optional("analyze the table", open -> Aftercare.analyze(open, table));
    }
  }

  /**
   * Unless the script has its own transactions, each statement commits by itself, so that VACUUM
   * and CONCURRENTLY work.
   */
  private void runAfter(String script) {
    List<String> statements = Scripts.statements(script);
    if (Scripts.controlsTransactions(script)) {
      inTransaction(open -> statements.forEach(sql -> runUnlessCancelled(open, sql)));
      return;
    }
    for (String sql : statements) {
      try {
        inTransaction(open -> runUnlessCancelled(open, sql));
      } catch (DbError e) {
        if (!e.is("25001") || job.sessions().isSingle()) {
          throw e;
        }
        try (Session plain = job.sessions().connect()) {
          plain.outsideTransaction(() -> runUnlessCancelled(plain, sql));
        }
      }
    }
  }

  private void runUnlessCancelled(Session open, String sql) {
    if (job.stopper().isAsked()) {
      throw Stopper.cancellation();
    }
    Scripts.run(open, sql, job.run().results);
  }

  /** Until this is done, the same command would load nothing again. So it comes last. */
  private void closeLedger() {
    Ledger ledger = attempt.ledger();
    if (ledger == null) {
      return;
    }
    var finished =
        new Entry(job.standing().nextEntry, Entry.Kind.FINISHED, List.of(), Counts.NONE, List.of());
    optional(
        "mark the load as finished in the ledger",
        open -> {
          if (job.run().loadId != null) {
            ledger.record(open, attempt.table(), finished);
          } else {
            ledger.forget(open, false);
          }
        });
  }

  /** The rows are in, so a failure here is worth a second try and a notice, but fails no load. */
  private void optional(String what, Consumer<Session> work) {
    for (boolean last : new boolean[] {false, true}) {
      try {
        inTransaction(work);
        return;
      } catch (DbError e) {
        if (last || !e.isConnectionLoss() || job.stopper().isAsked()) {
          job.notice("Could not " + what + ": " + e.describe());
          return;
        }
      }
    }
  }

  private void inTransaction(Consumer<Session> work) {
    Session open = session != null ? session : job.sessions().connect();
    session = null;
    try {
      open.begin(settings, "");
      job.sessions().endLostSessions(open);
      work.accept(open);
      open.commit();
      session = open;
    } finally {
      if (session == null) {
        open.close();
      }
    }
  }
}
