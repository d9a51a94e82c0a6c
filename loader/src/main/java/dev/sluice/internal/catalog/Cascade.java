package dev.sluice.internal.catalog;

import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.SystemPath;
import java.util.List;

/**
 * A table whose rows a delete elsewhere can delete or change, through any number of foreign keys.
 *
 * @param table its name in SQL
 * @param oids those of it and its partitions
 * @param onDelete the letter of the last key's action, as in {@code pg_constraint}
 */
public record Cascade(String table, List<Long> oids, String onDelete) {
  private static final String QUERY =
      """
      WITH RECURSIVE reached (root, action) AS (
        SELECT coalesce(pg_partition_root(%1$s)::oid, %1$s), NULL::text COLLATE "C"
        UNION
        SELECT coalesce(pg_partition_root(conrelid)::oid, conrelid), confdeltype::text
        FROM reached JOIN pg_constraint ON contype = 'f' AND coalesce(pg_partition_root(confrelid)::oid, confrelid) = root
        WHERE confdeltype IN ('c', 'n', 'd') AND coalesce(action, 'c') = 'c')
      SELECT root::regclass::text AS name, action, ARRAY(SELECT root::bigint UNION SELECT relid::oid::bigint FROM pg_partition_tree(root)) AS oids
      FROM reached WHERE action IS NOT NULL ORDER BY 1, 2
      """;

  public static List<Cascade> from(Session session, TableInfo table) {
    return SystemPath.query(
        session,
        QUERY.formatted("'" + table.oid() + "'::oid"),
        row ->
            new Cascade(row.getString("name"), Rows.longs(row, "oids"), row.getString("action")));
  }

  public String effect() {
    return onDelete.equals("c")
        ? "deletes the rows of " + table + " that depend on them (ON DELETE CASCADE)"
        : "changes the rows of %s that depend on them (ON DELETE SET %s)"
            .formatted(table, onDelete.equals("n") ? "NULL" : "DEFAULT");
  }
}
