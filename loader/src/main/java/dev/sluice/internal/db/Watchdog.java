package dev.sluice.internal.db;

import dev.sluice.internal.base.Threads;
import dev.sluice.internal.base.Words;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells a server that is working from one that has gone silent. A fixed timeout cannot, since an
 * index build may rightly take hours, so it asks the server over another connection.
 */
final class Watchdog {
  private static final Logger LOG = LoggerFactory.getLogger(Watchdog.class);
  private static final long TICK_MILLIS = 250;
  private static final long FIRST_LOOK_NANOS = 1_200_000_000;
  private static final long LOOK_EVERY_NANOS = 3_000_000_000L;
  private static final String ACTIVITY =
      """
      SELECT a.state = 'active' AND a.wait_event_type IS DISTINCT FROM 'Client' OR coalesce(a.state, 'disabled') = 'disabled',
        (SELECT string_agg(%s, ' and ')
         FROM pg_stat_activity b WHERE b.pid = ANY (pg_blocking_pids(a.pid)) AND b.pid <> ALL (?))
      FROM pg_stat_activity a WHERE a.pid = ?
      """
          .formatted(Backend.DESCRIPTION);

  private final Connector connector;
  private final Set<Session> sessions;
  private final long silenceNanos;
  private final Consumer<String> notices;
  private final Map<Session, Long> lastSignOfLife = new ConcurrentHashMap<>();
  private final Thread thread;
  private @Nullable Thread looking;
  private long lastLook = System.nanoTime() - LOOK_EVERY_NANOS;
  private volatile String lockHolder = "";

  Watchdog(
      Connector connector, Set<Session> sessions, Patience patience, Consumer<String> notices) {
    this.connector = connector;
    this.sessions = sessions;
    this.silenceNanos = patience.silence().toNanos();
    this.notices = notices;
    thread = Threads.start("watchdog", this::watch);
  }

  String lockHolder() {
    return lockHolder;
  }

  private void watch() {
    try {
      // With only the caller's connection there is no way to ask, and its own timeouts apply.
      while (!connector.isSingle()) {
        Thread.sleep(TICK_MILLIS);
        tick();
      }
    } catch (InterruptedException e) {
      if (looking != null) {
        looking.interrupt();
        Threads.join(looking, TICK_MILLIS);
      }
    }
  }

  private void tick() {
    lastSignOfLife.keySet().retainAll(sessions);
    List<Session> slow = new ArrayList<>();
    for (Session session : sessions) {
      long quiet = quietNanos(session);
      if (quiet > silenceNanos) {
        session.sever(
            "The server has not answered for "
                + Words.count(quiet / 1_000_000_000, "second")
                + ".");
      } else if (quiet > Math.min(FIRST_LOOK_NANOS, silenceNanos / 4)) {
        slow.add(session);
      }
    }
    boolean due = System.nanoTime() - lastLook > Math.min(LOOK_EVERY_NANOS, silenceNanos / 4);
    if (!slow.isEmpty() && due && (looking == null || !looking.isAlive())) {
      lastLook = System.nanoTime();
      looking = Threads.start("watchdog-query", () -> look(slow));
    }
  }

  private long quietNanos(Session session) {
    long since = session.busySince();
    long now = System.nanoTime();
    return since == 0 || !session.isWatched()
        ? 0
        : Math.min(now - since, now - lastSignOfLife.getOrDefault(session, since));
  }

  private void look(List<Session> slow) {
    boolean connected = false;
    try (Connection connection = connector.connect()) {
      connected = true;
      connection.setNetworkTimeout(
          Runnable::run, (int) TimeUnit.NANOSECONDS.toMillis(silenceNanos / 4));
      connection.setAutoCommit(true);
      for (Session session : slow) {
        if (isWorking(connection, session)) {
          lastSignOfLife.put(session, System.nanoTime());
        }
      }
    } catch (SQLException e) {
      LOG.debug("Could not ask the server about a slow session", e);
      // A full server, pool or pooler is no sign of a dead one.
      boolean poolFull = e instanceof SQLTransientConnectionException && e.getCause() == null;
      for (Session session : slow) {
        if (poolFull || "53300".equals(e.getSQLState()) || (connected && session.isPooled())) {
          lastSignOfLife.put(session, System.nanoTime());
        }
      }
    }
  }

  private boolean isWorking(Connection connection, Session session) throws SQLException {
    Backend backend = session.backend();
    if (backend == null) {
      return false;
    }
    int[] ours =
        sessions.stream()
            .map(Session::backend)
            .filter(Objects::nonNull)
            .mapToInt(Backend::pid)
            .toArray();
    try (PreparedStatement statement = connection.prepareStatement(ACTIVITY)) {
      statement.setObject(1, ours);
      statement.setInt(2, backend.pid());
      try (ResultSet row = statement.executeQuery()) {
        if (!row.next()) {
          return false;
        }
        String holder = row.getString(2);
        if (holder != null) {
          lockHolder = holder;
          notices.accept("Waiting for a lock held by " + holder + ".");
        }
        return row.getBoolean(1);
      }
    }
  }

  void stop() {
    thread.interrupt();
    Threads.join(thread, 2 * TICK_MILLIS);
  }
}
