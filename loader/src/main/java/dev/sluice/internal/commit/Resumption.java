package dev.sluice.internal.commit;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Message;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.catalog.Catalog;
import dev.sluice.internal.catalog.TableContext;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.ledger.History;
import dev.sluice.internal.ledger.Ledger;
import dev.sluice.internal.plan.Fact;
import dev.sluice.internal.plan.Facts;
import dev.sluice.internal.plan.Planner;
import dev.sluice.internal.plan.RunSettings;
import dev.sluice.internal.source.Records;
import dev.sluice.report.FailureKind;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;

/**
 * Consults the ledger before each attempt: is this load new, running elsewhere, unfinished or done?
 */
public final class Resumption {
  private final String runId = UUID.randomUUID().toString();
  private final Records records;
  private final RunSettings run;
  private final CommitLog log;
  private final Runnable checkpoint;
  private final Consumer<String> notices;
  private boolean restarted;

  public Resumption(
      Records records,
      RunSettings run,
      CommitLog log,
      Runnable checkpoint,
      Consumer<String> notices) {
    this.records = records;
    this.run = run;
    this.log = log;
    this.checkpoint = checkpoint;
    this.notices = notices;
  }

  /** The lead has done nothing yet that must not be committed. A dry run changes nothing. */
  public AttemptLedger open(Session lead, TableContext context, Facts facts) {
    boolean dryRun = facts.has(Fact.DRY_RUN);
    List<String> files =
        records.identities().size() == records.names().size() ? records.identities() : List.of();
    var ledger = new Ledger(context.name(), run.loadId, files, runId);
    if (log.isRetryable() && lead.holds("pg_catalog.pg_is_in_recovery()")) {
      // What a standby has not seen may still be committed.
      throw new Failure(
          FailureKind.CONNECTION,
          "The connection was lost, and the server that answers now is a standby.",
          "",
          null);
    }
    boolean tracked =
        context.has(TableContext.Fact.LEDGER_USABLE)
            && !run.rehearsal
            && (ledger.isResumable() || Planner.needsLedger(facts));
    History history =
        !tracked || (dryRun && run.restart)
            ? History.NONE
            : dryRun ? ledger.read(lead) : claim(lead, ledger, facts);
    if (!history.isEmpty() && isObsolete(lead, context, ledger, history, facts)) {
      history = History.NONE;
      if (!dryRun) {
        ledger.forget(lead, false);
        // If replacing fails, the rows of an unfinished append are still there, and need their
        // entries.
        if (!facts.has(Fact.REMOVES_ROWS)) {
          lead.commitUnlessNested();
        }
      }
    }
    if (history.spans().stream().anyMatch(span -> span.document() >= records.names().size())) {
      throw new Failure(
          "This load had more inputs when it began.",
          Message.of("Give it the same ones, or use --restart or another --load-id."));
    }
    log.setLeftToCaller(facts.has(Fact.CALLERS_TRANSACTION));
    log.learn(history, ledger.isResumable());
    log.setRetryable(
        log.isRetryable()
            || (facts.has(Fact.COMMITS_EACH_BATCH) && !facts.has(Fact.CALLERS_CONNECTION)));
    if (!history.isFinished() && log.earlier().read() > 0) {
      notices.accept(
          "Resuming: " + Words.count(log.earlier().read(), "record") + " already committed.");
    }
    return new AttemptLedger(ledger, history, log, records::join);
  }

  private History claim(Session lead, Ledger ledger, Facts facts) {
    boolean restarts = run.restart && !restarted;
    boolean mayRecord =
        Planner.needsLedger(facts)
            || facts.hasAny(Fact.LARGE, Fact.FLOW_IS_SET)
            || log.isRetryable();
    if (!restarts && !mayRecord && ledger.readAndMend(lead, notices).isEmpty()) {
      return History.NONE;
    }
    ledger.lock().claim(lead, checkpoint);
    if (restarts) {
      ledger.forget(lead, true);
      lead.commitUnlessNested();
      restarted = true;
    }
    return ledger.readAndMend(lead, notices);
  }

  /**
   * Says whether the entries bear on nothing, and throws if the rows that they vouch for may be
   * gone.
   */
  private boolean isObsolete(
      Session lead, TableContext context, Ledger ledger, History history, Facts facts) {
    if (facts.has(Fact.REMOVES_ROWS) && !history.isFinished()) {
      return true;
    }
    TableInfo table =
        context.has(TableContext.Fact.TABLE_EXISTS) ? Catalog.lockAndRead(lead, context, "") : null;
    if (table != null && history.describes(table)) {
      return false;
    } else if (history.counts().read() == 0) {
      return true;
    } else if (table != null
        && history.isFinished()
        && lead.holds("EXISTS (SELECT FROM " + table.only() + ")")) {
      notices.accept(context.name() + " has been rewritten since this load finished.");
      return false;
    }
    throw new Failure(
        context.name()
            + " has been truncated, rewritten or recreated since this load committed rows to it.",
        Message.of(
            "Use --restart to load from the beginning. If the rows are all still there, as after VACUUM FULL, run: %s",
            ledger.trustStatement(table)));
  }
}
