package dev.sluice.internal.merge;

import dev.sluice.internal.base.Fault;
import dev.sluice.internal.catalog.Column;
import dev.sluice.internal.catalog.Constraint;
import dev.sluice.internal.catalog.Rows;
import dev.sluice.internal.db.DbError;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.Sql;
import dev.sluice.internal.encode.BadRecord;
import dev.sluice.internal.encode.Wire.Staging;
import dev.sluice.internal.write.Verdicts;
import dev.sluice.options.Mode;
import dev.sluice.report.Counts;
import dev.sluice.report.Reject;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/**
 * Applies staged rows in input order and keeps the reasons for those that fail. The loop runs on
 * the server, so a bad row costs no round trip. Its window of rows doubles while they pass, and
 * halves.
 */
final class StagedSifter {
  private static final String SUSPECTS = "pg_temp.sluice_suspects";
  private static final String NUMBERED = "pg_temp.sluice_numbered";
  private static final String REFUSED = "pg_temp.sluice_refused";
  private static final int FETCH_ROWS = 256;
  private static final String LOOP =
      """
      DECLARE
        sluice_from bigint := 1; sluice_to bigint; sluice_window bigint := 1; sluice_errors bigint := 0;
        sluice_a bigint; sluice_b bigint := 0; sluice_c bigint := 0; sluice_sums bigint[] := '{0,0,0}';
        sluice_detail text; sluice_column text; sluice_constraint text;
      BEGIN
        WHILE sluice_from <= %1$s AND sluice_errors <= %2$s LOOP
          sluice_to := least(sluice_from + sluice_window, %1$s + 1);
          %3$s
          BEGIN
            %4$s;
            sluice_sums := ARRAY[sluice_sums[1] + sluice_a, sluice_sums[2] + sluice_b, sluice_sums[3] + sluice_c];
            sluice_window := 2 * (sluice_to - sluice_from);
            sluice_from := sluice_to;
          EXCEPTION WHEN data_exception OR integrity_constraint_violation OR raise_exception OR SQLSTATE '54000' THEN
            IF SQLSTATE = '2200H' THEN RAISE; END IF;
            sluice_window := greatest((sluice_to - sluice_from) / 2, 1);
            IF sluice_to - sluice_from = 1 THEN
              GET STACKED DIAGNOSTICS sluice_detail = PG_EXCEPTION_DETAIL, sluice_column = COLUMN_NAME,
                sluice_constraint = CONSTRAINT_NAME;
              INSERT INTO %5$s SELECT %6$s, SQLSTATE, SQLERRM, sluice_detail, sluice_column, sluice_constraint
                FROM %7$s WHERE sluice_n = sluice_from;
              sluice_errors := sluice_errors + 1;
              sluice_from := sluice_to;
            END IF;
          END;
        END LOOP;
        PERFORM set_config('sluice.sifted', (sluice_sums || (sluice_from - 1 - sluice_errors))::text, true);
      END
      """;

  private final Session session;
  private final Stage stage;
  private final MergeSql merge;
  private final String identity;

  StagedSifter(Session session, Stage stage, MergeSql merge) {
    this.session = session;
    this.stage = stage;
    this.merge = merge;
    identity =
        Staging.ORDINAL
            + ", "
            + Staging.PLACE
            + ", "
            + (stage.staging().keepsOriginals() ? Staging.ORIGINAL : "''::bytea");
    session.execute(
        "CREATE TABLE %s (LIKE %s); CREATE TABLE %s (ordinal bigint, place bigint, original bytea, state text, message text, detail text, col text, con text)"
            .formatted(SUSPECTS, stage.name(), REFUSED));
  }

  /** Takes the rows that meet any of the conditions out of the stage, and returns how many. */
  long setAside(List<String> conditions) {
    return conditions.stream()
        .mapToLong(
            condition ->
                session.execute(
                    "WITH moved AS (DELETE FROM %s AS s WHERE %s RETURNING s.*) INSERT INTO %s TABLE moved"
                        .formatted(stage.name(), condition, SUSPECTS)))
        .sum();
  }

  /** Applies the rows set aside, stopping after one error more than {@code room}. */
  Counts applySuspects(long room) {
    return apply(SUSPECTS, room);
  }

