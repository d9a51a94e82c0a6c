package dev.sluice.internal.merge;

import static dev.sluice.internal.db.Builtins.sql;
import static java.util.stream.Collectors.joining;

import dev.sluice.internal.catalog.Rows;
import dev.sluice.internal.db.DbError;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.Sql;
import dev.sluice.options.Mode;
import dev.sluice.report.Counts;
import java.util.ArrayList;
import java.util.List;

/**
 * The loop that applies numbered rows in order, around those that fail. It runs on the server, so a
 * bad row costs no round trip. Its window of rows doubles while they pass, and halves.
 */
final class RowByRowLoop {
  /** The rows for the statement to apply. The label keeps columns and variables apart. */
  static final String CURRENT_ROWS = sql("sluice_n {>=} sluice.low AND sluice_n {<} sluice.high");

  private static final String LOOP =
      """
      #variable_conflict use_column
      <<sluice>> DECLARE
        start bigint := 1; stop bigint; size bigint := 1; low bigint; high bigint;
        refused bigint := 0; errors bigint := 0;
        inserted bigint; updated bigint := 0; missed bigint := 0; sums bigint[] := '{0,0,0}'; tried bigint[];
        why pg_catalog.text; advice pg_catalog.text; col pg_catalog.text; con pg_catalog.text; orphan boolean;
      BEGIN
        WHILE start {<=} %1$s AND errors {<=} %2$s LOOP
          stop := least(start {+} size, %1$s {+} 1);
          BEGIN
            tried := sums;
            high := start;
            WHILE high {<} stop LOOP
              low := high;
              high := %3$s;
              %4$s;
              tried := ARRAY[tried[1] {+} inserted, tried[2] {+} updated, tried[3] {+} missed];
            END LOOP;
            sums := tried;
            size := (stop {-} start) {*} 2;
            start := stop;
          EXCEPTION WHEN OTHERS OR assert_failure THEN
            IF SQLSTATE {~} %5$s IS FALSE THEN RAISE; END IF;
            size := greatest((stop {-} start) {/} 2, 1);
            IF (stop {-} start) {=} 1 THEN
              GET STACKED DIAGNOSTICS why = PG_EXCEPTION_DETAIL, advice = PG_EXCEPTION_HINT,
                col = COLUMN_NAME, con = CONSTRAINT_NAME;
              orphan := SQLSTATE {=} '23503' AND %6$s;
              INSERT INTO %7$s SELECT r.*, SQLSTATE, SQLERRM, why, advice, col, con, orphan
                FROM (%8$s WHERE sluice_n {=} sluice.start) AS r;
              refused := refused {+} 1;
              errors := errors {+} (NOT orphan)::int;
              start := stop;
            END IF;
          END;
        END LOOP;
        PERFORM pg_catalog.set_config('sluice.sifted', (sums {||} (start {-} 1 {-} refused))::pg_catalog.text, true);
      END
      """;

  private final Session session;
  private final MergeSql merge;
  private final List<String> rowStates = new ArrayList<>(List.of(DbError.ROW_STATES));

  RowByRowLoop(Session session, MergeSql merge) {
    this.session = session;
    this.merge = merge;
  }

  /**
   * Applies the rows, stopping after one error more than {@code room}. A row that lacks its parent
   * in the table itself is no error yet.
   *
   * @param identity the columns that say which record a row is
   */
  Counts run(MergeStatement statement, String identity, long rows, long room) {
    Counts[] counts = {Counts.NONE};
    DbError error;
    // PL/pgSQL sees only an error's SQLSTATE. Where it takes more to tell that a row is at fault,
    // the loop stops, and starts again knowing that SQLSTATE too.
    do {
      String block = block(statement, identity, rows, room);
      error =
          session.attempt(
              e -> e.isAboutARow() && !e.verdict().state().matches(String.join("|", rowStates)),
              () -> counts[0] = execute(block));
    } while (error != null && rowStates.add(error.verdict().state()));
    return counts[0];
  }

  private Counts execute(String block) {
    List<Long> sums =
        session
            .query(
                "DO "
                    + Sql.literal(block)
                    + "; SELECT pg_catalog.current_setting('sluice.sifted')::bigint[] AS sums",
                row -> Rows.longs(row, "sums"))
            .get(0);
    return merge.counts(sums.get(3), sums.get(0), sums.get(1), sums.get(2));
  }

  private String block(MergeStatement statement, String identity, long rows, long room) {
    return sql(
        LOOP,
        rows,
        room,
        merge.key() == null ? "stop" : nextRepeat(),
        statement.before().stream().map(query -> "PERFORM " + query + "; ").collect(joining())
            + statement.sql()
            + (merge.mode() == Mode.UPSERT
                ? " INTO inserted, updated, missed"
                : "; GET DIAGNOSTICS inserted = ROW_COUNT"),
        Sql.literal(String.join("|", rowStates)),
        isSelfReference(),
        RowByRowMerge.REFUSED,
        "SELECT " + identity + " FROM " + RowByRowMerge.NUMBERED);
  }

  /** One statement cannot apply two rows with the same key in order. */
  private static String nextRepeat() {
    return sql(
        """
        coalesce((SELECT sluice_n FROM %s WHERE sluice_n {>} sluice.low AND sluice_n {<} sluice.stop
          AND sluice_previous {>=} sluice.low ORDER BY sluice_n LIMIT 1), stop)
        """,
        RowByRowMerge.NUMBERED);
  }

  /** A partition's copy of a key can have another name, so the keys to other tables are named. */
  private String isSelfReference() {
    return !merge.table().refersToItself()
        ? "false"
        : merge.table().foreignKeys().stream()
            .filter(key -> key.parent() != null && !key.parent().self())
            .map(key -> sql(" AND con {<>} %s", Sql.literal(key.name())))
            .collect(joining("", "true", ""));
  }
}
