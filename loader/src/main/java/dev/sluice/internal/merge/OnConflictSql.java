package dev.sluice.internal.merge;

import static dev.sluice.internal.db.Builtins.sql;
import static java.util.stream.Collectors.joining;

import dev.sluice.internal.catalog.Column;
import dev.sluice.internal.catalog.Constraint;
import dev.sluice.internal.catalog.Rows;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.catalog.TableInfo.Trait;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.Sql;
import dev.sluice.internal.encode.WireFormat.Staging;
import dev.sluice.options.Mode;
import java.util.ArrayList;
import java.util.List;

/**
 * The plain way to merge by key: INSERT ... ON CONFLICT, in input order.
 *
 * <p>The server judges the proposed row before it looks for a conflict. So where a column that the
 * input lacks could get that row refused, or use up a serial number, it is filled from the present
 * row.
 */
final class OnConflictSql {
  private static final String FACTS =
      """
      SELECT EXISTS (SELECT FROM pg_catalog.pg_trigger
          WHERE (tgrelid {=} t OR tgrelid {=} ANY (ARRAY(SELECT relid::pg_catalog.oid FROM pg_catalog.pg_partition_tree(t))))
            AND tgenabled {<>} 'D' AND (tgtype::int {&} 7) {=} 7) AS rewrites,
        pg_catalog.has_table_privilege(t, 'SELECT') AS readable,
        pg_catalog.has_any_column_privilege(t, 'UPDATE') AS lockable,
        ARRAY(SELECT attname::pg_catalog.text FROM pg_catalog.pg_attribute
          WHERE attrelid {=} t AND pg_catalog.has_column_privilege(t, attnum, 'SELECT')
            AND CASE WHEN attidentity {=} '' THEN true ELSE pg_catalog.has_sequence_privilege(
              pg_catalog.pg_get_serial_sequence(t::pg_catalog.regclass::pg_catalog.text, attname::pg_catalog.text),
              'USAGE, UPDATE') END) AS fillable
      FROM CAST(%s AS pg_catalog.oid) AS t
      """;

  /** The conflicts so far, in a setting, since DO UPDATE tells nothing of a row that it leaves. */
  private static final String CONFLICTS = "pg_catalog.current_setting('sluice.conflicts')::bigint";

  /**
   * @param rewrites whether a BEFORE INSERT trigger sees the proposed row, and may change or drop
   *     it
   * @param readable whether the role may read the whole table, and so its system columns
   * @param fillable the columns whose present value and default the role may spell out
   */
  private record Facts(
      boolean rewrites, boolean readable, boolean lockable, List<String> fillable) {}

  private final MergeSql merge;
  private final TableInfo table;
  private final Constraint key;
  private final Facts facts;
  private final boolean local;
  private final List<String> filled;

  OnConflictSql(Session session, MergeSql merge, Constraint key) {
    this.merge = merge;
    this.table = merge.table();
    this.key = key;
    local = !table.is(Trait.DISTRIBUTED);
    facts =
        session
            .query(
                sql(FACTS, table.oid()),
                row ->
                    new Facts(
                        row.getBoolean("rewrites"),
                        row.getBoolean("readable"),
                        row.getBoolean("lockable"),
                        Rows.strings(row, "fillable")))
            .get(0);
    filled =
        table.loadable().stream()
            .filter(column -> !key.columns().contains(column.name()))
            .filter(column -> !merge.alwaysHas(List.of(column.name())))
            .filter(column -> facts.fillable().contains(column.name()) && needsFilling(column))
            .map(Column::name)
            .toList();
  }

  private boolean needsFilling(Column column) {
    boolean required =
        (column.defaultSql() == null && (column.notNull() || column.type().isDomain()))
            || table.constraints().stream()
                .anyMatch(check -> check.isCheck() && check.columns().contains(column.name()));
    boolean mayBeJudged =
        column.type().isDomain()
            || table.is(Trait.ROW_SECURITY)
            || table.is(Trait.PARTITIONED)
            || table.columns().stream().anyMatch(Column::generated);
    return required
        || (!facts.rewrites() && (mayBeJudged || column.isNumbered()))
        || (!local && merge.mayHave(column));
  }

  /** Says whether one statement applies rows with the same key in order. */
  boolean takesRepeats() {
    return key.arbiter() && merge.mode() != Mode.UPSERT && filled.isEmpty();
  }

  MergeStatement statement(String source) {
    List<String> before = new ArrayList<>();
    if ((!key.arbiter() || !filled.isEmpty()) && local && facts.readable() && facts.lockable()) {
      before.add(lock(source));
    }
    if (!key.arbiter()) {
      return new MergeStatement(before, new JoinSql(merge, key).ofLockedRows(source));
    }
    boolean upsert = merge.mode() == Mode.UPSERT;
    boolean countsConflicts = facts.rewrites() && local && !merge.changing().isEmpty();
    if (countsConflicts) {
      before.add("pg_catalog.set_config('sluice.conflicts', '0', true)");
    }
    String insert =
        "%s ON CONFLICT (%s) DO %s"
            .formatted(insert(source), Sql.names(key.columns()), action(countsConflicts));
    return new MergeStatement(before, upsert ? counting(insert, source, countsConflicts) : insert);
  }

