package dev.sluice.internal.merge;

import static dev.sluice.internal.db.Builtins.sql;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.sluice.internal.base.RecordError;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.catalog.Constraint;
import dev.sluice.internal.db.DbError;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.encode.BadRecord;
import dev.sluice.internal.encode.WireFormat.Staging;
import dev.sluice.internal.write.ServerErrors;
import dev.sluice.report.Counts;
import dev.sluice.report.Reject;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;

/** Keeps the staged rows that are tried one by one, and the reasons for those that fail. */
final class RowByRowMerge {
  static final String SUSPECTS = "pg_temp.sluice_suspects";
  static final String NUMBERED = "pg_temp.sluice_numbered";
  static final String REFUSED = "pg_temp.sluice_refused";

  /** The refused rows that may yet gain their parent in the table itself. */
  private static final String ORPHANS = "pg_temp.sluice_orphans";

  private static final int FETCH_ROWS = 256;

  private final Session session;
  private final Stage stage;
  private final MergeSql merge;
  private final Function<String, MergeStatement> statementFor;
  private final RowByRowLoop loop;

  RowByRowMerge(
      Session session, Stage stage, MergeSql merge, Function<String, MergeStatement> statementFor) {
    this.session = session;
    this.stage = stage;
    this.merge = merge;
    this.statementFor = statementFor;
    loop = new RowByRowLoop(session, merge);
    if (merge.table().refersToItself()) {
      session.executeWithNext("CREATE TABLE %s (LIKE %s)".formatted(ORPHANS, stage.name()));
    }
    session.execute(
        """
        CREATE TABLE %s (LIKE %s);
        CREATE TABLE %s (ordinal bigint, place bigint, original pg_catalog.bytea, state varchar,
          message varchar, detail varchar, hint varchar, col varchar, con varchar, orphan boolean)
        """
            .formatted(SUSPECTS, stage.name(), REFUSED));
  }

  /** Takes the rows whose ctid the queries give out of the stage, and returns how many. */
  long setAside(List<String> queries) {
    return queries.stream()
        .mapToLong(query ->
            session.execute(
                sql(
                    "WITH moved AS (DELETE FROM %s WHERE ctid {=} ANY (ARRAY(%s)) RETURNING *) INSERT INTO %s TABLE moved",
                    stage.name(), query, SUSPECTS)))
        .sum();
  }

  /** Takes out the rows that lack their parent by this key, and their descendants. */
  long setOrphansAside(Constraint reference, Suspects suspects) {
    // The dead rows of an earlier attempt mislead the planner into nested loops, so both ends need
    // one.
    for (List<String> columns :
        List.of(reference.columns(), requireNonNull(reference.parent()).columns())) {
      session.execute(
          "CREATE INDEX ON %s (%s)"
              .formatted(
                  stage.name(),
                  columns.stream().map(stage.layout()::stored).collect(joining(", "))));
    }
    // Where most rows have one parent, the planner would scan the stage for each row's children.
    String before = session.text("SHOW enable_seqscan");
    session.setOnce(Map.of("enable_seqscan", "off"));
    long orphans = setAside(List.of(suspects.orphanLine(reference)));
    session.setOnce(Map.of("enable_seqscan", before));
    return orphans;
  }

  /** Applies the rows set aside, stopping after one error more than {@code room}. */
  Counts applySuspects(long room) {
    return apply(SUSPECTS, room);
  }

  /** Applies every row of a table of the stage's layout, and leaves it empty. */
  Counts apply(String source, long room) {
    long rows = number(source);
    String current =
        "(SELECT * FROM %s AS s WHERE %s)"
            .formatted(stage.layout().unpacked(NUMBERED), RowByRowLoop.CURRENT_ROWS);
    String identity =
        String.join(
            ", ",
            Staging.ORDINAL,
            Staging.PLACE,
            stage.staging().keepsOriginals() ? Staging.ORIGINAL : "''::pg_catalog.bytea");
    Counts counts = loop.run(statementFor.apply(current), identity, rows, room);
    if (merge.table().refersToItself()) {
      keepOrphans();
    }
    session.execute("DROP TABLE " + NUMBERED);
    return counts;
  }

