package dev.sluice.internal.merge;

import static dev.sluice.internal.db.Builtins.sql;
import static java.util.stream.Collectors.joining;

import dev.sluice.internal.catalog.Column;
import dev.sluice.internal.catalog.Constraint;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.Sql;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the staged rows that may change the table, by one join that writes nothing to it, so that
 * the merge need not look at the others.
 *
 * <p>A row is left out only if the table's has the same values and no xmax, so that no other
 * session can be at work on it.
 */
final class Changes {
  private static final String TABLE = "pg_temp.sluice_changes";
  private static final long FEWEST_ROWS = 10_000;
  private static final long SAMPLE_ROWS = 2000;

  /** An array of so many takes the server about 40 MB. */
  private static final long MOST_ROWS_TO_LIST = 1_000_000;

  /** Values of these types are equal only if their bytes are. */
  private static final Set<String> EXACT =
      Set.of(
          "boolrecv",
          "int2recv",
          "int4recv",
          "int8recv",
          "date_recv",
          "time_recv",
          "timestamp_recv",
          "timestamptz_recv",
          "uuid_recv",
          "bytearecv");

  private final Session session;
  private final Stage stage;
  private final MergeSql merge;
  private final Constraint key;
  private long found;

  Changes(Session session, Stage stage, MergeSql merge, Constraint key) {
    this.session = session;
    this.stage = stage;
    this.merge = merge;
    this.key = key;
  }

  /** Says whether a stage of so many rows is worth a look. */
  boolean mayPay(long rows) {
    // A new unique value could cascade to a row that was found unchanged.
    boolean cascades = merge.table().refersToItself() && !merge.changingInOtherKeys().isEmpty();
    return rows >= FEWEST_ROWS
        && key.nullsDistinct()
        && stage.layout().packed().isEmpty()
        && !cascades;
  }

  /** Says whether two thirds of a sample are unchanged. Each other row would be joined twice. */
  boolean areFew(long rows) {
    return session.holds(
        sql(
            """
            (SELECT pg_catalog.count(*) FILTER (WHERE EXISTS (
                SELECT FROM %s AS t WHERE %s AND t.xmax {=} '0' AND %s OFFSET 0)) {*} 3 {>} (pg_catalog.count(*) {*} 2)
              FROM %s AS s TABLESAMPLE pg_catalog.system (%s) REPEATABLE (0))
            """,
            merge.table().only(),
            Keys.same(key, "t"),
            isSame(),
            stage.name(),
            100.0 * SAMPLE_ROWS / rows));
  }

  /** {@code withAbsent} also finds the table's rows for {@link #absentKeys}. */
  void find(Share share, boolean withAbsent) {
    List<String> read =
        Stream.concat(key.columns().stream(), merge.changing().stream().map(Column::name)).toList();
    found =
        session.execute(
            sql(
                """
                CREATE TABLE %1$s AS SELECT s.ctid AS sluice_row, %2$s FROM %3$s AS s
                  %4$s JOIN (SELECT %5$s, xmax {=} '0' AS sluice_idle FROM %6$s AS t WHERE %7$s) AS t ON %8$s
                  WHERE NOT coalesce(t.sluice_idle AND s.ctid IS NOT NULL AND %9$s, false)
                """,
                TABLE,
                key.columns().stream().map(name -> "t." + Sql.name(name)).collect(joining(", ")),
                stage.name(),
                withAbsent ? "FULL" : "LEFT",
                Sql.names(read),
                merge.table().only(),
                share.condition(),
                Keys.same(key, "t"),
                isSame()));
    session.execute("ANALYZE " + TABLE);
  }

  /** Returns those that are still in the stage, as a FROM item. An update would move a row out. */
  String rows() {
    // The planner takes an array to be short, and so probes the key instead of reading the table
    // again.
    return sql(
        "(SELECT * FROM %s WHERE ctid {=} ANY (%s(SELECT sluice_row FROM %s)))",
        stage.name(), found <= MOST_ROWS_TO_LIST ? "ARRAY" : "", TABLE);
  }

  /** Returns the keys of the share's rows that the stage lacks, as a FROM item. */
  String absentKeys() {
    return "(SELECT * FROM %s WHERE sluice_row IS NULL)".formatted(TABLE);
  }

  void drop() {
    session.execute("DROP TABLE " + TABLE);
  }

  /** A type's own operator is several times faster than a comparison of rows. */
  private String isSame() {
    List<Column> others =
        merge.changing().stream().filter(column -> equality(column) == null).toList();
    return Stream.concat(
            merge.changing().stream().map(this::equality).filter(Objects::nonNull),
            Stream.of("NOT " + MergeSql.differs(others, "t", this::staged)))
        .collect(joining(" AND "));
  }

  private @Nullable String equality(Column column) {
    String equal =
        switch (column.type().receiver()) {
          case "textrecv", "varcharrecv" -> "%1$s {=} %2$s COLLATE pg_catalog.\"C\"";
          case "numeric_recv" ->
              column.type().modifier() >= 0
                  ? "%1$s {=} %2$s"
                  : "%1$s {=} %2$s AND pg_catalog.scale(%1$s) {=} pg_catalog.scale(%2$s)";
          case String receiver -> EXACT.contains(receiver) ? "%1$s {=} %2$s" : null;
        };
    return equal == null
        ? null
        : sql(
            "coalesce(" + equal + ", %1$s IS NULL AND %2$s IS NULL)",
            MergeSql.cast(MergeSql.stored("t", column), column),
            MergeSql.cast(staged(column), column));
  }

  private String staged(Column column) {
    return merge.value(column, MergeSql.stored("t", column));
  }
}
