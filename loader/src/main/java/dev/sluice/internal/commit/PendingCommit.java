package dev.sluice.internal.commit;

import static java.util.Objects.requireNonNull;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.db.Backend;
import dev.sluice.internal.db.Backoff;
import dev.sluice.internal.db.DbError;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.Sessions;
import dev.sluice.internal.db.SystemPath;
import dev.sluice.report.Counts;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A transaction about to commit, with what it takes to ask the server about it if the answer is
 * lost.
 */
record PendingCommit(Session session, Counts counts, Backend backend, long id) {
  private static final String IN_PROGRESS = "in progress";
  private static final String ABORTED = "aborted";
  private static final String FORGOTTEN = "forgotten";

  /**
   * Only the server that ran the transaction can tell. A standby may lag, and after a promotion or
   * a crash, which resets the statistics, the id may belong to another transaction.
   */
  private static final String STATUS =
      """
      SELECT CASE WHEN status = 'committed' AND pg_catalog.pg_stat_get_bgwriter_stat_reset_time() > pg_catalog.to_timestamp(%s)
        THEN 'forgotten' ELSE status END FROM pg_catalog.txid_status(%s) AS status
      """;

  static PendingCommit of(CommitProtocol.Share share) {
    Session session = share.session();
    return new PendingCommit(
        session,
        share.counts(),
        requireNonNull(session.backend()),
        // Nobody asks about a transaction that the caller commits.
        session.isNested() ? 0 : session.number("SELECT pg_catalog.txid_current()"));
  }

  /** Returns the outcome of a COMMIT that ended with this error, or with none. */
  CommitResult outcome(@Nullable DbError error, Sessions sessions, Supplier<Backoff> patience) {
    if (error == null) {
      return CommitResult.all(counts);
    } else if (!error.isConnectionLoss() || session.isNested()) {
      return CommitResult.nothing(error);
    }
    session.close();
    String status = ask(sessions);
    while (status.equals(IN_PROGRESS) && !sessions.isSingle() && pauses(patience.get())) {
      status = ask(sessions);
    }
    return switch (status) {
      case "committed" -> CommitResult.all(counts);
      case ABORTED -> CommitResult.nothing(error);
      case IN_PROGRESS ->
          CommitResult.unknown(
              error,
              "To find out, run this on the same server, unless it has restarted: SELECT txid_status("
                  + id
                  + ")");
      default ->
          CommitResult.unknown(
              error,
              "The server has restarted or another has taken its place, so look in the table.");
    };
  }

  private static boolean pauses(Backoff backoff) {
    try {
      return backoff.pause();
    } catch (Failure cancelled) {
      return false;
    }
  }

  private String ask(Sessions sessions) {
    try (Session asking = sessions.begin()) {
      return requireNonNull(asking.backend()).server().equals(backend.server())
          ? SystemPath.text(asking, STATUS.formatted(backend.transactionStart(), Long.toString(id)))
          : FORGOTTEN;
    } catch (DbError e) {
      // After a crash, a transaction that left no trace has an id "in the future".
      return e.is("22023") ? ABORTED : IN_PROGRESS;
    }
  }
}
