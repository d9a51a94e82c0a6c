package dev.sluice.internal.catalog;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.catalog.TableInfo.Trait;
import dev.sluice.internal.db.Results;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.Sql;
import dev.sluice.internal.db.SystemPath;
import dev.sluice.internal.value.PgType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads a table's description. */
public final class Catalog {
  private static final String TABLE =
      """
      WITH RECURSIVE tree AS (
        SELECT oid, relkind, relpersistence, relfilenode, reloptions, reltuples, reltoastrelid
        FROM pg_class WHERE oid = wanted.rel
        UNION ALL
        SELECT c.oid, c.relkind, c.relpersistence, c.relfilenode, c.reloptions, c.reltuples, c.reltoastrelid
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
        ARRAY(SELECT relfilenode::bigint FROM tree WHERE relfilenode <> 0) AS storage,
        (SELECT sum(CASE reltoastrelid WHEN 0 THEN 1 ELSE 3 END) FROM tree)
          + (SELECT count(*) FROM pg_index WHERE indrelid = ANY (ARRAY(SELECT oid FROM tree))) AS relations
      FROM pg_class c WHERE c.oid = (SELECT oid FROM tree LIMIT 1)
      """;

  /** The system's types that the user's path hides, as they must be written under that path. */
  private static final String HIDDEN_TYPES =
      """
      SELECT pg_catalog.format_type(oid, -1) FROM pg_catalog.pg_type
      WHERE (pg_catalog.current_schemas(true))[1] OPERATOR(pg_catalog.<>) 'pg_catalog'
        AND typnamespace OPERATOR(pg_catalog.=) 'pg_catalog'::pg_catalog.regnamespace
        AND NOT pg_catalog.pg_type_is_visible(oid)
      """;

  /**
   * Each column, after its element if it is an array, with domains followed to their base. A
   * partition's column may be numbered by a sequence that only a table above it names.
   */
  private static final String COLUMNS =
      """
      WITH RECURSIVE typed AS (
        SELECT attnum, false AS element, atttypid AS declared, atttypid AS base, atttypmod AS modifier
        FROM pg_attribute WHERE attrelid = wanted.rel AND attnum > 0 AND NOT attisdropped
        UNION ALL
        SELECT attnum, element OR typtype <> 'd',
          CASE typtype WHEN 'd' THEN declared ELSE typelem END,
          CASE typtype WHEN 'd' THEN typbasetype ELSE typelem END,
          CASE WHEN typtype = 'd' AND modifier < 0 THEN typtypmod ELSE modifier END
        FROM typed JOIN pg_type t ON t.oid = base
        WHERE typtype = 'd' OR (NOT element AND typreceive = 'array_recv'::regproc)),
      above AS (SELECT ARRAY(SELECT relid::oid FROM pg_partition_ancestors(wanted.rel)) AS tables)
      SELECT a.attnum, attname, element, attnotnull, attgenerated <> '' AS generated, attidentity,
        has_column_privilege(attrelid, a.attnum, 'INSERT') AS insertable,
        format_type(declared, atttypmod) AS declared_name, format_type(base, modifier) AS base_name,
        format_type(base, -1) AS bare_name,
        declared::bigint, base::bigint, t.typarray::bigint, modifier, t.typcategory,
        (SELECT CASE WHEN p.oid < 16384 THEN proname::text ELSE (
           SELECT extname || '.' || proname FROM pg_depend JOIN pg_extension e ON e.oid = refobjid
           WHERE (classid, objid, deptype) = ('pg_type'::regclass, t.oid, 'e')) END
         FROM pg_proc p WHERE p.oid = t.typreceive) AS receiver,
        CASE t.typtype WHEN 'e' THEN ARRAY(SELECT enumlabel::text FROM pg_enum WHERE enumtypid = base) END AS labels,
        coalesce((SELECT pg_get_expr(adbin, adrelid) FROM pg_attrdef WHERE adrelid = attrelid AND adnum = a.attnum),
                 (SELECT pg_get_expr(typdefaultbin, 0) FROM pg_type WHERE oid = declared)) AS default_sql,
        ARRAY(SELECT CASE p.attidentity
                WHEN '' THEN (SELECT pg_get_expr(adbin, adrelid) FROM pg_attrdef WHERE adrelid = p.attrelid AND adnum = p.attnum)
                ELSE (SELECT format('nextval(%L::regclass)', objid::regclass) FROM pg_depend
                      WHERE (refclassid, refobjid, refobjsubid) = ('pg_class'::regclass, p.attrelid, p.attnum)
                        AND classid = 'pg_class'::regclass AND deptype = 'i') END
              FROM pg_attribute p WHERE p.attrelid = ANY (tables || a.attrelid) AND p.attname = a.attname
              ORDER BY array_position(tables, p.attrelid)) AS lineage_defaults
      FROM typed JOIN pg_type t ON t.oid = base JOIN pg_attribute a ON attrelid = wanted.rel AND a.attnum = typed.attnum, above
      WHERE t.typtype <> 'd'
      """;