  /** Gives each row its number in input order, and that of the row before it with the same key. */
  private long number(String source) {
    Constraint key = merge.key();
    String previous =
        key == null
            ? "NULL::bigint"
            : "CASE WHEN %s THEN pg_catalog.lag(sluice_n) OVER (%s ORDER BY sluice_n) END"
                .formatted(Keys.isIndexed(key), Keys.partition(key));
    long rows =
        session.execute(
            """
            CREATE TABLE %s AS SELECT %s, sluice_n, %s AS sluice_previous
              FROM (SELECT *, pg_catalog.row_number() OVER (ORDER BY %s) AS sluice_n FROM %s AS s) AS s
              ORDER BY sluice_n
            """
                .formatted(
                    NUMBERED,
                    stage.storedColumns(),
                    previous,
                    Staging.ORDINAL,
                    stage.layout().unpacked(source)));
    session.execute(
        "CREATE UNIQUE INDEX ON %1$s (sluice_n); ANALYZE %1$s (sluice_n); TRUNCATE %2$s"
            .formatted(NUMBERED, source));
    return rows;
  }

  /** A row that a later one with its key has followed stays refused, or it would overwrite that. */
  private void keepOrphans() {
    session.execute(
        sql(
            """
            ANALYZE %1$s (ordinal, orphan);
            INSERT INTO %2$s SELECT %3$s FROM %4$s AS s
            WHERE EXISTS (SELECT FROM %1$s AS r WHERE r.orphan AND r.ordinal {=} s.%5$s)
              AND NOT EXISTS (SELECT FROM %4$s AS later WHERE later.sluice_previous {=} s.sluice_n)
            """,
            REFUSED, ORPHANS, stage.storedColumns(), NUMBERED, Staging.ORDINAL));
  }

  /** Makes the rows that may yet gain their parent the stage's only ones, and returns how many. */
  long restageOrphans() {
    return session.execute(
        sql(
            """
            TRUNCATE %1$s; ANALYZE %2$s (%4$s);
            DELETE FROM %3$s AS r USING %2$s AS s WHERE r.ordinal {=} s.%4$s;
            WITH moved AS (DELETE FROM %2$s RETURNING *) INSERT INTO %1$s TABLE moved
            """,
            stage.name(), ORPHANS, REFUSED, Staging.ORDINAL));
  }

  /** Takes back the verdicts that were not final, when other rows have ended the merge. */
  void forgetOrphans() {
    session.execute("DELETE FROM " + REFUSED + " WHERE orphan");
  }

  /** Returns how many rows were refused for a reason that no other row can mend. */
  long refusedForGood() {
    return session.number("SELECT pg_catalog.count(*) FROM " + REFUSED + " WHERE NOT orphan");
  }

  /** Throws the error of the first refused row, if there is one. */
  void requireNoneRefused() {
    List<DbError.Verdict> first =
        session.query("TABLE " + REFUSED + " ORDER BY ordinal LIMIT 1", RowByRowMerge::verdict);
    if (!first.isEmpty()) {
      DbError.Verdict verdict = first.get(0);
      throw new DbError(
          new SQLException(
              Words.sentence(verdict.message()) + verdict.explanation(), verdict.state()));
    }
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
    RecordError fault = ServerErrors.ofRow(verdict(row), merge.table());
    Reject reject = fault.at(fileNames.apply(document), place & ((1L << Staging.LINE_BITS) - 1));
    return new BadRecord(
        document,
        row.getLong("ordinal"),
        row.getBytes("original"),
        reject,
        merge.key() != null && reject.sqlState().equals(DbError.UNIQUE_VIOLATION)
            ? ""
            : fault.wayOut());
  }

  private static DbError.Verdict verdict(ResultSet row) throws SQLException {
    return new DbError.Verdict(
        row.getString("state"),
        row.getString("message"),
        row.getString("detail"),
        row.getString("hint"),
        row.getString("col"),
        row.getString("con"));
  }

  void drop() {
    session.execute(
        "DROP TABLE %s, %s%s"
            .formatted(SUSPECTS, REFUSED, merge.table().refersToItself() ? ", " + ORPHANS : ""));
  }
}