  /** Applies every row of a table, and leaves it empty. */
  Counts apply(String source, long room) {
    boolean selfReferring = merge.table().refersToItself();
    Counts counts = Counts.NONE;
    while (true) {
      Counts pass = pass(source, selfReferring ? Long.MAX_VALUE : room);
      counts = counts.plus(pass);
      // A row refused for lack of a parent may have gained it since.
      boolean again =
          selfReferring
              && pass.loaded() > 0
              && session.execute(
                      "WITH retried AS (DELETE FROM %s WHERE state = '23503' AND ordinal IN (SELECT %s FROM %s) RETURNING ordinal) INSERT INTO %s SELECT %s FROM %s WHERE %s IN (TABLE retried)"
                          .formatted(
                              REFUSED,
                              Staging.ORDINAL,
                              NUMBERED,
                              source,
                              stagedColumns(),
                              NUMBERED,
                              Staging.ORDINAL))
                  > 0;
      session.execute("DROP TABLE " + NUMBERED);
      if (!again) {
        return counts;
      }
    }
  }

  private String stagedColumns() {
    return Sql.names(
        Stream.concat(stage.staging().columns().stream(), stage.staging().bookkeeping().stream())
            .map(Column::name)
            .toList());
  }

  private Counts pass(String source, long room) {
    Constraint key = merge.key();
    String previous =
        key == null
            ? ""
            : ", CASE WHEN %s THEN lag(sluice_n) OVER (PARTITION BY %s ORDER BY sluice_n) END AS sluice_previous"
                .formatted(MergeSql.isIndexed(key), String.join(", ", key.keys()));
    long rows =
        session.execute(
            "CREATE TABLE %s AS SELECT *%s FROM (SELECT *, row_number() OVER (ORDER BY %s) AS sluice_n FROM %s) AS s"
                .formatted(NUMBERED, previous, Staging.ORDINAL, source));
    if (rows == 0) {
      return Counts.NONE;
    }
    session.execute(
        "CREATE UNIQUE INDEX ON %1$s (sluice_n); ANALYZE %1$s (sluice_n); TRUNCATE %2$s"
            .formatted(NUMBERED, source));
    // One statement cannot apply two rows with the same key in order.
    String endBeforeRepeat =
        key == null
            ? ""
            : "sluice_to := coalesce((SELECT min(sluice_n) FROM %s WHERE sluice_n > sluice_from AND sluice_n < sluice_to AND sluice_previous >= sluice_from), sluice_to);"
                .formatted(NUMBERED);
    String statement =
        merge.apply(
                "(SELECT * FROM "
                    + NUMBERED
                    + " WHERE sluice_n >= sluice_from AND sluice_n < sluice_to)",
                true)
            + (merge.mode() == Mode.UPSERT
                ? " INTO sluice_a, sluice_b, sluice_c"
                : "; GET DIAGNOSTICS sluice_a = ROW_COUNT");
    String loop =
        LOOP.formatted(
            Long.toString(rows),
            Long.toString(room),
            endBeforeRepeat,
            statement,
            REFUSED,
            identity,
            NUMBERED);
    List<Long> sums =
        session
            .query(
                "DO "
                    + Sql.literal(loop)
                    + "; SELECT current_setting('sluice.sifted')::bigint[] AS sums",
                row -> Rows.longs(row, "sums"))
            .get(0);
    return merge.counts(sums.get(3), sums.get(0), sums.get(1), sums.get(2));
  }

  long refused() {
    return session.number("SELECT count(*) FROM " + REFUSED);
  }

  /** Passes on the refused records in input order. */
  void forEachRefused(IntFunction<String> fileNames, Consumer<BadRecord> action) {
    session.execute(
        "DECLARE sluice_refused CURSOR FOR SELECT * FROM " + REFUSED + " ORDER BY ordinal");
    List<BadRecord> fetched;
    do {
      fetched =
          session.query(
              "FETCH " + FETCH_ROWS + " FROM sluice_refused", row -> badRecord(row, fileNames));
      fetched.forEach(action);
    } while (fetched.size() == FETCH_ROWS);
    session.execute("CLOSE sluice_refused");
  }

  private BadRecord badRecord(ResultSet row, IntFunction<String> fileNames) throws SQLException {
    long place = row.getLong("place");
    int document = (int) (place >>> Staging.LINE_BITS);
    var verdict =
        new DbError.Verdict(
            row.getString("state"),
            row.getString("message"),
            row.getString("detail"),
            "",
            row.getString("col"),
            row.getString("con"));
    Fault fault = Verdicts.ofRow(verdict, merge.table());
    Reject reject = fault.at(fileNames.apply(document), place & ((1L << Staging.LINE_BITS) - 1));
    return new BadRecord(
        document,
        row.getLong("ordinal"),
        row.getBytes("original"),
        reject,
        merge.key() == null ? fault.wayOut() : "");
  }

  void drop() {
    session.execute("DROP TABLE " + SUSPECTS + ", " + REFUSED);
  }
}
