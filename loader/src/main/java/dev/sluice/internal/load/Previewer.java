package dev.sluice.internal.load;

import static java.util.stream.Collectors.joining;

import dev.sluice.internal.base.RecordError;
import dev.sluice.internal.control.Cancellation;
import dev.sluice.internal.db.DbError;
import dev.sluice.internal.db.Scripts;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.Sql;
import dev.sluice.internal.encode.BadRecord;
import dev.sluice.internal.encode.Payload;
import dev.sluice.internal.reject.RejectTally;
import dev.sluice.internal.report.Reports;
import dev.sluice.internal.source.BatchEncoder;
import dev.sluice.internal.source.BatchReader;
import dev.sluice.internal.source.RecordBatch;
import dev.sluice.internal.write.ColumnArrays;
import dev.sluice.internal.write.InsertSql;
import dev.sluice.internal.write.ValuePrecheck;
import dev.sluice.report.Batching;
import dev.sluice.report.LoadPlan;
import dev.sluice.report.Preview;
import dev.sluice.report.ResultTable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Shows what an attempt would do. Nothing is inserted, and the caller rolls back. */
final class Previewer {
  private static final int ROWS = 5;
  private static final ResultTable NO_ROWS = new Reports.ResultTable(List.of(), List.of());
  private static final Batching GLANCE = new Reports.Batching(100, 1 << 20, 1, 1);

  private Previewer() {}

  static Preview of(Attempt attempt) {
    List<ResultTable> results = new ArrayList<>();
    try (BatchReader reader =
        attempt
            .job()
            .records
            .reader(GLANCE, Duration.ofSeconds(1), List.of(), attempt.prepared().bound())) {
      reader.forEach(batch -> show(attempt, batch, results));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Cancellation.failure();
    }
    List<String> columns = results.isEmpty() ? List.of() : results.get(0).columns();
    List<List<Optional<String>>> rows =
        results.stream()
            .takeWhile(result -> result.columns().equals(columns))
            .flatMap(result -> result.rows().stream())
            .limit(ROWS)
            .toList();
    return preview(attempt, new Reports.ResultTable(columns, rows));
  }

  static Preview withoutRows(Attempt attempt) {
    return preview(attempt, NO_ROWS);
  }

  static Preview ofNothing(LoadPlan plan) {
    return new Reports.Preview(plan, Optional.empty(), NO_ROWS, Optional.empty(), List.of());
  }

  private static Preview preview(Attempt attempt, ResultTable rows) {
    return new Reports.Preview(
        attempt.prepared().summary(),
        Optional.ofNullable(attempt.target().ddl()),
        rows,
        Optional.empty(),
        List.of());
  }

  /** Returns false, since one batch is enough. */
  private static boolean show(Attempt attempt, RecordBatch batch, List<ResultTable> results) {
    var screen = new ValuePrecheck();
    BatchEncoder encoder = attempt.prepared().encoders().take();
    encoder.encodeLeniently(
        batch, doubts -> screen.judge(doubts, use -> use.accept(attempt.lead())), true);
    List<BadRecord> bad = encoder.badRecords();
    if (!bad.isEmpty()) {
      List<RecordError> faults = List.copyOf(encoder.faults().values());
      bad.set(0, bad.getFirst().with(FirstRows.among(faults, batch.size() - encoder.blank())));
    }
    RejectTally tally = attempt.job().rejects.tally();
    tally.takeAdviceFrom(new BadRowAdvice(attempt));
    tally.requireRoom(bad);
    Payload payload = encoder.payload();
    payload.forEachRun(
        0,
        payload.rows(),
        (shape, from, to) ->
            results.add(select(attempt, new ColumnArrays.Rows(payload, shape, from, to))));
    return false;
  }

  private static ResultTable select(Attempt attempt, ColumnArrays.Rows rows) {
    var sql =
        new InsertSql(attempt.prepared().destination(), rows.shape(), rows.payload().isBinary());
    Map<String, String> values = sql.values();
    String list =
        attempt.table().columns().stream()
            .filter(column -> values.containsKey(column.name()))
            .map(column ->
                "CAST(%s AS %s) AS %s"
                    .formatted(
                        values.get(column.name()),
                        column.type().names().base(),
                        Sql.name(column.name())))
            .collect(joining(", "));
    String query = "SELECT " + list + sql.source() + " LIMIT " + ROWS;
    Session lead = attempt.lead();
    List<ResultTable> shown = new ArrayList<>();
    DbError error =
        lead.attempt(
            DbError::isAboutARow,
            () ->
                shown.add(
                    new ColumnArrays()
                        .run(
                            lead,
                            sql,
                            rows,
                            query,
                            statement -> Scripts.read(statement.executeQuery()))));
    if (error != null) {
      throw FailingSql.find(
              lead,
              attempt.table(),
              attempt.prepared().destination(),
              rows,
              error.verdict().state())
          .map(failing -> UserSql.failure(failing.flag(), error))
          .orElse(error);
    }
    return shown.getFirst();
  }
}
