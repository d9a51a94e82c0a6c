package dev.sluice.internal.catalog;

import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.SystemPath;
import java.util.List;

/**
 * A foreign key that refers to a table.
 *
 * @param table the table that has the key, in SQL
 * @param root the OID of that table, or of the one that it is a partition of
 * @param refers the condition under which its row "child" refers to the row "t"
 */
public record Referrer(String table, long root, String refers) {
  /** A key's copies for each partition are left out. */
  private static final String QUERY =
      """
      WITH tree (oid) AS (SELECT %1$s UNION SELECT relid::oid FROM pg_partition_tree(%1$s))
      SELECT conrelid::regclass::text, coalesce(pg_partition_root(conrelid)::oid, conrelid),
        (SELECT string_agg(format('t.%%I OPERATOR(%%s.%%s) child.%%I', p.attname, oprnamespace::regnamespace, oprname, f.attname), ' AND ')
         FROM unnest(confkey, conkey, conpfeqop) AS part (parent, child, op)
           JOIN pg_attribute p ON p.attrelid = confrelid AND p.attnum = part.parent
           JOIN pg_attribute f ON f.attrelid = conrelid AND f.attnum = part.child
           JOIN pg_operator o ON o.oid = part.op)
      FROM pg_constraint c
      WHERE confrelid IN (TABLE tree)
        AND NOT EXISTS (SELECT FROM pg_constraint up WHERE up.oid = c.conparentid AND up.confrelid IN (TABLE tree))
      ORDER BY 1
      """;

  public static List<Referrer> of(Session session, TableInfo table) {
    return SystemPath.query(
        session,
        QUERY.formatted("'" + table.oid() + "'::oid"),
        row -> new Referrer(row.getString(1), row.getLong(2), row.getString(3)));
  }
}
