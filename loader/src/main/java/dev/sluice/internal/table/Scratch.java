package dev.sluice.internal.table;

import dev.sluice.internal.catalog.Site;
import dev.sluice.internal.catalog.TableName;
import dev.sluice.internal.db.DbError;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.Sessions;
import dev.sluice.internal.db.Sql;
import java.util.HexFormat;
import java.util.concurrent.ThreadLocalRandom;
import org.slf4j.LoggerFactory;

/**
 * Tables that several connections must see, and so cannot be temporary. Each is held by an advisory
 * lock while it is in use; one that a crash left behind is dropped by the next load.
 */
public final class Scratch {
  private static final String PREFIX = "sluice_scratch_";

  private Scratch() {}

  public static TableName newName(String schema) {
    return new TableName(
        schema, PREFIX + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong()));
  }

  private static String lockKey(String name) {
    return Long.toString(HexFormat.fromHexDigitsToLong(name.substring(name.length() - 16)));
  }

  /** Returns SQL with which a transaction shows that the table is in use. */
  public static String presence(TableName name) {
    return "SELECT pg_advisory_xact_lock_shared(" + lockKey(name.table()) + ")";
  }

  /** Marks a table just created, commits it, and holds it from then on. */
  public static void publish(Session session, TableName name, String otherPreamble) {
    session.execute("COMMENT ON TABLE " + name.sql() + " IS " + Sql.literal(Site.SCRATCH_COMMENT));
    session.setPreamble(presence(name) + "; " + otherPreamble);
    session.commitAndChain();
  }

  /** Drops the scratch tables that nobody holds. The session has done nothing else yet. */
  public static void sweep(Session session, Site site) {
    for (String table : site.leftovers()) {
      if (table.matches(".*" + PREFIX + "\\p{XDigit}{16}")
          && session.holds("pg_try_advisory_xact_lock(" + lockKey(table) + ")")) {
        session.attempt(
            error -> !error.isConnectionLoss(),
            () -> session.execute("LOCK TABLE " + table + " NOWAIT; DROP TABLE " + table));
      }
      session.commitAndChain();
    }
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
