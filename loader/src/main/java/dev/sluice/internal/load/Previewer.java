package dev.sluice.internal.load;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.sluice.internal.db.Scripts;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.Sql;
import dev.sluice.internal.encode.Converter;
import dev.sluice.internal.encode.Payload;
import dev.sluice.internal.format.Block;
import dev.sluice.internal.format.BlockReader;
import dev.sluice.internal.write.ColumnArrays;
import dev.sluice.internal.write.InsertSql;
import dev.sluice.internal.write.Screen;
import dev.sluice.report.Preview;
import dev.sluice.report.ResultTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** Shows what an attempt would do. Nothing is inserted, and the caller rolls back. */
final class Previewer {
  private static final int ROWS = 5;
  private static final int RECORDS_LOOKED_AT = 100;

  private Previewer() {}

  static Preview of(Attempt attempt) {
    Job job = attempt.job();
    var limits = new BlockReader.Limits(RECORDS_LOOKED_AT, 1 << 20, TimeUnit.SECONDS.toNanos(1));
    List<ResultTable> results = new ArrayList<>();
    try (var reader = new BlockReader(limits, job.documents().get(0).settings().limit)) {
      reader.open(job.documents().get(0), List.of());
      Block block = reader.next();
      if (block != null) {
        Session lead = attempt.lead();
        var screen = new Screen();
        var converter =
            new Converter(
                attempt.layouts()::of, attempt.route().destination().wire(), limits.bytes());
        converter.convertLeniently(
            block, doubts -> screen.judge(doubts, use -> use.accept(lead)), true);
        job.standing().tally.requireRoom(converter.badRecords(block));
        Payload payload = converter.payload();
        payload.forEachRun(
            0,
            payload.rows(),
            (shape, from, to) ->
                results.add(select(attempt, new ColumnArrays.Rows(payload, shape, from, to))));
      }
    }
    List<String> columns = results.isEmpty() ? List.of() : results.get(0).columns();
    List<List<Optional<String>>> rows =
        results.stream()
            .takeWhile(result -> result.columns().equals(columns))
            .flatMap(result -> result.rows().stream())
            .limit(ROWS)
            .toList();
    return new Preview(
        requireNonNull(job.standing().plan),
        Optional.ofNullable(attempt.target().ddl()),
        new ResultTable(columns, rows));
  }

  private static ResultTable select(Attempt attempt, ColumnArrays.Rows rows) {
    var sql = new InsertSql(attempt.route().destination(), rows.shape(), rows.payload().isBinary());
    Map<String, String> values = sql.values();
    String list =
        attempt.table().columns().stream()
            .filter(column -> values.containsKey(column.name()))
            .map(
                column ->
                    "CAST(%s AS %s) AS %s"
                        .formatted(
                            values.get(column.name()),
                            column.type().names().base(),
                            Sql.name(column.name())))
            .collect(joining(", "));
    return new ColumnArrays()
        .run(
            attempt.lead(),
            sql,
            rows,
            "SELECT " + list + sql.source() + " LIMIT " + ROWS,
            statement -> Scripts.read(statement.executeQuery()));
  }
}
