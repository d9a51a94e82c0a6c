package dev.sluice.internal.commit;

import dev.sluice.internal.db.Session;
import dev.sluice.report.Counts;
import java.util.List;

/** Commits the transactions of a load that is accepted whole. */
public interface CommitProtocol {
  /** One transaction, and the records that it holds. */
  record Share(Session session, Counts counts) {}

  /** The first share is the lead's. An exception means that nothing is committed. */
  CommitResult commit(List<Share> shares);
}
