package dev.sluice.internal.db;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.internal.base.Threads;
import java.sql.Connection;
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

  private final Timeouts patience;
  private final Consumer<String> notices;
  private final Map<String, String> settings;
  private final Set<Session> open = ConcurrentHashMap.newKeySet();

  /** The load whose watchdog looks after these sessions. */
  private final Sessions guardian;

  private final Set<Backend> lost = ConcurrentHashMap.newKeySet();
  private volatile Connector connector;
  private volatile boolean settled;
  private volatile @Nullable Watchdog watchdog;
  private @Nullable Connection adopted;

  public Sessions(Connector connector, Timeouts patience, Consumer<String> notices) {
    JdbiQueries.startInBackground();
    this.connector = connector;
    guardian = requireNonNullElse(connector.lender(), this);
    this.settings =
        Map.of(
            // The driver reads nothing while it writes, so notices for each row would fill the
            // socket.
            "client_min_messages",
            "error",
            // As in pg_dump: these are meant for an application's queries.
            "idle_in_transaction_session_timeout",
            "0",
            "statement_timeout",
            "0",
            // Arrays that Sluice writes as text hold NULL as that word.
            "array_nulls",
            "on",
            "lock_timeout",
            Long.toString(patience.lock().toMillis()));
    this.patience = patience;
    this.notices = notices;
  }

  /**
   * Says whether there is only the caller's connection. That is known once there has been a
   * session.
   */
  public boolean isSingle() {
    return connector.isSingle();
  }

  /** Returns a session with no transaction yet. */
  public Session connect() {
    try {
      Connection connection = connector.connect();
      if (!settled) {
        settle(connection);
      }
      var session = Session.open(connection, connector, this);
      open.add(session);
      guardian.open.add(session);
      return session;
    } catch (SQLException e) {
      throw new DbError(e);
    }
  }

  /** The first connection shows whether the data source lends the caller's transaction. */
  private void settle(Connection first) throws SQLException {
    boolean lent = !connector.isSingle();
    try {
      connector = connector.settle(first);
    } catch (SQLException e) {
      first.close();
      throw e;
    }
    adopted = lent && connector.isSingle() ? first : null;
    // With only the caller's connection there is no way to ask, and its own timeouts apply.
    watchdog = connector.isSingle() ? null : new Watchdog(connector, open, patience, notices);
    settled = true;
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

  /** Does the work in a transaction of a new session, and commits it. */
  public void commitAlone(Consumer<Session> work) {
    try (Session session = begin()) {
      work.accept(session);
      session.commit();
    }
  }

  /** Describes who last kept one of the sessions waiting for a lock, or is empty. */
  public String lockHolder() {
    Watchdog watching = guardian.watchdog;
    return watching == null ? "" : watching.lockHolder();
  }

  void closed(Session session) {
    open.remove(session);
    guardian.open.remove(session);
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
      through.attempt(
          error -> error.is("42501"),
          () -> SystemPath.query(through, backend.termination(), row -> true));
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
    Watchdog watching = watchdog;
    if (watching != null) {
      watching.stop();
    }
    try {
      if (adopted != null) {
        adopted.close();
      }
    } catch (SQLException e) {
      LoggerFactory.getLogger(Sessions.class).debug("Could not give a connection back", e);
    }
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
