package dev.sluice.internal.table;

import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.catalog.TableName;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.SystemPath;

/**
 * Lets those read a scratch table who may read every row of the table that it stands in for, so
 * that their dumps go on working, and takes back whatever default privileges gave to anyone else.
 */
final class ScratchPrivileges {
  private static final String STATEMENTS =
      """
      WITH scratch AS (
        SELECT oid, relowner, relacl FROM pg_class
        WHERE oid = ANY (?::regclass::oid || ARRAY(
          SELECT objid FROM pg_depend
          WHERE classid = 'pg_class'::regclass AND refclassid = classid AND refobjid = ?::regclass))
          AND relkind IN ('r', 'S')),
      original AS (SELECT * FROM pg_class WHERE oid = ?::oid),
      readers AS (
        SELECT grantee FROM original, aclexplode(coalesce(relacl, acldefault('r', relowner)))
        WHERE privilege_type = 'SELECT' AND (NOT relrowsecurity OR (grantee = relowner AND NOT relforcerowsecurity))
        UNION
        SELECT r.oid FROM original o, pg_roles r
        WHERE relrowsecurity AND rolbypassrls AND NOT rolsuper AND has_table_privilege(r.oid, o.oid, 'SELECT'))
      SELECT format(template, oid::regclass, CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END)
      FROM (SELECT 1 AS turn, 'REVOKE ALL ON %s FROM %s' AS template, oid, relowner, grantee FROM scratch, aclexplode(relacl)
            UNION SELECT 2, 'GRANT SELECT ON %s TO %s', oid, relowner, grantee FROM scratch, readers) AS changes
      WHERE grantee <> relowner ORDER BY turn
      """;

  private ScratchPrivileges() {}

  /** The scratch table is not committed yet. The work goes with the session's next statement. */
  static void follow(Session session, TableName scratch, TableInfo original) {
    SystemPath.select(
            session,
            STATEMENTS,
            results -> results.next(row -> row.getString(1)),
            scratch.sql(),
            scratch.sql(),
            original.oid())
        .forEach(session::executeWithNext);
  }
}
