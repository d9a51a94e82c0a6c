package dev.sluice.internal.table;

import dev.sluice.internal.catalog.TableContext;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.catalog.TableInfo.Trait;
import dev.sluice.internal.db.DbError;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.Sql;
import dev.sluice.internal.db.SystemPath;
import dev.sluice.options.Mode;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Checks foreign keys once for all rows, in place of the trigger that checks each. It takes no lock
 * that the trigger would not: only a key-share lock on each parent row.
 *
 * @param rows a FROM item with the rows to check
 * @param wholeTable whether those are all that the table has
 */
record ForeignKeyCheck(List<Key> keys, String rows, boolean wholeTable) {
  static final ForeignKeyCheck NONE = new ForeignKeyCheck(List.of(), "", true);

  /**
   * A foreign key.
   *
   * @param needsParent the condition under which a row must have a parent
   * @param parent the referenced table as a FROM item
   * @param match the condition under which the rows "child" and "parent" belong together
   * @param plain whether a join is known to give the trigger's verdict, and the role may make it
   */
  record Key(
      String name,
      List<String> columns,
      String needsParent,
      String parent,
      String match,
      boolean plain) {}

  /** Lists the keys that are checked when a row arrives. Built-in objects' OIDs are below 16384. */
  private static final String KEYS =
      """
      SELECT conname, array_agg(c.attname::text ORDER BY place),
        string_agg(format('%I IS NOT NULL', c.attname), CASE confmatchtype WHEN 'f' THEN ' OR ' ELSE ' AND ' END),
        format('%s%s.%I', CASE t.relkind WHEN 'r' THEN 'ONLY ' END, t.relnamespace::regnamespace, t.relname),
        string_agg(format('parent.%I OPERATOR(pg_catalog.=) child.%I', p.attname, c.attname), ' AND '),
        bool_and(o.oid < 16384 AND o.oprname = '='
          AND (c.atttypid = p.atttypid AND c.atttypid < 16384
            OR types <@ '{int2, int4, int8}' OR types <@ '{text, varchar}')
          AND c.attcollation = p.attcollation
          AND NOT EXISTS (SELECT FROM pg_collation WHERE oid = c.attcollation AND NOT collisdeterministic)
          AND NOT EXISTS (SELECT FROM pg_index WHERE indexrelid = conindid AND indisexclusion)
          AND NOT EXISTS (SELECT FROM pg_trigger WHERE tgconstraint = k.oid AND tgenabled <> 'O')
          AND has_schema_privilege(t.relnamespace, 'USAGE') AND has_table_privilege(t.oid, 'SELECT')
          AND has_any_column_privilege(t.oid, 'UPDATE') AND NOT row_security_active(t.oid))
      FROM pg_constraint k JOIN pg_class t ON t.oid = confrelid
        CROSS JOIN generate_subscripts(conkey, 1) AS place
        JOIN pg_attribute c ON c.attrelid = conrelid AND c.attnum = conkey[place]
        JOIN pg_attribute p ON p.attrelid = confrelid AND p.attnum = confkey[place]
        JOIN pg_operator o ON o.oid = conpfeqop[place],
        LATERAL (SELECT ARRAY[c.atttypid, p.atttypid]::regtype[]) AS pair (types)
      WHERE conrelid = ?::oid AND contype = 'f'
        AND EXISTS (SELECT FROM pg_trigger WHERE tgconstraint = k.oid AND tgrelid = conrelid AND tgtype & 4 <> 0)
      GROUP BY k.oid, conname, t.relkind, t.relnamespace, t.relname ORDER BY k.oid
      """;

  private static final String ORPHANS =
      """
      WITH child AS MATERIALIZED (%s)
      SELECT (SELECT pg_catalog.count(*) FROM child)
        <> (SELECT pg_catalog.count(*) FROM (SELECT FROM child JOIN %s AS parent ON %s FOR KEY SHARE OF parent) AS found)
      """;

  /** Says that each partition checks the table's keys, and no other. */
  private static final String ONLY_INHERITED_KEYS =
      """
      NOT EXISTS (SELECT FROM pg_constraint k WHERE conrelid = ANY ((%s)[2:]) AND contype = 'f'
        AND (conparentid = 0 OR EXISTS (SELECT FROM pg_trigger WHERE tgconstraint = k.oid AND tgenabled <> 'O')))
      """;

  /**
   * Returns the check of the table's keys, or {@link #NONE} unless every one of them is plain.
   * Replica mode silences all triggers, so the caller sees to it that the rows run no user code.
   */
  static ForeignKeyCheck of(
      Session session, TableContext context, TableInfo table, Mode mode, boolean empty) {
    boolean possible =
        context.has(TableContext.Fact.MAY_SILENCE_TRIGGERS)
            && !table.foreignKeys().isEmpty()
            && Stream.of(Trait.TRIGGERS, Trait.RULES).noneMatch(table::is)
            && (!table.is(Trait.PARTITIONED)
                || SystemPath.holds(
                    session, ONLY_INHERITED_KEYS.formatted(PartitionTree.sql(table))))
            && !(mode == Mode.UPSERT && (table.is(Trait.REFERENCED) || table.refersToItself()));
    List<Key> keys =
        possible
            ? SystemPath.select(
                session, KEYS, results -> results.next(ForeignKeyCheck::key), table.oid())
            : List.of();
    // The rows of this transaction, its savepoints and any later one.
    String own = "(SELECT * FROM " + table.only() + " WHERE pg_catalog.age(xmin) <= 0) AS own";
    return keys.isEmpty() || !keys.stream().allMatch(Key::plain)
        ? NONE
        : new ForeignKeyCheck(keys, empty ? table.only() : own, empty);
  }

  private static Key key(ResultSet row) throws SQLException {
    return new Key(
        row.getString(1),
        List.of((String[]) row.getArray(2).getArray()),
        row.getString(3),
        row.getString(4),
        row.getString(5),
        row.getBoolean(6));
  }

  /** Returns this for rows that come from a stage, which has or lacks each key's columns. */
  ForeignKeyCheck fromStage(String stage, Predicate<List<String>> hasColumns) {
    if (wholeTable) {
      return this;
    }
    return keys.stream().map(Key::columns).allMatch(hasColumns)
        ? new ForeignKeyCheck(keys, stage, false)
        : NONE;
  }

  void silence(Session session) {
    if (!keys.isEmpty()) {
      session.setOnce(Map.of("session_replication_role", "replica"));
    }
  }

  /** Throws a {@link DbError} about a row, with no line, if any row lacks its parent. */
  void run(Session session, SentKeys sent) {
    session.setOnce(Map.of("session_replication_role", "origin"));
    for (Key key : keys) {
      String columns = Sql.names(key.columns());
      int[] known = sent.valuesOf(key.columns());
      String children =
          known == null
              ? "SELECT DISTINCT %s FROM %s WHERE %s".formatted(columns, rows, key.needsParent())
              : "SELECT pg_catalog.unnest(?::pg_catalog.int4[]) AS " + columns;
      List<Object> values = known == null ? List.of() : List.of((Object) known);
      String orphans = ORPHANS.formatted(children, key.parent(), key.match());
      if (session.prepared(orphans, values, row -> row.getBoolean(1)).getFirst()) {
        throw new DbError(
            new SQLException(
                "a row violates the foreign key " + key.name(), DbError.FOREIGN_KEY_VIOLATION));
      }
    }
  }
}
