package dev.sluice.internal.commit;

import dev.sluice.internal.base.Message;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.lane.Lane;
import dev.sluice.internal.lane.Lanes;
import dev.sluice.internal.ledger.Entry;
import dev.sluice.internal.plan.Fact;
import dev.sluice.internal.plan.Plan;
import dev.sluice.internal.reject.RejectSpool;
import dev.sluice.report.CommitStatus;
import java.util.List;

/**
 * Commits a load that is accepted whole, with its rejects and its ledger entries, and logs the
 * outcome.
 */
public record FinalCommit(
    CommitLog log,
    RejectDelivery rejects,
    AttemptLedger attemptLedger,
    Plan plan,
    TableInfo table) {
  private static final Message RERUN =
      Message.of("The same command finds out, and finishes the load.");

  /**
   * Says whether each transaction records its spans. Replacing or syncing again does no harm, so it
   * needs none.
   */
  public static boolean isRecorded(Plan plan) {
    return plan.usesLedger() && !plan.facts().has(Fact.REMOVES_ROWS);
  }

  /** Throws unless all is committed. */
  public void run(Lanes lanes, RejectSpool spool, CommitProtocol protocol) {
    List<Lane> working = lanes.closeUnused();
    List<String> marks = rejects.write(spool::forEach);
    boolean recorded = isRecorded(plan);
    boolean repeatable =
        plan.distribution() == Plan.Distribution.BY_KEY || plan.facts().has(Fact.REMOVES_ROWS);
    boolean addsNothing =
        !attemptLedger.history().isEmpty()
            && working.stream().allMatch(lane -> lane.counts().read() == 0);
    if (recorded && !addsNothing) {
      lanes.onEach(
          working,
          lane ->
              attemptLedger.record(
                  lane.session(),
                  table,
                  Entry.Kind.SHARE,
                  lane.spans().drain(),
                  lane.counts(),
                  marks));
    }
    boolean mayRetry =
        plan.facts().has(Fact.REREADABLE) && !plan.facts().has(Fact.CALLERS_CONNECTION);
    log.setRetryable(mayRetry && (recorded || log.isRepeating()));
    CommitResult result =
        protocol.commit(
            working.stream()
                .map(lane -> new CommitProtocol.Share(lane.session(), lane.counts()))
                .toList());
    if (result.status() != CommitStatus.NOTHING) {
      rejects.keep(marks);
      rejects.holdForListener(spool);
      note(result, recorded, repeatable, mayRetry);
    }
    if (result.error() != null) {
      throw result.error();
    }
  }

  private void note(CommitResult result, boolean recorded, boolean repeatable, boolean mayRetry) {
    boolean parts = plan.distribution() == Plan.Distribution.BY_KEY;
    if (parts || log.isRepeating()) {
      log.replace(result.committed());
    } else {
      log.add(result.committed());
    }
    attemptLedger.committed(result.committed(), -1);
    log.setResumes(recorded);
    log.setHarmlessToRepeat(repeatable && !recorded);
    log.setRetryable(log.isRetryable() || (mayRetry && parts));
    log.setOpenQuestion(
        result.status() != CommitStatus.UNKNOWN
            ? null
            : recorded || parts ? RERUN : result.question());
    if (result.status() == CommitStatus.ALL) {
      log.markWhole();
    }
  }
}