  private static final Pattern NEXTVAL =
      Pattern.compile(
          "\\(*nextval\\(E?'((?:[^']|'')*+)'::regclass\\)(?:\\)::[\\w.\"]+(?:\\([\\d,]+\\))?)*");

  private Catalog() {}

  /** {@code ifMissing} is the way out if there is no such table. */
  public static TableInfo lockAndRead(
      Session session, TableContext context, CharSequence ifMissing) {
    if (!context.has(TableContext.Fact.TABLE_EXISTS)) {
      throw new Failure("The table " + context.name() + " does not exist.", ifMissing);
    }
    session.execute(context.lock());
    return read(session, context);
  }

  /** The caller holds a lock on the table. */
  public static TableInfo read(Session session, TableContext context) {
    return read(session, List.of(context)).getFirst();
  }

  /** The caller holds a lock on each of the tables. */
  public static List<TableInfo> read(Session session, List<TableContext> contexts) {
    if (contexts.isEmpty()) {
      return List.of();
    }
    TableContext context = contexts.getFirst();
    String distributed =
        (context.has(TableContext.Fact.CITUS)
                ? "c.oid IN (SELECT logicalrelid FROM pg_dist_partition)"
                : "false")
            + (context.has(TableContext.Fact.TIMESCALE)
                ? " OR (c.relnamespace::regnamespace::text, c.relname) IN (SELECT quote_ident(hypertable_schema),"
                    + " hypertable_name FROM timescaledb_information.hypertables)"
                : "");
    String[] names = contexts.stream().map(one -> one.name().sql()).toArray(String[]::new);
    List<TableInfo> bare =
        SystemPath.selectAfter(
            session,
            HIDDEN_TYPES,
            EachTable.query(TABLE.formatted(distributed), "nth")
                + ";"
                + EachTable.query(COLUMNS, "nth, attnum, element DESC"),
            results -> tables(contexts, results),
            names,
            names);
    return ConstraintReader.addTo(session, bare);
  }

  private static List<TableInfo> tables(List<TableContext> contexts, Results results)
      throws SQLException {
    record Found(long oid, Set<Trait> traits, List<Long> storage, double rows, int relations) {}
    List<String> hidden = results.next(row -> row.getString(1));
    List<Found> found =
        results.next(row ->
            new Found(
                row.getLong("oid"),
                Rows.flags(row, Trait.class),
                Rows.longs(row, "storage"),
                row.getDouble("reltuples"),
                row.getInt("relations")));
    Deque<PgType> element = new ArrayDeque<>();
    List<List<Optional<Column>>> columns =
        EachTable.rows(
            results,
            contexts.size(),
            row -> {
              PgType type = type(row, hidden, element.poll());
              if (row.getBoolean("element")) {
                element.add(type);
                return Optional.empty();
              }
              return Optional.of(
                  column(
                      row, type, found.get(row.getInt("nth") - 1).traits().contains(Trait.VIEW)));
            });
    return IntStream.range(0, contexts.size())
        .mapToObj(index -> {
          Found table = found.get(index);
          return new TableInfo(
              contexts.get(index).name(),
              table.oid(),
              table.traits(),
              columns.get(index).stream().flatMap(Optional::stream).toList(),
              List.of(),
              table.storage(),
              table.rows(),
              table.relations());
        })
        .toList();
  }

  private static PgType type(ResultSet row, List<String> hidden, @Nullable PgType element)
      throws SQLException {
    UnaryOperator<String> written =
        name -> hidden.contains("pg_catalog." + name) ? "pg_catalog." + name : name;
    return new PgType(
        new PgType.Names(
            written.apply(row.getString("declared_name")),
            written.apply(row.getString("base_name")),
            written.apply(row.getString("bare_name"))),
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
    String identity = row.getString("attidentity");
    // The table beneath a view may have defaults that the view does not show.
    String fallback = view ? "NULL" : null;
    String declaredDefault = row.getString("default_sql");
    String sequence = sequenceIn(declaredDefault);
    for (String inherited : (String[]) row.getArray("lineage_defaults").getArray()) {
      sequence = sequence != null ? sequence : sequenceIn(inherited);
    }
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
            ? "nextval(" + Sql.literal(sequence) + "::pg_catalog.regclass)"
            : declaredDefault != null ? declaredDefault : fallback,
        sequence,
        access);
  }

  /** Returns the sequence whose next value is all that the default is. */
  private static @Nullable String sequenceIn(@Nullable String defaultSql) {
    Matcher call = NEXTVAL.matcher(requireNonNullElse(defaultSql, ""));
    return call.matches() ? call.group(1).replace("''", "'") : null;
  }

  /** Returns a text that changes whenever the wire format of the table's rows could. */
  public static String signature(Session session, TableInfo table) {
    return SystemPath.query(
            session,
            "SELECT coalesce(md5(string_agg(concat_ws(' ', attrelid, attname, atttypid, atttypmod), ',' ORDER BY attnum)), '')"
                + " FROM pg_attribute WHERE attnum > 0 AND NOT attisdropped AND attrelid = "
                + Sql.literal(table.sql())
                + "::regclass",
            row -> row.getString(1))
        .get(0);
  }
}
