package dev.sluice.internal.load;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.catalog.Site;
import dev.sluice.internal.catalog.Site.Fact;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.ledger.History;
import dev.sluice.internal.ledger.Ledger;
import dev.sluice.internal.table.Deferral;
import dev.sluice.options.Commit;
import dev.sluice.options.Mode;
import org.jspecify.annotations.Nullable;

/**
 * Consults the ledger before an attempt: is this load new, running elsewhere, unfinished or done?
 */
final class LedgerGate {
  private final Job job;
  private final Session lead;
  private final Site site;
  private final Ledger ledger;
  private final Trouble again;
  private boolean claimed;

  LedgerGate(Job job, Session lead, Site site, Trouble again) {
    this.job = job;
    this.lead = lead;
    this.site = site;
    this.again = again;
    ledger = new Ledger(site.name(), job.run().loadId, job.documents(), job.standing().runId);
  }

  Ledger ledger() {
    return ledger;
  }

  /** Returns what this load's other sessions must run to show that it is running. */
  String presence() {
    return claimed ? ledger.presence() : "";
  }

  boolean isRequired() {
    return job.run().commit == Commit.BATCH || job.run().loadId != null;
  }

  History history(boolean dryRun) {
    if (isRequired() && !dryRun) {
      require();
    }
    if (!site.has(Fact.LEDGER_USABLE) || job.run().rehearsal || (dryRun && job.run().restart)) {
      return History.NONE;
    } else if (dryRun) {
      return ledger.read(lead);
    } else if (job.run().restart && !job.standing().restarted) {
      claim();
      job.standing().restarted = true;
      throw forget(true);
    } else if (!isRequired()
        && !job.standing().retriesAttempts
        && !job.input().large()
        && ledger.read(lead).isEmpty()) {
      return History.NONE;
    }
    claim();
    History history = ledger.read(lead);
    if (!history.isEmpty() && !history.isFinished() && job.table().mode == Mode.REPLACE) {
      ledger.forget(lead, false);
      return History.NONE;
    }
    return history;
  }

  private void claim() {
    if (!claimed) {
      ledger.claim(lead, job.stopper()::check);
      claimed = true;
    }
  }

  /**
   * Makes sure that the ledger can be written. Creating it commits, so the attempt starts again.
   */
  void require() {
    if (site.has(Fact.LEDGER_USABLE)) {
      claim();
      return;
    }
    String ddl = "sql/ledger.sql has its DDL and grants.";
    if (site.has(Fact.LEDGER_EXISTS) || !site.has(Fact.MAY_CREATE_SCHEMA)) {
      throw new Failure(
          "--commit batch and --load-id need the ledger, sluice_state.ledger, which this role may not use or create.",
          ddl);
    } else if (site.has(Fact.PUBLISHES_ALL_TABLES)) {
      throw new Failure(
          "A publication of all tables would pick up the ledger, and stop subscribers that lack it.",
          "Create it on the subscribers and then here: " + ddl);
    }
    Ledger.create(lead);
    lead.commit();
    throw again;
  }

  /** Makes sure that what the ledger says is committed is still in the table. */
  void verify(History history, @Nullable TableInfo table, boolean dryRun) {
    if (history.isEmpty() || (table != null && history.describes(table))) {
      return;
    } else if (history.spans().isEmpty() && !dryRun) {
      throw forget(false);
    } else if (table != null && history.isFinished() && !Deferral.isEmpty(lead, table)) {
      job.notice(site.name() + " has been rewritten since this load finished.");
      return;
    }
    throw new Failure(
        site.name()
            + " has been truncated, rewritten or recreated since this load committed rows to it.",
        "Use --restart to load from the beginning. If the rows are all still there, as after VACUUM FULL, run:"
            + " "
            + ledger.trustStatement(table));
  }

  private Trouble forget(boolean related) {
    ledger.forget(lead, related);
    lead.commit();
    return again;
  }
}
