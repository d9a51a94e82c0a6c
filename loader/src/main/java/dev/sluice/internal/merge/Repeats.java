package dev.sluice.internal.merge;

import static dev.sluice.internal.db.Builtins.sql;

import dev.sluice.internal.catalog.Column;
import dev.sluice.internal.catalog.Constraint;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.Sql;
import dev.sluice.internal.encode.WireFormat.Staging;
import dev.sluice.options.Mode;
import java.util.List;
import java.util.stream.Stream;

/** The staged rows whose key another staged row has. */
record Repeats(Session session, Stage stage, MergeSql merge, Constraint key) {
  boolean exist() {
    if (key.keys().size() == 1 && key.nullsDistinct()) {
      // Sorting bare values takes a third of the time.
      Constraint.KeyPart part = key.keys().getFirst();
      return session.holds(
          sql(
              "(SELECT pg_catalog.count(*) {>} pg_catalog.count(DISTINCT %s) FROM %s AS s WHERE %s)",
              part.cast(part.sql()), stage.rows(), Keys.isIndexed(key)));
    }
    return session.number("SELECT pg_catalog.count(*) FROM (" + losers() + ") AS repeats") > 0;
  }

  /**
   * Says whether a row that loses would leave a trace: its own spelling of the key, such as 1.0 for
   * 1.00, or a unique value that it holds for a while.
   */
  boolean leaveTraces() {
    List<Column> columns =
        Stream.concat(
                merge.columns().stream().filter(column -> key.columns().contains(column.name())),
                merge.changingInOtherKeys().stream())
            .toList();
    return session.holds(
        sql(
            """
            EXISTS (SELECT FROM (SELECT pg_catalog.record_image_ne(%1$s, pg_catalog.lag(%1$s) OVER (%2$s)) AS varies
              FROM %3$s AS s WHERE %4$s) AS s WHERE varies)
            """,
            MergeSql.row(columns, column -> Sql.name(column.name())),
            Keys.partition(key),
            stage.rows(),
            Keys.isIndexed(key)));
  }

  /** Deletes all but the row that wins for each key, and returns how many. */
  long supersede() {
    if (merge.mode() == Mode.UPSERT && merge.numbersRows()) {
      // A new key is numbered where it first appears, so the winner takes that place.
      return session.number(
          sql(
              """
              WITH ranked AS (SELECT ctid AS place, pg_catalog.row_number() OVER w AS n, pg_catalog.min(%2$s) OVER (%3$s) AS first
                  FROM %4$s AS s WHERE %5$s WINDOW w AS (%3$s ORDER BY %2$s DESC)),
                moved AS (UPDATE %1$s AS s SET %2$s = ranked.first FROM ranked
                  WHERE s.ctid {=} ranked.place AND ranked.n {=} 1 AND s.%2$s {>} ranked.first),
                lost AS (DELETE FROM %1$s WHERE ctid {=} ANY (ARRAY(SELECT place FROM ranked WHERE n {>} 1)) RETURNING 1)
              SELECT pg_catalog.count(*) FROM lost
              """,
              stage.name(),
              Staging.ORDINAL,
              Keys.partition(key),
              stage.rows(),
              Keys.isIndexed(key)));
    }
    return session.execute(
        sql("DELETE FROM %s WHERE ctid {=} ANY (ARRAY(%s))", stage.name(), losers()));
  }

  private String losers() {
    return Keys.repeats(stage.rows(), key, "true", merge.mode() == Mode.UPSERT);
  }
}
