package dev.sluice.internal.db;

import static java.util.stream.Collectors.joining;

import dev.sluice.internal.base.Threads;
import dev.sluice.internal.base.Words;
import java.net.SocketAddress;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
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
      SELECT %s,
        a.pid IS NOT NULL AND (a.state = 'active' AND a.wait_event_type IS DISTINCT FROM 'Client'
          OR coalesce(a.state, 'disabled') = 'disabled') AND %s,
        (SELECT pg_catalog.string_agg(%s, ' and ') FROM pg_catalog.pg_stat_activity b
         WHERE b.pid = ANY (pg_catalog.pg_blocking_pids(a.pid)) AND b.pid <> ALL ('{%s}'))
      FROM (SELECT) AS always LEFT JOIN pg_catalog.pg_stat_activity a ON a.pid = %s
      """;

  private record Activity(String server, boolean working, @Nullable String lockHolder) {}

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
      Connector connector, Set<Session> sessions, Timeouts patience, Consumer<String> notices) {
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
      while (true) {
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
    Duration patience = Duration.ofNanos(silenceNanos / 5);
    Set<Session> unjudged = new HashSet<>(slow);
    try (SideConnection side = SideConnection.open(connector, sessions, patience, patience)) {
      for (Session session : slow) {
        if (judge(side, session)) {
          unjudged.remove(session);
        }
      }
    } catch (SQLException e) {
      LOG.debug("Could not ask the server about a slow session", e);
    }
    // A full server, pool or pooler, or a password that has expired, is no sign of a dead server.
    Map<SocketAddress, Boolean> answered = new HashMap<>();
    for (Session session : unjudged) {
      Ping ping = Ping.of(session.driver);
      if (ping != null
          && answered.computeIfAbsent(ping.address(), address -> ping.isAnswered(patience))) {
        lastSignOfLife.put(session, System.nanoTime());
      }
    }
  }

  /** Returns false if the side connection leads to another address, and so can tell nothing. */
  private boolean judge(SideConnection side, Session session) throws SQLException {
    Backend backend = session.backend();
    if (backend == null) {
      return side.sharesAddressWith(session);
    }
    String ours =
        sessions.stream()
            .map(Session::backend)
            .filter(other -> other != null && other.server().equals(backend.server()))
            .map(other -> Integer.toString(other.pid()))
            .collect(joining(","));
    Activity activity =
        side.query(
                ACTIVITY.formatted(
                    Backend.SERVER,
                    backend.isStillOurs(),
                    Backend.DESCRIPTION,
                    ours,
                    Integer.toString(backend.pid())),
                row -> new Activity(row.getString(1), row.getBoolean(2), row.getString(3)))
            .get(0);
    if (!activity.server().equals(backend.server())) {
      // If another server has taken over the address, it would answer a ping too.
      return side.sharesAddressWith(session);
    }
    if (activity.lockHolder() != null) {
      lockHolder = activity.lockHolder();
      notices.accept("Waiting for a lock held by " + lockHolder + ".");
    }
    if (activity.working()) {
      lastSignOfLife.put(session, System.nanoTime());
    }
    return true;
  }

  void stop() {
    thread.interrupt();
    Threads.join(thread, 2 * TICK_MILLIS);
  }
}
