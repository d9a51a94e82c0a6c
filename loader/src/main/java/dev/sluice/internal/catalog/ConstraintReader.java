package dev.sluice.internal.catalog;

import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.SystemPath;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads a table's unique indexes, checks and foreign keys. */
final class ConstraintReader {
  private static final String UNIQUE_INDEXES =
      """
      SELECT indexrelid, indimmediate, (SELECT relname FROM pg_class WHERE oid = indexrelid) AS name, indisprimary,
        indisunique, indimmediate AND NOT indisexclusion AS arbiter, parts.*,
        coalesce(pg_get_expr(indpred, indrelid), 'true') AS condition,
        coalesce(to_jsonb(i) ->> 'indnullsnotdistinct', 'false') = 'false' AS nulls_distinct,
        ARRAY(SELECT attname::text FROM pg_attribute, array_position((indkey::int2[])[0:indnkeyatts - 1], attnum) AS place
              WHERE attrelid = indrelid AND (place IS NOT NULL OR (indexprs IS NOT NULL OR indpred IS NOT NULL)
                AND attnum IN (SELECT refobjsubid FROM pg_depend
                               WHERE classid = 'pg_class'::regclass AND objid = indexrelid AND refobjid = indrelid))
              ORDER BY place) AS columns
      FROM pg_index i, LATERAL (
        SELECT array_agg(CASE indkey[k] WHEN 0 THEN '(' || pg_get_indexdef(indexrelid, k + 1, false) || ')'
                           ELSE pg_get_indexdef(indexrelid, k + 1, false) END
                 || CASE indcollation[k] WHEN 0 THEN '' ELSE ' COLLATE ' || indcollation[k]::regcollation END ORDER BY k) AS keys,
          array_agg(coalesce((SELECT format('OPERATOR(%s.%s)', oprnamespace::regnamespace, oprname) FROM pg_operator
                              WHERE oid = amopopr), 'OPERATOR(pg_catalog.=)') ORDER BY k) AS equalities,
          array_agg(coalesce((SELECT format('%s.%I', typnamespace::regnamespace, typname) FROM pg_type WHERE typtype <> 'p'
            AND oid = CASE c.opcintype WHEN 'anyenum'::regtype THEN (SELECT nullif(typbasetype, 0) FROM pg_type
              JOIN pg_attribute ON atttypid = pg_type.oid WHERE attrelid = indrelid AND attnum = indkey[k])
              ELSE c.opcintype END), '') ORDER BY k) AS types,
          array_agg((c.opcdefault OR EXISTS (SELECT FROM pg_opclass d JOIN pg_amop e ON e.amopfamily = d.opcfamily
                     WHERE d.opcdefault AND d.opcmethod = c.opcmethod AND e.amopopr = o.amopopr))::text ORDER BY k) AS usual
        FROM generate_series(0, indnkeyatts - 1) k JOIN pg_opclass c ON c.oid = indclass[k]
          LEFT JOIN pg_amop o ON amopfamily = opcfamily AND amoplefttype = opcintype AND amoprighttype = opcintype
            AND amopstrategy = 3 AND amopmethod = (SELECT oid FROM pg_am WHERE amname = 'btree')) AS parts
      WHERE indrelid = wanted.rel AND (indisunique OR indisexclusion) AND indisvalid
      """;

