package dev.sluice.internal.catalog;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.catalog.TableInfo.Trait;
import dev.sluice.internal.db.Results;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.Sql;
import dev.sluice.internal.value.PgType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads a table's description. */
public final class Catalog {
  private static final String TABLE =
      """
      WITH RECURSIVE tree AS (
        SELECT oid, relkind, relpersistence, relfilenode, reloptions, reltuples FROM pg_class WHERE oid = ?::regclass
        UNION ALL
        SELECT c.oid, c.relkind, c.relpersistence, c.relfilenode, c.reloptions, c.reltuples
        FROM tree JOIN pg_inherits ON inhparent = tree.oid AND tree.relkind = 'p' JOIN pg_class c ON c.oid = inhrelid),
      triggers AS (
        SELECT tgtype, tgdeferrable, tgfoid FROM pg_trigger
        WHERE tgrelid = ANY (ARRAY(SELECT oid FROM tree)) AND NOT tgisinternal AND tgenabled <> 'D' AND tgtype & 20 <> 0)
      SELECT c.oid, c.reltuples, c.relkind = 'r' AS plain, c.relkind = 'p' AS partitioned, c.relkind = 'v' AS view,
        EXISTS (SELECT FROM triggers WHERE tgtype & 68 = 68) AS instead_trigger,
        EXISTS (SELECT FROM tree WHERE relkind = 'f') AS foreign,
        %s AS distributed,
        c.relispartition OR c.relhassubclass AS inherited,
        EXISTS (SELECT FROM tree WHERE relkind = 'r' AND relpersistence = 'p') AS logged,
        EXISTS (SELECT FROM tree WHERE relkind = 'r' AND relpersistence = 'u') AS unlogged,
        c.relpersistence = 't' AS temporary,
        row_security_active(c.oid) AS row_security,
        c.relhasrules AS rules,
        EXISTS (TABLE triggers) AS triggers,
        EXISTS (SELECT FROM triggers WHERE tgtype & 5 = 4 OR tgdeferrable) AS whole_load_triggers,
        EXISTS (SELECT FROM triggers JOIN pg_proc p ON p.oid = tgfoid WHERE prosrc ~* 'raise\\s+info') AS noisy_triggers,
        c.relhasindex OR c.relchecks > 0 OR c.relhastriggers OR c.relkind = 'p' AS constrained,
        EXISTS (SELECT FROM pg_index WHERE indrelid = ANY (ARRAY(SELECT oid FROM tree)) AND (indisunique OR indisexclusion))
          AS exclusive_keys,
        c.relhastriggers AND EXISTS (SELECT FROM pg_constraint WHERE confrelid = c.oid AND conrelid NOT IN (SELECT oid FROM tree))
          AS referenced,
        pg_has_role(c.relowner, 'USAGE') AS owned,
        current_setting('autovacuum')::bool AND c.relpersistence <> 't'
          AND NOT EXISTS (SELECT FROM tree WHERE relkind NOT IN ('r', 'p') OR reloptions::text LIKE '%%autovacuum%%'
                          OR (reltuples > 0 AND oid <> c.oid)) AS autovacuumed,
        ARRAY(SELECT relfilenode::bigint FROM tree WHERE relfilenode <> 0) AS storage
      FROM pg_class c WHERE c.oid = (SELECT oid FROM tree LIMIT 1)
      """;

  /** Each column, after its element if it is an array, with domains followed to their base. */
  private static final String COLUMNS =
      """
      WITH RECURSIVE typed AS (
        SELECT attnum, false AS element, atttypid AS declared, atttypid AS base, atttypmod AS modifier
        FROM pg_attribute WHERE attrelid = ?::regclass AND attnum > 0 AND NOT attisdropped
        UNION ALL
        SELECT attnum, element OR typtype <> 'd',
          CASE typtype WHEN 'd' THEN declared ELSE typelem END,
          CASE typtype WHEN 'd' THEN typbasetype ELSE typelem END,
          CASE WHEN typtype = 'd' AND modifier < 0 THEN typtypmod ELSE modifier END
        FROM typed JOIN pg_type t ON t.oid = base
        WHERE typtype = 'd' OR (NOT element AND typreceive = 'array_recv'::regproc))
      SELECT attname, element, attnotnull, attgenerated <> '' AS generated, attidentity,
        has_column_privilege(attrelid, a.attnum, 'INSERT') AS insertable,
        format_type(declared, atttypmod) AS declared_name, format_type(base, modifier) AS base_name,
        format_type(base, -1) AS bare_name,
        declared::bigint, base::bigint, t.typarray::bigint, modifier, t.typcategory,
        (SELECT proname FROM pg_proc WHERE oid = t.typreceive) AS receiver,
        CASE t.typtype WHEN 'e' THEN ARRAY(SELECT enumlabel::text FROM pg_enum WHERE enumtypid = base) END AS labels,
        coalesce((SELECT pg_get_expr(adbin, adrelid) FROM pg_attrdef WHERE adrelid = attrelid AND adnum = a.attnum),
                 (SELECT pg_get_expr(typdefaultbin, 0) FROM pg_type WHERE oid = declared)) AS default_sql,
        CASE WHEN atthasdef OR attidentity <> '' THEN pg_get_serial_sequence(attrelid::regclass::text, attname) END
          AS sequence
      FROM typed JOIN pg_type t ON t.oid = base JOIN pg_attribute a ON attrelid = ?::regclass AND a.attnum = typed.attnum
      WHERE t.typtype <> 'd' ORDER BY a.attnum, element DESC
      """;

