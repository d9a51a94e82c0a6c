package dev.sluice.internal.commit;

import dev.sluice.internal.db.Session;
import dev.sluice.internal.table.TargetTable;
import dev.sluice.report.Counts;
import java.util.List;

/**
 * Commits a new table's rows while it is hidden. The one commit that shows is the lead's, which
 * names it.
 */
public record HiddenTableCommit(TargetTable target, CommitProtocol ofLead)
    implements CommitProtocol {
  @Override
  public CommitResult commit(List<Share> shares) {
    shares.subList(1, shares.size()).forEach(share -> share.session().commit());
    Session lead = shares.get(0).session();
    target.reveal(lead);
    return ofLead.commit(
        List.of(
            new Share(lead, shares.stream().map(Share::counts).reduce(Counts.NONE, Counts::plus))));
  }
}
