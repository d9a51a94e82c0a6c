package dev.sluice.internal.table;

import static java.util.stream.Collectors.joining;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.db.Backend;
import dev.sluice.internal.db.Backoff;
import dev.sluice.internal.db.DbError;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.Sql;
import dev.sluice.internal.db.SystemPath;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Takes exclusive locks without holding others up: every reader queues behind a waiting request.
 */
public final class Locks {
  /** Just past the usual deadlock_timeout, at which the server makes autovacuum give way. */
  private static final Duration ONE_TRY = Duration.ofMillis(1200);

  private static final Duration MOMENT = Duration.ofMillis(300);
  private static final String IN_THIS_DATABASE =
      "database = (SELECT oid FROM pg_catalog.pg_database WHERE datname = pg_catalog.current_database())";

  private Locks() {}

  private static boolean tryExclusive(Session session, String tables) {
    Runnable lock =
        () -> {
          waitAtMost(session, ONE_TRY);
          session.execute("LOCK TABLE " + tables + " IN ACCESS EXCLUSIVE MODE");
          waitAsUsual(session);
        };
    return session.attempt(DbError::isLockConflict, lock) == null;
  }

  public static void requireExclusive(
      Session session, List<String> tables, Backoff backoff, Consumer<String> notices) {
    String list = String.join(", ", tables);
    if (tryExclusive(session, list)) {
      return;
    }
    String holders =
        tables.stream()
            .map(table -> holders(session, table))
            .filter(text -> !text.isEmpty())
            .collect(joining(" and "));
    String lock = "a lock on " + list + (holders.isEmpty() ? "." : " held by " + holders + ".");
    notices.accept("Waiting for " + lock);
    do {
      if (!backoff.pause()) {
        throw Failure.lockTimeout(lock);
      }
    } while (!tryExclusive(session, list));
  }

  /**
   * Says whether no other session holds a lock on the table or a partition, now or within a moment.
   */
  static boolean becomesFree(Session session, TableInfo table) {
    var moment = new Backoff(MOMENT, () -> {});
    while (SystemPath.holds(
        session,
        "EXISTS (" + locked(table, "pid IS DISTINCT FROM pg_catalog.pg_backend_pid()") + ")")) {
      if (!moment.pause()) {
        return false;
      }
    }
    return true;
  }

  /** Returns the condition that the session's transaction has the table to itself already. */
  static String isOurs(TableInfo table) {
    return "%s <@ ARRAY(%s)"
        .formatted(
            PartitionTree.sql(table),
            locked(table, "pid = pg_catalog.pg_backend_pid() AND mode = 'AccessExclusiveLock'"));
  }

  private static String locked(TableInfo table, String how) {
    return "SELECT relation FROM pg_catalog.pg_locks WHERE relation = ANY (%s) AND %s AND %s"
        .formatted(PartitionTree.sql(table), IN_THIS_DATABASE, how);
  }

  /** Until {@link #waitAsUsual}, a statement fails if it has waited this long for a lock. */
  static void waitAtMost(Session session, Duration time) {
    session.setOnce(Map.of("lock_timeout", Long.toString(time.toMillis())));
  }

  static void waitAsUsual(Session session) {
    session.setOnce(Map.of("lock_timeout", session.settings().getOrDefault("lock_timeout", "0")));
  }

  /** Describes the sessions that hold any lock on the table, or is empty. */
  private static String holders(Session session, String table) {
    return SystemPath.text(
        session,
        """
        SELECT pg_catalog.string_agg(DISTINCT %s, ' and ')
        FROM pg_catalog.pg_locks l JOIN pg_catalog.pg_stat_activity b USING (pid)
        WHERE l.granted AND l.relation = %s::pg_catalog.regclass::pg_catalog.oid AND %s
          AND pid <> pg_catalog.pg_backend_pid()
        """
            .formatted(Backend.DESCRIPTION, Sql.literal(table), IN_THIS_DATABASE));
  }
}