  private static final String CHECKS_AND_FOREIGN_KEYS =
      """
      SELECT k.oid, conname, contype,
        EXISTS (SELECT FROM pg_attribute WHERE attrelid = conrelid AND attnum = ANY (conkey) AND attcollation NOT IN (0, 100))
          AS collated, pg_get_expr(conbin, conrelid) AS condition,
        ARRAY(SELECT attname::text FROM pg_attribute WHERE attrelid = conrelid AND attnum = ANY (conkey)
              ORDER BY array_position(conkey, attnum)) AS columns,
        CASE p.relkind WHEN 'r' THEN 'ONLY ' ELSE '' END || confrelid::regclass AS parent,
        ARRAY(SELECT attname::text FROM pg_attribute WHERE attrelid = confrelid AND attnum = ANY (confkey)
              ORDER BY array_position(confkey, attnum)) AS parent_columns,
        ARRAY(SELECT (SELECT format('OPERATOR(%s.%s)', oprnamespace::regnamespace, oprname) FROM pg_operator WHERE oid = o)
              FROM unnest(conpfeqop) o) AS operators,
        confrelid = conrelid OR confrelid IN (SELECT relid FROM pg_partition_ancestors(conrelid))
          OR conrelid IN (SELECT relid FROM pg_partition_ancestors(confrelid)) AS self,
        confmatchtype = 'f' AS match_full,
        has_table_privilege(p.oid, 'SELECT') AND has_schema_privilege(p.relnamespace, 'USAGE')
          AND NOT row_security_active(p.oid) AS readable,
        has_any_column_privilege(p.oid, 'UPDATE') AS lockable
      FROM pg_constraint k LEFT JOIN pg_class p ON p.oid = confrelid
      WHERE conrelid = wanted.rel AND contype IN ('c', 'f')
        AND NOT EXISTS (SELECT FROM pg_constraint whole WHERE whole.oid = k.conparentid AND whole.conrelid = k.conrelid)
        AND coalesce(to_jsonb(k) ->> 'conenforced', 'true') = 'true'
      """;

  private ConstraintReader() {}

  /** Returns the tables with their constraints. */
  static List<TableInfo> addTo(Session session, List<TableInfo> tables) {
    if (tables.stream().noneMatch(table -> table.is(TableInfo.Trait.CONSTRAINED))) {
      return tables;
    }
    String[] names = tables.stream().map(table -> table.sql()).toArray(String[]::new);
    return SystemPath.select(
        session,
        EachTable.query(UNIQUE_INDEXES, "nth, indisprimary DESC, indimmediate DESC, indexrelid")
            + ";"
            + EachTable.query(CHECKS_AND_FOREIGN_KEYS, "nth, oid"),
        results -> {
          var keys = EachTable.rows(results, names.length, ConstraintReader::uniqueIndex);
          var others = EachTable.rows(results, names.length, ConstraintReader::checkOrForeignKey);
          return IntStream.range(0, names.length)
              .mapToObj(index ->
                  tables
                      .get(index)
                      .with(
                          Stream.concat(keys.get(index).stream(), others.get(index).stream())
                              .toList()))
              .toList();
        },
        names,
        names);
  }

  private static Constraint uniqueIndex(ResultSet row) throws SQLException {
    List<String> keys = Rows.strings(row, "keys");
    List<String> equalities = Rows.strings(row, "equalities");
    List<String> types = Rows.strings(row, "types");
    List<String> usual = Rows.strings(row, "usual");
    return new Constraint(
        row.getBoolean("indisprimary")
            ? Constraint.Kind.PRIMARY_KEY
            : row.getBoolean("indisunique") ? Constraint.Kind.UNIQUE : Constraint.Kind.EXCLUSION,
        row.getString("name"),
        Rows.strings(row, "columns"),
        row.getString("condition"),
        IntStream.range(0, keys.size())
            .mapToObj(k ->
                new Constraint.KeyPart(
                    keys.get(k),
                    equalities.get(k),
                    types.get(k),
                    Boolean.parseBoolean(usual.get(k))))
            .toList(),
        row.getBoolean("nulls_distinct"),
        row.getBoolean("arbiter"),
        null);
  }

  private static Constraint checkOrForeignKey(ResultSet row) throws SQLException {
    boolean check = row.getString("contype").equals("c");
    return new Constraint(
        !check
            ? Constraint.Kind.FOREIGN_KEY
            : row.getBoolean("collated") ? Constraint.Kind.COLLATED_CHECK : Constraint.Kind.CHECK,
        row.getString("conname"),
        Rows.strings(row, "columns"),
        check ? row.getString("condition") : "true",
        List.of(),
        true,
        false,
        check
            ? null
            : new Constraint.Parent(
                row.getString("parent"),
                Rows.strings(row, "parent_columns"),
                Rows.strings(row, "operators"),
                row.getBoolean("self"),
                row.getBoolean("match_full"),
                row.getBoolean("readable"),
                row.getBoolean("readable") && row.getBoolean("lockable")));
  }
}
