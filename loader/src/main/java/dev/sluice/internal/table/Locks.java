package dev.sluice.internal.table;

import static java.util.stream.Collectors.joining;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.db.Backend;
import dev.sluice.internal.db.Backoff;
import dev.sluice.internal.db.DbError;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.Sql;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * Takes exclusive locks without holding others up: every reader queues behind a waiting request.
 */
public final class Locks {
  /** Just past the usual deadlock_timeout, at which the server makes autovacuum give way. */
  private static final String ONE_TRY_MILLIS = "1200";

  private Locks() {}

  private static boolean tryExclusive(Session session, String tables) {
    Map<String, String> usual =
        Map.of("lock_timeout", session.settings().getOrDefault("lock_timeout", "0"));
    Runnable lock =
        () -> {
          session.setOnce(Map.of("lock_timeout", ONE_TRY_MILLIS));
          session.execute("LOCK TABLE " + tables + " IN ACCESS EXCLUSIVE MODE");
          session.setOnce(usual);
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
        throw new Failure(
            "Gave up waiting for " + lock, "Try again when it is free, or raise --lock-timeout.");
      }
    } while (!tryExclusive(session, list));
  }

  /** Tries once for the lock, and keeps it only if the condition then holds. */
  static boolean lockIf(Session session, String table, BooleanSupplier condition) {
    session.execute("SAVEPOINT sluice_lock");
    boolean kept = tryExclusive(session, table) && condition.getAsBoolean();
    session.execute((kept ? "" : "ROLLBACK TO sluice_lock; ") + "RELEASE sluice_lock");
    return kept;
  }

  /** Describes the sessions that hold any lock on the table, or is empty. */
  private static String holders(Session session, String table) {
    return session.text(
        """
        SELECT string_agg(DISTINCT %s, ' and ') FROM pg_locks l JOIN pg_stat_activity b USING (pid)
        WHERE l.granted AND l.relation = %s::regclass AND b.datname = current_database() AND pid <> pg_backend_pid()
        """
            .formatted(Backend.DESCRIPTION, Sql.literal(table)));
  }
}
