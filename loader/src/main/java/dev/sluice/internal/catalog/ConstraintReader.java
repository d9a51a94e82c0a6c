package dev.sluice.internal.catalog;

import dev.sluice.internal.db.Results;
import dev.sluice.internal.db.Session;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Reads a table's unique indexes, checks and foreign keys. */
final class ConstraintReader {
  private static final String UNIQUE_INDEXES =
      """
      SELECT indexrelid::regclass, (SELECT relname FROM pg_class WHERE oid = indexrelid) AS name, indisprimary,
        coalesce(pg_get_expr(indpred, indrelid), 'true') AS condition,
        coalesce(to_jsonb(i) ->> 'indnullsnotdistinct', 'false') = 'false' AS nulls_distinct,
        ARRAY(SELECT CASE indkey[k] WHEN 0 THEN '(' || pg_get_indexdef(indexrelid, k + 1, false) || ')'
                       ELSE pg_get_indexdef(indexrelid, k + 1, false) END
                || CASE indcollation[k] WHEN 0 THEN '' ELSE ' COLLATE ' || indcollation[k]::regcollation END
              FROM generate_series(0, indnkeyatts - 1) k) AS keys,
        ARRAY(SELECT attname::text FROM pg_attribute, array_position((indkey::int2[])[0:indnkeyatts - 1], attnum) AS place
              WHERE attrelid = indrelid AND (place IS NOT NULL OR (indexprs IS NOT NULL OR indpred IS NOT NULL)
                AND attnum IN (SELECT refobjsubid FROM pg_depend
                               WHERE classid = 'pg_class'::regclass AND objid = indexrelid AND refobjid = indrelid))
              ORDER BY place) AS columns
      FROM pg_index i WHERE indrelid = ?::oid AND indisunique AND indisvalid ORDER BY indisprimary DESC, indexrelid
      """;

  private static final String CHECKS_AND_FOREIGN_KEYS =
      """
      SELECT conname, contype,
        EXISTS (SELECT FROM pg_attribute WHERE attrelid = conrelid AND attnum = ANY (conkey) AND attcollation NOT IN (0, 100))
          AS collated, pg_get_expr(conbin, conrelid) AS condition,
        ARRAY(SELECT attname::text FROM pg_attribute WHERE attrelid = conrelid AND attnum = ANY (conkey)
              ORDER BY array_position(conkey, attnum)) AS columns,
        CASE p.relkind WHEN 'r' THEN 'ONLY ' ELSE '' END || confrelid::regclass AS parent,
        ARRAY(SELECT attname::text FROM pg_attribute WHERE attrelid = confrelid AND attnum = ANY (confkey)
              ORDER BY array_position(confkey, attnum)) AS parent_columns,
        ARRAY(SELECT (SELECT format('OPERATOR(%s.%s)', oprnamespace::regnamespace, oprname) FROM pg_operator WHERE oid = o)
              FROM unnest(conpfeqop) o) AS operators,
        confrelid = conrelid AS self, confmatchtype = 'f' AS match_full,
        has_table_privilege(p.oid, 'SELECT') AND has_schema_privilege(p.relnamespace, 'USAGE')
          AND NOT row_security_active(p.oid) AS readable,
        has_any_column_privilege(p.oid, 'UPDATE') AS lockable
      FROM pg_constraint k LEFT JOIN pg_class p ON p.oid = confrelid
      WHERE conrelid = ?::oid AND contype IN ('c', 'f')
        AND NOT EXISTS (SELECT FROM pg_constraint whole WHERE whole.oid = k.conparentid AND whole.conrelid = k.conrelid)
        AND coalesce(to_jsonb(k) ->> 'conenforced', 'true') = 'true'
      ORDER BY k.oid
      """;

  private ConstraintReader() {}

  static List<Constraint> read(Session session, long table) {
    return SystemPath.select(
        session,
        UNIQUE_INDEXES + ";" + CHECKS_AND_FOREIGN_KEYS,
        ConstraintReader::constraints,
        table,
        table);
  }

  private static List<Constraint> constraints(Results results) throws SQLException {
    List<Constraint> constraints = new ArrayList<>(results.next(ConstraintReader::uniqueIndex));
    constraints.addAll(results.next(ConstraintReader::checkOrForeignKey));
    return constraints;
  }

  private static Constraint uniqueIndex(ResultSet row) throws SQLException {
    return new Constraint(
        row.getBoolean("indisprimary") ? Constraint.Kind.PRIMARY_KEY : Constraint.Kind.UNIQUE,
        row.getString("name"),
        Rows.strings(row, "columns"),
        row.getString("condition"),
        Rows.strings(row, "keys"),
        row.getBoolean("nulls_distinct"),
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
