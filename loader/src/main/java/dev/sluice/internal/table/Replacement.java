package dev.sluice.internal.table;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.db.Session;

/** Empties the table inside the load's transaction, and no other table with it. */
public final class Replacement {
  private static final String REFERRERS =
      """
      SELECT conrelid::regclass::text,
        (SELECT string_agg(quote_ident(attname) || ' IS NOT NULL', ' AND ') FROM pg_attribute
         WHERE attrelid = conrelid AND attnum = ANY (conkey)),
        has_table_privilege(conrelid, 'SELECT') AND NOT row_security_active(conrelid)
      FROM pg_constraint, (SELECT %1$s::oid || ARRAY(SELECT relid::oid FROM pg_partition_tree(%1$s)) AS tree) AS own
      WHERE confrelid = ANY (tree) AND conrelid <> ALL (tree)
      """;

  private Replacement() {}

  /** An empty export is far more often a failed one than a wish for an empty table. */
  public static void requireRows(long rows) {
    if (rows == 0) {
      throw new Failure(
          "The input has no rows to load, and replacing never leaves a table empty.",
          "Use TRUNCATE if that is what you want.");
    }
  }

  /** The caller holds an exclusive lock, so nothing can begin to refer to a row meanwhile. */
  public static void empty(Session session, TableInfo table) {
    if (!table.is(TableInfo.Trait.REFERENCED)) {
      session.execute("TRUNCATE " + table.only());
      return;
    }
    record Referrer(String table, String refers, boolean visible) {}
    for (Referrer other :
        session.query(
            REFERRERS.formatted(Long.toString(table.oid())),
            row -> new Referrer(row.getString(1), row.getString(2), row.getBoolean(3)))) {
      if (!other.visible()
          || table.is(TableInfo.Trait.ROW_SECURITY)
          || session.holds(
              "EXISTS (SELECT FROM " + other.table() + " WHERE " + other.refers() + ")")) {
        throw new Failure(
            "%s cannot be replaced, because %s refers to it with a foreign key."
                .formatted(table.name(), other.table()),
            "Use --mode upsert, or empty " + other.table() + " first.");
      }
    }
    // TRUNCATE refuses a referenced table even when nothing refers to a row.
    session.execute("DELETE FROM " + table.only());
  }
}
