package dev.sluice.internal.table;

import static java.util.stream.Collectors.joining;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Message;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.catalog.TableName;
import dev.sluice.internal.db.DbError;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.SystemPath;
import dev.sluice.report.Counts;
import java.util.List;

/** Empties the table inside the load's transaction, and no other table with it. */
public final class Replacement {
  private static final String REFERRERS =
      """
      SELECT conrelid::pg_catalog.regclass,
        (SELECT pg_catalog.string_agg(pg_catalog.quote_ident(attname) || ' IS NOT NULL', ' AND ') FROM pg_catalog.pg_attribute
         WHERE attrelid = conrelid AND attnum = ANY (conkey)),
        pg_catalog.has_table_privilege(conrelid, 'SELECT') AND NOT pg_catalog.row_security_active(conrelid),
        confrelid::pg_catalog.regclass
      FROM pg_catalog.pg_constraint WHERE confrelid IN (%1$s) AND conrelid NOT IN (%1$s)
      """;

  /** The triggers and rules that run on DELETE or TRUNCATE, and whether the rows can be read. */
  private static final String HOOKS =
      """
      SELECT pg_catalog.string_agg(DISTINCT hook, ' or ' ORDER BY hook), pg_catalog.has_any_column_privilege(%2$s, 'SELECT')
      FROM (SELECT pg_catalog.format('the trigger %%I', tgname) FROM pg_catalog.pg_trigger
          WHERE tgrelid IN (%1$s) AND NOT tgisinternal AND tgenabled <> 'D' AND tgtype & 40 <> 0
        UNION ALL SELECT pg_catalog.format('the rule %%I', rulename) FROM pg_catalog.pg_rewrite
          WHERE ev_class = %2$s AND ev_type = '4') AS hooks (hook)
      HAVING pg_catalog.count(*) > 0
      """;

  private Replacement() {}

  /** An empty export is far more often a failed one than a wish for an empty table. */
  public static void requireRows(TableName table, Counts counts) {
    if (counts.loaded() == 0 && counts.rejected() > 0) {
      throw new Failure(
          "The input has only bad rows for " + table + ".",
          Message.of("Run it without {--max-errors} to see what is wrong with the first."));
    } else if (counts.loaded() == 0) {
      throw new Failure(
          "The input has no rows to load into "
              + table
              + ", and a load never leaves a table empty.",
          "Use TRUNCATE if that is what you want.");
    }
  }

  /** Says whether the table has rows, or the role cannot tell. */
  public static boolean mayHaveRows(Session session, TableInfo table) {
    boolean[] empty = {false};
    DbError refusal =
        session.attempt(
            error -> error.is("42501"), () -> empty[0] = Deferral.isEmpty(session, table));
    return refusal != null || !empty[0] || table.is(TableInfo.Trait.ROW_SECURITY);
  }

  /**
   * Empties tables, which are given with children before their parents. The caller holds exclusive
   * locks, so nothing can begin to refer to a row meanwhile.
   */
  public static void empty(Session session, List<TableInfo> tables) {
    for (TableInfo table : tables) {
      if (table.is(TableInfo.Trait.ROW_SECURITY)) {
        throw new Failure(
            table.name()
                + " cannot be replaced, because row security may hide rows from this role.",
            Message.of(
                "Use a role that bypasses it, or append with --before to DELETE the rows that this one sees."));
      }
    }
    if (isReferredTo(session, tables)) {
      // TRUNCATE refuses a referenced table even when nothing refers to a row.
      tables.forEach(table -> session.execute("DELETE FROM " + table.only()));
    } else {
      session.execute(tables.stream().map(TableInfo::only).collect(joining(", ", "TRUNCATE ", "")));
    }
    tables.forEach(table -> requireNoRowsKept(session, table));
  }

  private static String oid(TableInfo table) {
    return "'" + table.oid() + "'::pg_catalog.oid";
  }

  /** Returns a query for the OIDs of the table and its partitions. */
  private static String tree(TableInfo table) {
    return "SELECT %1$s UNION SELECT relid::pg_catalog.oid FROM pg_catalog.pg_partition_tree(%1$s)"
        .formatted(oid(table));
  }

  private static void requireNoRowsKept(Session session, TableInfo table) {
    record Hooks(String names, boolean readable) {}
    // A role that may not read the rows can still tell that a truncated table has none.
    String takesNoSpace =
        "NOT EXISTS (SELECT FROM (%s) AS tree (oid) WHERE pg_catalog.pg_relation_size(oid) > 0)"
            .formatted(tree(table));
    for (Hooks hooks :
        SystemPath.query(
            session,
            HOOKS.formatted(tree(table), oid(table)),
            row -> new Hooks(row.getString(1), row.getBoolean(2)))) {
      if (!(hooks.readable()
          ? Deferral.isEmpty(session, table)
          : SystemPath.holds(session, takesNoSpace))) {
        throw new Failure(
            "%s cannot be replaced, because %s %s rows in it when it is emptied."
                .formatted(table.name(), hooks.names(), hooks.readable() ? "keeps" : "may keep"),
            Message.of("Use --mode upsert, or disable that first."));
      }
    }
  }

  /**
   * Says whether any other table has a foreign key to these, and throws if a row of it uses one.
   */
  private static boolean isReferredTo(Session session, List<TableInfo> tables) {
    if (tables.stream().noneMatch(table -> table.is(TableInfo.Trait.REFERENCED))) {
      return false;
    }
    record Outsider(String table, String refers, boolean visible, String parent) {}
    List<Outsider> outsiders =
        SystemPath.query(
            session,
            REFERRERS.formatted(tables.stream().map(Replacement::tree).collect(joining(" UNION "))),
            row ->
                new Outsider(
                    row.getString(1), row.getString(2), row.getBoolean(3), row.getString(4)));
    for (Outsider other : outsiders) {
      if (!other.visible()
          || session.holds(
              "EXISTS (SELECT FROM " + other.table() + " WHERE " + other.refers() + ")")) {
        throw new Failure(
            "%s cannot be replaced, because %s refers to it with a foreign key."
                .formatted(other.parent(), other.table()),
            Message.of("Use --mode upsert or --mode sync, or empty %s first.", other.table()));
      }
    }
    return !outsiders.isEmpty();
  }
}
