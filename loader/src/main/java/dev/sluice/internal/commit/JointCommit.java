package dev.sluice.internal.commit;

import static java.util.stream.Collectors.joining;

import dev.sluice.internal.base.Threads;
import dev.sluice.internal.control.Cancellation;
import dev.sluice.internal.db.Backoff;
import dev.sluice.internal.db.Builtins;
import dev.sluice.internal.db.DbError;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.Sessions;
import dev.sluice.internal.db.SystemPath;
import dev.sluice.internal.db.Timeouts;
import dev.sluice.report.CommitStatus;
import dev.sluice.report.Counts;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Commits any number of transactions by one decision, the lead's. Each other one is first parked on
 * the server, with orders to commit if the lead does. From the lead's commit on, the server needs
 * no client to finish.
 */
public record JointCommit(Sessions sessions, Cancellation cancellation, Supplier<Backoff> patience)
    implements CommitProtocol {
  private static final long FIRST_PAUSE_NANOS = 100_000;
  private static final long LONGEST_PAUSE_NANOS = 50_000_000;

  /** Neither a timeout nor the client's death may end the wait. */
  private static final String FOLLOW =
      """
      SET LOCAL lock_timeout = 0; SET LOCAL client_connection_check_interval = 0;
      DO $$BEGIN
        PERFORM pg_catalog.pg_advisory_xact_lock_shared(%s);
        IF (pg_catalog.txid_status(%s) {=} 'committed') IS NOT TRUE THEN
          RAISE transaction_rollback USING MESSAGE = 'the load was rolled back';
        END IF;
      END$$\
      """;

  private record Follower(PendingCommit pending, CompletableFuture<Optional<DbError>> answer) {}

  /** Says whether the role may run all that parking takes. */
  public static boolean isAllowed(Session session) {
    return session.holds(
        Stream.of(
                "pg_advisory_xact_lock(int8)",
                "pg_advisory_xact_lock_shared(int8)",
                "txid_status(int8)",
                "pg_blocking_pids(int4)")
            .map(function ->
                "pg_catalog.has_function_privilege('pg_catalog." + function + "', 'EXECUTE')")
            .collect(
                joining(
                    " AND ", "", " AND pg_catalog.has_language_privilege('plpgsql', 'USAGE')")));
  }

  /** Commits one transaction, for a caller that cannot be cancelled. */
  public static CommitResult ofOne(Sessions sessions, Session session, Counts counts) {
    var patience = new Backoff(Timeouts.DEFAULT.silence(), () -> {});
    PendingCommit pending = PendingCommit.of(new Share(session, counts));
    return pending.outcome(errorOf(session::commit), sessions, () -> patience);
  }

  @Override
  public CommitResult commit(List<Share> shares) {
    PendingCommit lead = PendingCommit.of(shares.get(0));
    List<Follower> followers = new ArrayList<>();
    try {
      if (shares.size() > 1) {
        park(lead, shares.subList(1, shares.size()), followers);
      }
      return cancellation.uninterrupted(() -> decide(lead, followers));
    } finally {
      // A follower that still waits belongs to a lead that did not commit, or not that we know of.
      followers.stream()
          .filter(follower -> !follower.answer().isDone())
          .forEach(follower -> sessions.abandon(follower.pending().session()));
      followers.forEach(follower -> follower.answer().join());
    }
  }

  private void park(PendingCommit lead, List<Share> others, List<Follower> followers) {
    String key = Long.toString(ThreadLocalRandom.current().nextLong(Long.MAX_VALUE));
    lead.session().execute("SELECT pg_catalog.pg_advisory_xact_lock(" + key + ")");
    String orders = Builtins.sql(FOLLOW, key, Long.toString(lead.id()));
    for (Share share : others) {
      followers.add(
          new Follower(
              PendingCommit.of(share),
              CompletableFuture.supplyAsync(
                  () -> Optional.ofNullable(errorOf(() -> share.session().commitAfter(orders))),
                  task -> Threads.start("commit", task))));
    }
    String allWait =
        followers.stream()
            .map(follower ->
                "pg_catalog.pg_blocking_pids(" + follower.pending().backend().pid() + ")")
            .map(blockers -> "pg_catalog.pg_backend_pid() = ANY (" + blockers + ")")
            .collect(joining(" AND "));
    for (long pause = FIRST_PAUSE_NANOS;
        !SystemPath.holds(lead.session(), allWait);
        pause = Math.min(2 * pause, LONGEST_PAUSE_NANOS)) {
      for (Follower follower : followers) {
        if (follower.answer().isDone()) {
          throw follower.answer().join().orElseThrow();
        }
      }
      LockSupport.parkNanos(pause);
    }
    followers.forEach(follower -> follower.pending().session().leaveToServer());
  }

  private CommitResult decide(PendingCommit lead, List<Follower> followers) {
    CommitResult result = lead.outcome(errorOf(lead.session()::commit), sessions, patience);
    for (Follower follower :
        result.status() == CommitStatus.ALL ? followers : List.<Follower>of()) {
      result =
          result.and(
              follower
                  .pending()
                  .outcome(follower.answer().join().orElse(null), sessions, patience));
    }
    return result;
  }

  private static @Nullable DbError errorOf(Runnable commit) {
    try {
      commit.run();
      return null;
    } catch (DbError e) {
      return e;
    }
  }
}
