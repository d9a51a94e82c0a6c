package dev.sluice.internal.db;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.sluice.internal.base.Threads;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes a session give up an exclusive lock that it can do without, as soon as another waits for
 * it. The session's present or next statement then fails, and the watch ends with the lock.
 */
public final class LockWatcher {
  /** The SQLSTATE of giving way, in the range that the standard leaves to implementations. */
  private static final String GAVE_WAY = "55S01";

  private static final Logger LOG = LoggerFactory.getLogger(LockWatcher.class);
  private static final long POLL_MILLIS = 100;
  private static final long INSIST_MILLIS = 20;
  private static final long STOP_MILLIS = 2000;
  private static final Duration PATIENCE = Duration.ofMillis(700);

  /** No lock is held yet, so a busy server may take this much longer to let the watcher in. */
  private static final Duration LOGIN = Duration.ofMillis(1300);

  /** Whoever wants one of these modes on the table would wait for a plain COPY as well. */
  private static final String LOCKS =
      """
      SELECT %s,
        pg_catalog.bool_or(granted AND pid = %s AND relation = %3$s AND mode = 'AccessExclusiveLock'),
        pg_catalog.bool_or(NOT granted AND pid <> %2$s AND (relation <> %3$s
          OR mode NOT IN ('ShareLock', 'ShareRowExclusiveLock', 'ExclusiveLock', 'AccessExclusiveLock')))
      FROM pg_catalog.pg_locks WHERE relation = ANY ('{%4$s}')
        AND database = (SELECT oid FROM pg_catalog.pg_database WHERE datname = pg_catalog.current_database())
      """;

  private enum Lock {
    FREE,
    HELD,
    WANTED
  }

  final Interrupter interrupter = new Interrupter();
  private final Channel holder;
  private final Backend backend;
  private final SideConnection side;
  private final String table;
  private final String question;
  private final CountDownLatch stopped = new CountDownLatch(1);
  private @Nullable Thread thread;

  private LockWatcher(Session holder, SideConnection side, String table, List<Long> relations) {
    this.holder = holder;
    this.backend = requireNonNull(holder.backend());
    this.side = side;
    this.table = table;
    question =
        LOCKS.formatted(
            Backend.SERVER,
            Integer.toString(backend.pid()),
            "'" + relations.get(0) + "'",
            relations.stream().map(Object::toString).collect(joining(",")));
  }

  /** Says whether the session could have a second connection beside it at all. */
  public static boolean isPossible(Session session) {
    return !session.connector.isSingle();
  }

  /**
   * Runs {@code lock}, which locks the table exclusively, once there is a connection to watch from.
   *
   * @param relations the OID of the table, and then of whatever else will be locked with it
   * @throws DbError of giving way, if there is no such connection
   */
  public static void watch(Session holder, String table, List<Long> relations, Runnable lock) {
    holder.watchWith(null);
    SideConnection side = null;
    try {
      Duration patience = PATIENCE.plus(holder.roundTrip().multipliedBy(10));
      side = SideConnection.open(holder.connector, List.of(holder), patience.plus(LOGIN), patience);
      var watcher = new LockWatcher(holder, side, table, relations);
      // A pooler takes any number of clients, and then has them wait for the server.
      watcher.look();
      lock.run();
      holder.watchWith(watcher);
      watcher.thread = Threads.start("lock-watcher", watcher::run);
      side = null;
    } catch (SQLException e) {
      LOG.debug("Could not watch for waiting sessions", e);
      throw new DbError(unwatched(table));
    } finally {
      if (side != null) {
        side.close();
      }
    }
  }

  /** Ends the session's watch, if it has one, and throws if it has had to give way by now. */
  public static void end(Session holder) {
    LockWatcher watcher = holder.watcher();
    if (watcher != null) {
      watcher.stop();
      holder.call(connection -> connection);
      holder.watchWith(null);
    }
  }

  /** Returns the error of giving way. The reason is a sentence without its full stop. */
  public static SQLException givingWay(String reason) {
    return new SQLException(
        reason + ", so the rows are loaded with the indexes in place.", GAVE_WAY);
  }

  public static boolean gaveWay(DbError error) {
    return error.is(GAVE_WAY);
  }

  private static SQLException unwatched(String table) {
    return givingWay("No second connection can watch for sessions that need " + table);
  }

  private Lock look() throws SQLException {
    return side.query(
            question,
            row -> {
              if (!backend.server().equals(row.getString(1))) {
                throw new SQLException("The connection leads to another server.");
              }
              return !row.getBoolean(2) ? Lock.FREE : row.getBoolean(3) ? Lock.WANTED : Lock.HELD;
            })
        .get(0);
  }

  private void run() {
    try (side) {
      Lock lock = Lock.HELD;
      while (lock != Lock.FREE && pause(lock == Lock.HELD ? POLL_MILLIS : INSIST_MILLIS)) {
        long rollbacks = interrupter.rollbacks();
        lock = look();
        if (lock == Lock.WANTED) {
          interrupt(rollbacks, givingWay("Another session needs " + table), this::cancel);
        }
      }
    } catch (SQLException | RuntimeException e) {
      LOG.debug("Could not go on watching for waiting sessions", e);
      long rollbacks = interrupter.rollbacks();
      while (pause(POLL_MILLIS) && rollbacks == interrupter.rollbacks()) {
        interrupt(rollbacks, unwatched(table), holder::cancelQuery);
      }
    }
  }

  private void interrupt(long rollbacks, SQLException reason, Runnable cancel) {
    if (stopped.getCount() > 0) {
      interrupter.interrupt(rollbacks, reason, cancel, holder::abortWork);
    }
  }

  /** A cancel request needs a new connection, which a load balancer may send elsewhere. */
  private void cancel() {
    try {
      side.query(
          "SELECT pg_catalog.pg_cancel_backend(%s) WHERE %s = %s"
              .formatted(
                  Integer.toString(backend.pid()), Backend.SERVER, Sql.literal(backend.server())),
          row -> true);
    } catch (SQLException e) {
      LOG.debug("Could not cancel through the server", e);
      holder.cancelQuery();
    }
  }

  /** Returns false if the watch is over. */
  private boolean pause(long millis) {
    try {
      return !stopped.await(millis, TimeUnit.MILLISECONDS) && !interrupter.isCommitted();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  /** Returns once the watcher has given its connection back, and can no longer touch the holder. */
  void stop() {
    stopped.countDown();
    Threads.join(requireNonNull(thread), STOP_MILLIS + holder.roundTrip().toMillis() * 10);
    if (thread.isAlive()) {
      holder.sever("The server has not answered.");
    }
  }
}