  private Catalog() {}

  /** {@code ifMissing} is the way out if there is no such table. */
  public static TableInfo lockAndRead(Session session, Site site, String ifMissing) {
    if (!site.has(Site.Fact.TABLE_EXISTS)) {
      throw new Failure("The table " + site.name() + " does not exist.", ifMissing);
    }
    session.execute(site.lock());
    return read(session, site);
  }

  /** The caller holds a lock on the table. */
  public static TableInfo read(Session session, Site site) {
    String distributed =
        (site.has(Site.Fact.CITUS)
                ? "c.oid IN (SELECT logicalrelid FROM pg_dist_partition)"
                : "false")
            + (site.has(Site.Fact.TIMESCALE)
                ? " OR (c.relnamespace::regnamespace::text, c.relname) IN (SELECT quote_ident(hypertable_schema),"
                    + " hypertable_name FROM timescaledb_information.hypertables)"
                : "");
    String name = site.name().sql();
    TableInfo bare =
        session.select(
            TABLE.formatted(distributed) + ";" + COLUMNS,
            results -> table(site.name(), results),
            name,
            name,
            name);
    return bare.is(Trait.CONSTRAINED)
        ? bare.with(ConstraintReader.read(session, bare.oid()))
        : bare;
  }

  private static TableInfo table(TableName name, Results results) throws SQLException {
    record Found(long oid, Set<Trait> traits, List<Long> storage, double rows) {}
    Found found =
        results
            .next(
                row ->
                    new Found(
                        row.getLong("oid"),
                        Rows.flags(row, Trait.class),
                        Rows.longs(row, "storage"),
                        row.getDouble("reltuples")))
            .get(0);
    return new TableInfo(
        name,
        found.oid(),
        found.traits(),
        columns(results, found.traits().contains(Trait.VIEW)),
        List.of(),
        found.storage(),
        found.rows());
  }

  private static List<Column> columns(Results results, boolean view) throws SQLException {
    List<Column> columns = new ArrayList<>();
    Deque<PgType> element = new ArrayDeque<>();
    results.next(
        row -> {
          PgType type = type(row, element.poll());
          return row.getBoolean("element")
              ? element.add(type)
              : columns.add(column(row, type, view));
        });
    return List.copyOf(columns);
  }

  private static PgType type(ResultSet row, @Nullable PgType element) throws SQLException {
    return new PgType(
        new PgType.Names(
            row.getString("declared_name"), row.getString("base_name"), row.getString("bare_name")),
        new PgType.Oids(
            (int) row.getLong("declared"),
            (int) row.getLong("base"),
            (int) row.getLong("typarray")),
        requireNonNullElse(row.getString("receiver"), ""),
        row.getInt("modifier"),
        row.getString("typcategory").charAt(0),
        Rows.strings(row, "labels"),
        element);
  }

  private static Column column(ResultSet row, PgType type, boolean view) throws SQLException {
    String sequence = row.getString("sequence");
    String identity = row.getString("attidentity");
    // The table beneath a view may have defaults that the view does not show.
    String fallback = view ? "NULL" : null;
    String declaredDefault = row.getString("default_sql");
    Column.Access access =
        row.getBoolean("generated")
            ? Column.Access.GENERATED
            : !row.getBoolean("insertable")
                ? Column.Access.DENIED
                : identity.equals("a") ? Column.Access.INSERT_ONLY : Column.Access.FULL;
    return new Column(
        row.getString("attname"),
        type,
        row.getBoolean("attnotnull"),
        sequence != null && !identity.isEmpty()
            ? "nextval(" + Sql.literal(sequence) + ")"
            : declaredDefault != null ? declaredDefault : fallback,
        sequence,
        access);
  }

  /** Returns a text that changes whenever the wire format of the table's rows could. */
  public static String signature(Session session, TableInfo table) {
    return session.text(
        "SELECT md5(string_agg(concat_ws(' ', attrelid, attname, atttypid, atttypmod), ',' ORDER BY attnum))"
            + " FROM pg_attribute WHERE attnum > 0 AND NOT attisdropped AND attrelid = "
            + Sql.literal(table.sql())
            + "::regclass");
  }
}
