package dev.sluice.internal.table;

import dev.sluice.internal.catalog.TableContext;
import dev.sluice.internal.catalog.TableName;
import dev.sluice.internal.db.DbError;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.Sessions;
import dev.sluice.internal.db.Sql;
import dev.sluice.internal.db.SystemPath;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.slf4j.LoggerFactory;

/**
 * Tables that several connections must see, and so cannot be temporary. Each is held while it is in
 * use, by an advisory lock or by a lease, and its comment says which. One that a crash left behind
 * is dropped by the next load. Other versions of Sluice rely on the lock's key and comment.
 */
public final class Scratch {
  private static final String PREFIX = "sluice_scratch_";
  private static final String LOCKED =
      "Scratch table of a Sluice load. Safe to drop when none is running.";
  private static final String LEASED = "Scratch table of a Sluice load. Safe to drop after ";

  private Scratch() {}

  public static TableName newName(String schema) {
    return new TableName(
        schema, PREFIX + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong()));
  }

  static String lockKey(String name) {
    return Long.toString(HexFormat.fromHexDigitsToLong(name.substring(name.length() - 16)));
  }

  /** Returns SQL with which a transaction shows that the table is in use. */
  public static String presence(TableName name) {
    return "SELECT pg_catalog.pg_advisory_xact_lock_shared(" + lockKey(name.table()) + ")";
  }

  /** Marks a table just created, commits it, and holds it from then on. */
  public static void publish(Session session, TableName name, String otherPreamble) {
    markLocked(session, name);
    session.setPreamble(presence(name) + "; " + otherPreamble);
    session.commitAndChain();
  }

  /** Says that the table is in use for as long as its advisory lock is held. */
  static void markLocked(Session session, TableName name) {
    comment(session, name, LOCKED);
  }

  /** Says that the table is in use for this long from now, by the server's clock. */
  static void markLeased(Session session, TableName name, Duration lease) {
    comment(
        session,
        name,
        SystemPath.query(session, "SELECT " + leaseEnding(lease), row -> row.getString(1)).get(0));
  }

  private static void comment(Session session, TableName name, String comment) {
    session.execute("COMMENT ON TABLE " + name.sql() + " IS " + Sql.literal(comment));
  }

  /** Returns SQL for the comment of a lease. Such comments sort by their time. */
  private static String leaseEnding(Duration fromNow) {
    return "'%s' || to_char(clock_timestamp() AT TIME ZONE 'UTC' + interval '%s', 'YYYY-MM-DD HH24:MI:SS.MS \"UTC.\"')"
        .formatted(LEASED, fromNow);
  }

  /** Drops the scratch tables that nobody holds. The session has done nothing else yet. */
  public static void sweep(Session session, TableContext context) {
    for (String table : context.leftovers()) {
      if (table.matches("(?s).*" + PREFIX + "\\p{XDigit}{16}") && isAbandoned(session, table)) {
        session.attempt(
            error -> !error.isConnectionLoss(),
            () -> {
              // Once the table is locked, its lease cannot be renewed nor its holder move on.
              session.execute("LOCK TABLE " + table + " NOWAIT");
              if (isAbandoned(session, table)) {
                session.execute("DROP TABLE " + table);
              }
            });
        session.commitAndChain();
      }
    }
  }

  private static boolean isAbandoned(Session session, String table) {
    String question =
        """
        SELECT CASE WHEN starts_with(mark, '%s') THEN mark < (%s) COLLATE "C"
                    WHEN mark = '%s' THEN pg_try_advisory_xact_lock(%s) END
        FROM pg_class c, obj_description(c.oid, 'pg_class') AS mark WHERE relname = '%s'
        """
            .formatted(
                LEASED,
                leaseEnding(Duration.ZERO),
                LOCKED,
                lockKey(table),
                table.substring(table.lastIndexOf(PREFIX)));
    return SystemPath.query(session, question, row -> row.getBoolean(1)).equals(List.of(true));
  }

  public static void drop(Sessions sessions, TableName name) {
    try (Session session = sessions.begin()) {
      session.execute("DROP TABLE IF EXISTS " + name.sql());
      session.commit();
    } catch (DbError e) {
      LoggerFactory.getLogger(Scratch.class)
          .warn("Could not drop {}; the next load will.", name, e);
    }
  }
}
