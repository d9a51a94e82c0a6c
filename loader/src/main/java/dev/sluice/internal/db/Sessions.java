package dev.sluice.internal.db;

import static java.util.Objects.requireNonNull;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Threads;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Opens a load's sessions, keeps watch over them, and stops them all on demand. */
public final class Sessions implements AutoCloseable {
  private static final long CANCEL_MILLIS = 700;

  private static final String IN_PROGRESS = "in progress";

  private final Connector connector;
  private final Map<String, String> settings;
  private final Set<Session> open = ConcurrentHashMap.newKeySet();
  private final Set<Backend> lost = ConcurrentHashMap.newKeySet();
  private final Watchdog watchdog;

  public Sessions(Connector connector, Patience patience, Consumer<String> notices) {
    JdbiQueries.startInBackground();
    this.connector = connector;
    this.settings =
        Map.of(
            // The driver reads nothing while it writes, so notices for each row would fill the
            // socket.
            "client_min_messages", "error",
            "idle_in_transaction_session_timeout", "0",
            "lock_timeout", Long.toString(patience.lock().toMillis()));
    this.watchdog = new Watchdog(connector, open, patience, notices);
  }

  public boolean isSingle() {
    return connector.isSingle();
  }

  /** Returns a session with no transaction yet. */
  public Session connect() {
    try {
      var session = Session.open(connector, this);
      open.add(session);
      return session;
    } catch (SQLException e) {
      throw new DbError(e);
    }
  }

  /** Returns a session in a new transaction. */
  public Session begin() {
    Session session = connect();
    try {
      session.begin(settings, "");
      endLostSessions(session);
      return session;
    } catch (RuntimeException e) {
      session.close();
      throw e;
    }
  }

  /**
   * Commits, and if the answer is lost, asks the server what became of the transaction.
   *
   * @throws DbError if it is not committed
   * @throws UnknownCommit if the server cannot be asked
   */
  public void commitAndFindOut(Session session, Backoff backoff) {
    String question = "SELECT txid_status(" + session.number("SELECT txid_current()") + ")";
    // A crash, which resets the statistics, can free an id for another transaction to commit under.
    String restarted =
        "greatest(pg_postmaster_start_time(), pg_stat_get_bgwriter_stat_reset_time()) > to_timestamp("
            + requireNonNull(session.backend()).transactionStart()
            + ")";
    String sure =
        "SELECT CASE WHEN status = 'committed' AND "
            + restarted
            + " THEN 'doubtful' ELSE status END FROM ("
            + question
            + ") AS s (status)";
    try {
      session.commit();
    } catch (DbError loss) {
      if (!loss.isConnectionLoss()) {
        throw loss;
      }
      session.close();
      String status = statusOf(sure);
      while (status.equals(IN_PROGRESS) && !isSingle() && pauses(backoff)) {
        status = statusOf(sure);
      }
      if (!status.equals("committed")) {
        throw status.equals("aborted")
            ? loss
            : new UnknownCommit(
                loss,
                status.equals(IN_PROGRESS)
                    ? "To find out, run: " + question
                    : "The server has restarted since, so look in the table.");
      }
    }
  }

  private static boolean pauses(Backoff backoff) {
    try {
      return backoff.pause();
    } catch (Failure cancelled) {
      return false;
    }
  }

  private String statusOf(String question) {
    try (Session session = begin()) {
      return session.text(question);
    } catch (DbError e) {
      // After a crash, a transaction that left no trace has an id "in the future".
      return e.is("22023") ? "aborted" : IN_PROGRESS;
    }
  }

  /** Describes who last kept one of the sessions waiting for a lock, or is empty. */
  public String lockHolder() {
    return watchdog.lockHolder();
  }

  void closed(Session session) {
    open.remove(session);
  }

  void lost(@Nullable Backend backend) {
    if (backend != null) {
      lost.add(backend);
    }
  }

  /**
   * The server may not have noticed that a connection is gone, and would keep its locks for hours.
   */
  public void endLostSessions(Session through) {
    for (Backend backend : List.copyOf(lost)) {
      through.attempt(error -> error.is("42501"), () -> through.execute(backend.termination()));
      lost.remove(backend);
    }
  }

  /** Makes every thread that is using a session return soon, whatever the server does. */
  public void haltAll() {
    List<Session> sessions = List.copyOf(open);
    each(sessions, Session::halt);
    long deadline =
        System.nanoTime()
            + TimeUnit.MILLISECONDS.toNanos(isSingle() ? 10 * CANCEL_MILLIS : CANCEL_MILLIS / 2);
    for (Session session : sessions) {
      while (session.busySince() != 0
          && open.contains(session)
          && System.nanoTime() - deadline < 0) {
        LockSupport.parkNanos(1_000_000);
      }
      if (session.busySince() != 0 && open.contains(session)) {
        session.sever("The load was stopped.");
      }
    }
  }

  /** Cuts a session loose from a thread that is waiting for its first answer. */
  public void abandon(Session session) {
    session.sever("The connection is no longer needed.");
  }

  /** A cancel request needs a new connection, which a silent server would never grant. */
  private static void each(Collection<Session> sessions, Consumer<Session> action) {
    List<Thread> threads =
        sessions.stream().map(s -> Threads.start("cancel", () -> action.accept(s))).toList();
    long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(CANCEL_MILLIS);
    for (Thread thread : threads) {
      Threads.join(
          thread, Math.max(1, TimeUnit.NANOSECONDS.toMillis(deadline - System.nanoTime())));
    }
  }

  @Override
  public void close() {
    watchdog.stop();
    if (!lost.isEmpty()) {
      Threads.join(Threads.start("tidy", this::endLostSessions), CANCEL_MILLIS);
    }
  }

  /** Otherwise their locks would make the next run wait, or take this load for still running. */
  private void endLostSessions() {
    try {
      begin().close();
    } catch (DbError e) {
      LoggerFactory.getLogger(Sessions.class).debug("Could not end a lost session", e);
    }
  }
}
