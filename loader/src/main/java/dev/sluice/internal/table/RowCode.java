package dev.sluice.internal.table;

import static java.util.Objects.requireNonNull;

import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.SystemPath;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the server runs for each new row of a table or its partitions, triggers apart: its defaults,
 * generated columns, checks and indexes, and the types and domains that they or its columns use.
 *
 * @param plain whether all of it is known to leave other tables alone, to need no search path, and
 *     to leave no trace but in {@code sequences} when it is rolled back
 */
record RowCode(boolean plain, List<UsedSequence> sequences) {
  /**
   * A sequence that a row may draw from.
   *
   * @param own whether it belongs to the table, and no other table draws from it
   * @param rewrite a statement that changes nothing, but gives the sequence a new file, so that a
   *     rollback takes back the values drawn since
   */
  record UsedSequence(long oid, boolean own, String rewrite) {}

  /**
   * Built-in objects have OIDs below 16384. No dependency on them is recorded, so the calls to them
   * are read from the expressions. A cast to regclass would hide which sequence is meant. OFFSET
   * keeps the planner from hashing all of pg_depend.
   */
  private static final String QUERY =
      """
      WITH RECURSIVE catalog AS (
        SELECT 'pg_class'::regclass::oid AS relations, 'pg_type'::regclass::oid AS types, 'pg_proc'::regclass::oid AS functions,
          'pg_opclass'::regclass::oid AS classes, 'pg_attrdef'::regclass::oid AS defaults, %s AS targets),
      used (class, object) AS (
        SELECT relations, unnest(targets) FROM catalog
        UNION SELECT relations, indexrelid FROM catalog, pg_index WHERE indrelid = ANY (targets)
        UNION SELECT defaults, oid FROM catalog, pg_attrdef WHERE adrelid = ANY (targets)
        UNION SELECT k.tableoid, k.oid FROM catalog, pg_constraint k WHERE conrelid = ANY (targets) AND contype <> 'f'
        UNION SELECT classid, objid FROM catalog, pg_depend
          WHERE refclassid = relations AND refobjid = ANY (targets) AND classid = relations AND deptype = 'i'
        UNION SELECT next.* FROM catalog, used, LATERAL (
          SELECT refclassid, refobjid FROM pg_depend WHERE classid = class AND objid = object AND deptype <> 'e'
          UNION ALL SELECT tableoid, oid FROM pg_constraint WHERE class = types AND contypid = object
          UNION ALL SELECT relations, typrelid FROM pg_type WHERE class = types AND oid = object
          UNION ALL SELECT functions, amproc::oid FROM pg_opclass c
            JOIN pg_amproc ON amprocfamily = opcfamily WHERE class = classes AND c.oid = object) AS next),
      called AS (
        SELECT (regexp_matches(tree, 'funcid ([0-9]+)', 'g'))[1]::oid AS oid FROM catalog, used, LATERAL (
          SELECT adbin::text FROM pg_attrdef WHERE tableoid = class AND oid = object
          UNION ALL SELECT conbin::text FROM pg_constraint WHERE tableoid = class AND oid = object
          UNION ALL SELECT typdefaultbin::text FROM pg_type WHERE class = types AND oid = object
          UNION ALL SELECT partexprs::text FROM pg_partitioned_table WHERE class = relations AND partrelid = object
          UNION ALL SELECT concat(indexprs, indpred) FROM pg_index
            WHERE class = relations AND indexrelid = object) AS trees (tree)),
      verdict AS (
        SELECT NOT EXISTS (SELECT FROM catalog, used JOIN pg_proc p ON p.oid = object
            WHERE class = functions AND p.oid >= 16384
              AND NOT (prolang IN (SELECT oid FROM pg_language WHERE lanname IN ('c', 'internal'))
                AND EXISTS (SELECT FROM pg_depend WHERE classid = class AND objid = object AND deptype = 'e' OFFSET 0)))
          AND NOT EXISTS (SELECT FROM pg_proc WHERE oid = ANY (ARRAY(TABLE called)) AND NOT (provolatile = 'i'
            OR (provolatile = 's' AND oid < 16384 AND proname !~ '^(regclass|to_regclass|current_setting)$|_to_xml')
            OR proname IN ('nextval', 'clock_timestamp', 'random', 'gen_random_uuid', 'uuidv4', 'uuidv7', 'uuid_generate_v4')))
          AS plain)
      SELECT plain, seqrelid,
        EXISTS (SELECT FROM pg_depend
            WHERE classid = relations AND objid = seqrelid AND refclassid = relations AND refobjid = ANY (targets) OFFSET 0)
          AND NOT EXISTS (SELECT FROM pg_depend JOIN pg_attrdef d ON d.oid = objid
            WHERE classid = defaults AND refclassid = relations AND refobjid = seqrelid AND adrelid <> ALL (targets) OFFSET 0),
        format('ALTER SEQUENCE %%s INCREMENT BY %%s', seqrelid::regclass, seqincrement)
      FROM catalog CROSS JOIN verdict
        LEFT JOIN pg_sequence ON seqrelid IN (SELECT object FROM used WHERE class = relations)
      ORDER BY seqrelid
      """;

  private record Row(boolean plain, @Nullable UsedSequence sequence) {}

  static RowCode of(Session session, TableInfo table) {
    List<Row> rows =
        SystemPath.query(session, QUERY.formatted(PartitionTree.sql(table)), RowCode::row);
    return new RowCode(
        rows.get(0).plain(),
        rows.stream()
            .filter(row -> row.sequence() != null)
            .map(row -> requireNonNull(row.sequence()))
            .toList());
  }

  private static Row row(ResultSet row) throws SQLException {
    long oid = row.getLong(2);
    return new Row(
        row.getBoolean(1),
        oid == 0 ? null : new UsedSequence(oid, row.getBoolean(3), row.getString(4)));
  }
}
