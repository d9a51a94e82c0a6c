package dev.sluice.internal.merge;

import static dev.sluice.internal.db.Builtins.sql;

import dev.sluice.internal.catalog.Column;
import dev.sluice.internal.catalog.Constraint;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.catalog.TableInfo.Trait;
import dev.sluice.internal.encode.WireFormat.Staging;
import dev.sluice.options.Mode;
import java.util.List;
import java.util.stream.Stream;

/**
 * Merges rows with distinct keys by joining them to the table, which is faster than ON CONFLICT.
 *
 * <p>As a shortcut it must not trust its snapshot. A row that it cannot vouch for counts as not
 * matched and is inserted: rightly if the other row is gone, and else into a unique violation,
 * which sends the merge the plain way.
 */
final class JoinSql {
  private static final int MERGE_RETURNS_SINCE = 17;

  private final MergeSql merge;
  private final TableInfo table;
  private final Constraint key;

  JoinSql(MergeSql merge, Constraint key) {
    this.merge = merge;
    this.table = merge.table();
    this.key = key;
  }

  /** Says whether nothing about the table could tell the shortcut from ON CONFLICT. */
  boolean isSafe() {
    return (table.is(Trait.PLAIN) || table.is(Trait.PARTITIONED))
        && Stream.of(
                Trait.TRIGGERS, Trait.RULES, Trait.ROW_SECURITY, Trait.DISTRIBUTED, Trait.FOREIGN)
            .noneMatch(table::is)
        && key.arbiter()
        && key.keys().stream().allMatch(Constraint.KeyPart::usual)
        && (key.nullsDistinct() || merge.alwaysHas(key.columns()))
        && merge.inOtherKeys().stream().noneMatch(Column::generated);
  }

  MergeStatement shortcut(String source, int serverVersion) {
    boolean inOrder = merge.numbersRows();
    String matches = Keys.same(key, "t") + " AND " + isSettled();
    return new MergeStatement(
        List.of(),
        merge.mode() == Mode.UPSERT && !inOrder && serverVersion >= MERGE_RETURNS_SINCE
            ? withMerge(source, matches)
            : statement(source, matches, changesSafely(), inOrder));
  }

  /** Returns a query for how many rows would be inserted, and how many updated. */
  String forecast(String source) {
    return "SELECT pg_catalog.count(*) FILTER (WHERE t.tableoid IS NULL), pg_catalog.count(t.tableoid) FILTER (WHERE %s) FROM %s AS s LEFT JOIN %s AS t ON %s"
        .formatted(differs(merge.changing(), "t"), source, table.only(), Keys.same(key, "t"));
  }

  /** Returns the merge of rows whose matches are locked, for a key that ON CONFLICT refuses. */
  String ofLockedRows(String source) {
    return statement(source, Keys.same(key, "t"), differs(merge.changing(), "t"), true);
  }

  /**
   * Whether a unique value may pass from one row to another depends on their order, so a change to
   * one ends the shortcut, by a division by zero.
   */
  private String changesSafely() {
    List<Column> unique = merge.changingInOtherKeys();
    return unique.isEmpty()
        ? differs(merge.changing(), "t")
        : sql(
            "CASE WHEN %s THEN (1 {/} (NOT %s)::int) {=} 1 END",
            differs(merge.changing(), "t"), differs(unique, "t"));
  }

  /**
   * An update waits for whoever is deleting or changing its row. A row that is left as it is must
   * wait too, which takes a lock; but only one with an xmax can have such a session at work on it.
   * That row is fetched again, so that the join need not carry every row's values.
   */
  private String isSettled() {
    String again =
        sql(
            "SELECT FROM %s AS again WHERE again.ctid {=} t.ctid AND %s",
            table.only(), Keys.same(key, "again"));
    return sql(
        "CASE WHEN t.xmax {=} '0' THEN true WHEN EXISTS (%1$s AND %2$s OFFSET 0) THEN true ELSE EXISTS (%1$s FOR %3$s) END",
        again, differs(merge.changing(), "again"), merge.rowLock());
  }

  private String statement(String source, String matches, String changes, boolean inOrder) {
    String order = inOrder ? " ORDER BY s." + Staging.ORDINAL : "";
    if (merge.mode() != Mode.UPSERT) {
      return "%s WHERE NOT EXISTS (SELECT FROM %s AS t WHERE %s)%s"
          .formatted(merge.insertFrom(source), table.only(), matches, order);
    }
    String update =
        merge.changing().isEmpty()
            ? "SELECT WHERE false"
            : "UPDATE %s AS t SET %s FROM pending AS s WHERE NOT s.sluice_new AND %s RETURNING 1"
                .formatted(table.only(), merge.assignments(this::updated), Keys.same(key, "t"));
    return sql(
        """
        WITH pending AS MATERIALIZED (
            SELECT s.*, t.tableoid IS NULL AS sluice_new FROM %s AS s LEFT JOIN %s AS t ON %s
            WHERE t.tableoid IS NULL OR %s),
          updated AS (%s),
          inserted AS (%s WHERE s.sluice_new%s RETURNING 1)
        SELECT i.n, u.n, p.n {-} i.n {-} u.n
        FROM (SELECT pg_catalog.count(*) AS n FROM updated) AS u,
          (SELECT pg_catalog.count(*) AS n FROM inserted) AS i,
          (SELECT pg_catalog.count(*) AS n FROM pending) AS p
        """,
        source, table.only(), matches, changes, update, merge.insertFrom("pending"), order);
  }

  /** One join instead of two, in no order. */
  private String withMerge(String source, String matches) {
    return sql(
        """
        WITH merged AS (MERGE INTO %s AS t USING %s AS s ON %s %s
          WHEN NOT MATCHED THEN INSERT %s OVERRIDING SYSTEM VALUE VALUES (%s)
          RETURNING merge_action() {=} 'INSERT' AS added)
        SELECT pg_catalog.count(*) FILTER (WHERE added), pg_catalog.count(*) FILTER (WHERE NOT added), 0 FROM merged
        """,
        table.only(),
        source,
        matches,
        merge.changing().isEmpty()
            ? ""
            : "WHEN MATCHED AND %s THEN UPDATE SET %s"
                .formatted(changesSafely(), merge.assignments(this::updated)),
        MergeSql.columnList(merge.columns()),
        merge.insertedValues());
  }

  private String differs(List<Column> columns, String row) {
    return MergeSql.differs(
        columns, row, column -> merge.value(column, MergeSql.stored(row, column)));
  }

  private String updated(Column column) {
    return merge.value(column, MergeSql.stored("t", column));
  }
}
