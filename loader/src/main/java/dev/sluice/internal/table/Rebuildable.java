package dev.sluice.internal.table;

import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.db.Session;
import java.util.List;

/**
 * An index or foreign key that can be dropped, and made again with every property that it had.
 *
 * @param relation the OID of the index, or of the table that the key refers to
 * @param name that relation's name in SQL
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
  private static final String INDEXES =
      """
      SELECT c.oid, index_name,
        CASE WHEN k.oid IS NULL THEN 'DROP INDEX ' || index_name
          ELSE pg_catalog.format('ALTER TABLE %s DROP CONSTRAINT %I', table_name, k.conname) END,
        pg_catalog.concat_ws('; ', pg_catalog.pg_get_indexdef(i.indexrelid),
          CASE WHEN k.oid IS NOT NULL THEN pg_catalog.format('ALTER TABLE %s ADD CONSTRAINT %I %s USING INDEX %I %s %s',
            table_name, k.conname, CASE k.contype WHEN 'p' THEN 'PRIMARY KEY' ELSE 'UNIQUE' END, c.relname,
            CASE WHEN k.condeferrable THEN 'DEFERRABLE' END, CASE WHEN k.condeferred THEN 'INITIALLY DEFERRED' END) END,
          'COMMENT ON INDEX ' || index_name || ' IS ' || pg_catalog.quote_literal(pg_catalog.obj_description(c.oid, 'pg_class')),
          'COMMENT ON CONSTRAINT ' || pg_catalog.quote_ident(k.conname) || ' ON ' || table_name || ' IS '
            || pg_catalog.quote_literal(pg_catalog.obj_description(k.oid, 'pg_constraint')),
          CASE WHEN i.indisclustered THEN pg_catalog.format('ALTER TABLE %s CLUSTER ON %I', table_name, c.relname) END,
          CASE WHEN i.indisreplident
            THEN pg_catalog.format('ALTER TABLE %s REPLICA IDENTITY USING INDEX %I', table_name, c.relname) END,
          (SELECT pg_catalog.string_agg(
             pg_catalog.format('ALTER INDEX %s ALTER COLUMN %s SET STATISTICS %s', index_name, attnum, attstattarget), '; ' ORDER BY attnum)
           FROM pg_catalog.pg_attribute WHERE attrelid = c.oid AND attstattarget >= 0)),
        coalesce(s.spcname, ''),
        c.relam < 16384::pg_catalog.oid, (i.indisprimary OR i.indisreplident) AND EXISTS (
          SELECT FROM pg_catalog.pg_publication p, pg_catalog.pg_get_publication_tables(p.pubname::pg_catalog.text) published
          WHERE published.relid = i.indrelid)
      FROM pg_catalog.pg_index i JOIN pg_catalog.pg_class c ON c.oid = i.indexrelid
        LEFT JOIN pg_catalog.pg_constraint k ON k.conindid = c.oid AND k.conrelid = i.indrelid AND k.contype IN ('p', 'u')
        LEFT JOIN pg_catalog.pg_tablespace s ON s.oid = c.reltablespace,
        LATERAL (SELECT c.oid::pg_catalog.regclass::pg_catalog.text, i.indrelid::pg_catalog.regclass::pg_catalog.text)
          AS names (index_name, table_name)
      WHERE i.indrelid = ?::pg_catalog.oid AND i.indisvalid AND NOT i.indisexclusion
        AND pg_catalog.has_schema_privilege(c.relnamespace, 'CREATE')
        AND (s.oid IS NULL OR pg_catalog.has_tablespace_privilege(s.oid, 'CREATE'))
        AND NOT EXISTS (SELECT FROM pg_catalog.pg_depend d WHERE d.deptype <> 'i'
          AND ((d.refclassid = c.tableoid AND d.refobjid = c.oid) OR (d.refclassid = k.tableoid AND d.refobjid = k.oid)))
        AND NOT EXISTS (SELECT FROM pg_catalog.pg_depend d
          WHERE d.classid = c.tableoid AND d.objid = c.oid AND d.deptype IN ('e', 'x'))
      ORDER BY c.oid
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
      WHERE conrelid = ?::pg_catalog.oid AND contype = 'f' AND convalidated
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

  static List<Rebuildable> foreignKeys(Session session, TableInfo table) {
    return list(session, FOREIGN_KEYS, table);
  }

  private static List<Rebuildable> list(Session session, String sql, TableInfo table) {
    return session.select(
        sql,
        results ->
            results.next(row ->
                new Rebuildable(
                    row.getLong(1),
                    row.getString(2),
                    row.getString(3),
                    row.getString(4),
                    row.getString(5),
                    row.getBoolean(6),
                    row.getBoolean(7))),
        table.oid());
  }
}
