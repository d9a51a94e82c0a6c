package dev.sluice.internal.table;

import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.db.Session;
import java.util.List;

/**
 * An index or foreign key that can be dropped, and made again with every property that it had.
 *
 * @param relation the OID of the index, or of the table that the key refers to
 * @param name that relation's name in SQL
 * @param drop empty for an index that goes with the one it is attached to
 * @param builtIn whether its access method is one of the server's own
 * @param identifiesPublishedRows whether logical decoding takes the rows' key from it
 */
record Rebuildable(
    long relation,
    String name,
    String drop,
    String restore,
    String tablespace,
    boolean builtIn,
    boolean identifiesPublishedRows) {
  /**
   * A partitioned index and those attached to it are a family, which is dropped whole or not at
   * all. Each member is made again by itself, from the leaves up, so it keeps its own properties.
   */
  private static final String INDEXES =
      """
      SELECT relation, index_name, dropping, restoring, space, built_in, identifies_rows FROM (
      SELECT c.oid AS relation, index_name, root, depth,
        CASE WHEN c.relispartition THEN '' WHEN k.oid IS NULL THEN 'DROP INDEX ' || index_name
          ELSE pg_catalog.format('ALTER TABLE %s DROP CONSTRAINT %I', table_name, k.conname) END AS dropping,
        pg_catalog.concat_ws('; ',
          CASE WHEN k.oid IS NULL THEN pg_catalog.pg_get_indexdef(i.indexrelid)
            ELSE pg_catalog.format('ALTER TABLE ONLY %s ADD CONSTRAINT %I %s %s %s %s', table_name, k.conname,
              pg_catalog.regexp_replace(pg_catalog.pg_get_constraintdef(k.oid), '[^)]*$', ''),
              'WITH (' || (SELECT pg_catalog.string_agg(pg_catalog.format('%I = %L', option_name, option_value), ', ')
                FROM pg_catalog.pg_options_to_table(c.reloptions)) || ')',
              CASE WHEN k.condeferrable THEN 'DEFERRABLE' END, CASE WHEN k.condeferred THEN 'INITIALLY DEFERRED' END) END,
          (SELECT pg_catalog.string_agg(
             pg_catalog.format('ALTER INDEX %s ALTER COLUMN %s SET STATISTICS %s', index_name, attnum, attstattarget), '; ' ORDER BY attnum)
           FROM pg_catalog.pg_attribute WHERE attrelid = c.oid AND attstattarget >= 0),
          (SELECT pg_catalog.string_agg(
             pg_catalog.format('ALTER INDEX %s ATTACH PARTITION %s', index_name, inhrelid::pg_catalog.regclass), '; ' ORDER BY inhrelid)
           FROM pg_catalog.pg_inherits WHERE inhparent = c.oid),
          'COMMENT ON INDEX ' || index_name || ' IS ' || pg_catalog.quote_literal(pg_catalog.obj_description(c.oid, 'pg_class')),
          'COMMENT ON CONSTRAINT ' || pg_catalog.quote_ident(k.conname) || ' ON ' || table_name || ' IS '
            || pg_catalog.quote_literal(pg_catalog.obj_description(k.oid, 'pg_constraint')),
          CASE WHEN i.indisclustered THEN pg_catalog.format('ALTER TABLE %s CLUSTER ON %I', table_name, c.relname) END,
          CASE WHEN i.indisreplident
            THEN pg_catalog.format('ALTER TABLE %s REPLICA IDENTITY USING INDEX %I', table_name, c.relname) END) AS restoring,
        coalesce(s.spcname, '') AS space, c.relam < 16384::pg_catalog.oid AS built_in,
        pg_catalog.bool_or((i.indisprimary OR i.indisreplident) AND EXISTS (
          SELECT FROM pg_catalog.pg_publication p, pg_catalog.pg_get_publication_tables(p.pubname::pg_catalog.text) published
          WHERE published.relid = i.indrelid
            OR published.relid IN (SELECT a::pg_catalog.oid FROM pg_catalog.pg_partition_ancestors(i.indrelid) a))) OVER family AS identifies_rows,
        pg_catalog.bool_or(c.oid = root) OVER family AND pg_catalog.bool_and(i.indisvalid AND NOT i.indisexclusion
          AND pg_catalog.has_schema_privilege(c.relnamespace, 'CREATE')
          AND (s.oid IS NULL OR pg_catalog.has_tablespace_privilege(s.oid, 'CREATE'))
          AND NOT EXISTS (SELECT FROM pg_catalog.pg_depend d WHERE d.deptype NOT IN ('i', 'P')
            AND ((d.refclassid = c.tableoid AND d.refobjid = c.oid) OR (d.refclassid = k.tableoid AND d.refobjid = k.oid)))
          AND NOT EXISTS (SELECT FROM pg_catalog.pg_depend d
            WHERE d.classid = c.tableoid AND d.objid = c.oid AND d.deptype IN ('e', 'x'))) OVER family AS free
      FROM pg_catalog.pg_index i JOIN pg_catalog.pg_class c ON c.oid = i.indexrelid
        LEFT JOIN pg_catalog.pg_constraint k ON k.conindid = c.oid AND k.conrelid = i.indrelid AND k.contype IN ('p', 'u')
        LEFT JOIN pg_catalog.pg_tablespace s ON s.oid = c.reltablespace,
        LATERAL (SELECT c.oid::pg_catalog.regclass::pg_catalog.text, i.indrelid::pg_catalog.regclass::pg_catalog.text,
            coalesce(pg_catalog.pg_partition_root(c.oid)::pg_catalog.oid, c.oid),
            (SELECT pg_catalog.count(*) FROM pg_catalog.pg_partition_ancestors(c.oid)))
          AS names (index_name, table_name, root, depth)
      WHERE i.indrelid = ANY ({tables}) WINDOW family AS (PARTITION BY root)) AS indexes
      WHERE free ORDER BY root, depth DESC, relation
      """;

  private static final String FOREIGN_KEYS =
      """
      SELECT confrelid, confrelid::pg_catalog.regclass,
        pg_catalog.format('ALTER TABLE %s DROP CONSTRAINT %I', table_name, conname),
        pg_catalog.concat_ws('; ',
          pg_catalog.format('ALTER TABLE %s ADD CONSTRAINT %I %s', table_name, conname, pg_catalog.pg_get_constraintdef(k.oid)),
          'COMMENT ON CONSTRAINT ' || pg_catalog.quote_ident(conname) || ' ON ' || table_name || ' IS '
            || pg_catalog.quote_literal(pg_catalog.obj_description(k.oid, 'pg_constraint'))),
        '', true, false
      FROM pg_catalog.pg_constraint k, LATERAL (SELECT conrelid::pg_catalog.regclass::pg_catalog.text) AS names (table_name)
      WHERE conrelid = ANY ({tables}) AND contype = 'f' AND convalidated
        AND pg_catalog.has_table_privilege(confrelid, 'REFERENCES')
        AND pg_catalog.has_table_privilege(confrelid, 'UPDATE, DELETE, TRUNCATE')
        AND NOT EXISTS (SELECT FROM pg_catalog.pg_trigger WHERE tgconstraint = k.oid AND tgenabled <> 'O')
        AND NOT EXISTS (SELECT FROM pg_catalog.pg_constraint WHERE conparentid = k.oid) AND conparentid = 0::pg_catalog.oid
      ORDER BY k.oid
      """;

  /** Returns the table's indexes that nothing depends on. */
  static List<Rebuildable> indexes(Session session, TableInfo table) {
    return list(session, INDEXES, table);
  }

  boolean isAttached() {
    return drop.isEmpty();
  }

  static List<Rebuildable> foreignKeys(Session session, TableInfo table) {
    return list(session, FOREIGN_KEYS, table);
  }

  private static List<Rebuildable> list(Session session, String sql, TableInfo table) {
    return session.query(
        sql.replace("{tables}", PartitionTree.sql(table)),
        row ->
            new Rebuildable(
                row.getLong(1),
                row.getString(2),
                row.getString(3),
                row.getString(4),
                row.getString(5),
                row.getBoolean(6),
                row.getBoolean(7)));
  }
}