  /** Waits for other sessions first, so that what the statement reads of the present rows holds. */
  private String lock(String source) {
    return sql(
        "pg_catalog.count(*) FROM (SELECT FROM %s AS t JOIN %s AS s ON %s WHERE %s FOR %s OF t) AS locked",
        table.only(),
        source,
        Keys.same(key, "t"),
        merge.mode() == Mode.UPSERT ? "true" : sql("NOT t.xmax {=} '0'"),
        merge.rowLock());
  }

  private String insert(String source) {
    List<Column> columns =
        table.columns().stream()
            .filter(column -> merge.mayHave(column) || filled.contains(column.name()))
            .toList();
    String present =
        filled.isEmpty()
            ? ""
            : " LEFT JOIN (SELECT true AS sluice_found, %s, %s FROM %s) AS t ON %s"
                .formatted(
                    Sql.names(key.columns()), Sql.names(filled), table.only(), Keys.same(key, "t"));
    String rows =
        "SELECT %s%s FROM %s AS s%s ORDER BY s.%s"
            .formatted(
                columns.stream()
                    .map(column -> proposed(column) + " AS " + Sql.name(column.name()))
                    .collect(joining(", ")),
                passesAbsences() ? ", s." + Staging.ABSENT : "",
                source,
                present,
                Staging.ORDINAL);
    if (passesAbsences()) {
      rows =
          "SELECT %s FROM (%s OFFSET 0) AS s WHERE pg_catalog.set_config('sluice.absent', s.%s, true) IS NOT NULL"
              .formatted(
                  Sql.names(columns.stream().map(Column::name).toList()), rows, Staging.ABSENT);
    }
    return "INSERT INTO %s AS t %s OVERRIDING SYSTEM VALUE %s"
        .formatted(table.sql(), MergeSql.columnList(columns), rows);
  }

  private String proposed(Column column) {
    String omitted =
        filled.contains(column.name())
            ? "CASE WHEN t.sluice_found THEN %s ELSE %s END"
                .formatted(MergeSql.stored("t", column), MergeSql.defaultOf(column))
            : MergeSql.defaultOf(column);
    return merge.mayHave(column) ? merge.value(column, omitted) : omitted;
  }

  /**
   * DO UPDATE cannot see the staged row, so each row's absences go through a setting just before it
   * is inserted. A distributed table's rows are inserted elsewhere, and are filled instead.
   */
  private boolean passesAbsences() {
    return local && merge.mode() == Mode.UPSERT && merge.hasAbsences();
  }

  private String action(boolean countsConflicts) {
    if (merge.changing().isEmpty()) {
      return "NOTHING";
    }
    String differs = MergeSql.differs(merge.changing(), "t", this::updated);
    return "UPDATE SET %s WHERE %s"
        .formatted(
            merge.assignments(this::updated),
            countsConflicts
                ? sql(
                    "CASE WHEN pg_catalog.set_config('sluice.conflicts', (%s {+} 1)::pg_catalog.text, true) IS NOT NULL THEN %s END",
                    CONFLICTS, differs)
                : differs);
  }

  private String updated(Column column) {
    String excluded = "excluded." + Sql.name(column.name());
    return passesAbsences()
        ? merge.unlessAbsent(
            column,
            "pg_catalog.current_setting('sluice.absent')",
            excluded,
            MergeSql.stored("t", column))
        : excluded;
  }

  /**
   * A new row has no xmax. Where that cannot be returned, a row is new if the statement's snapshot
   * lacks its key.
   */
  private String counting(String insert, String source, boolean countsConflicts) {
    boolean byXmax = table.is(Trait.PLAIN) && local && facts.readable();
    return sql(
        """
        WITH written AS (%s RETURNING %s)
        SELECT w.n {-} u.n, u.n, %s
        FROM (SELECT pg_catalog.count(*) AS n FROM written) AS w,
          (SELECT pg_catalog.count(*) AS n FROM written AS s %s) AS u
        """,
        insert,
        byXmax ? sql("t.xmax {=} '0' AS added") : Sql.names(key.columns()),
        countsConflicts
            ? sql(
                "(SELECT pg_catalog.count(*) FROM %s AS s) {-} (w.n {-} u.n) {-} %s",
                source, CONFLICTS)
            : "0",
        byXmax ? "WHERE NOT added" : "JOIN " + table.only() + " AS t ON " + Keys.same(key, "t"));
  }
}
