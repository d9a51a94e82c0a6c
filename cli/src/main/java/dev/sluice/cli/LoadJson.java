package dev.sluice.cli;

import dev.sluice.report.Batching;
import dev.sluice.report.Counts;
import dev.sluice.report.LoadPlan;
import dev.sluice.report.LoadReport;
import dev.sluice.report.Preview;
import dev.sluice.report.Reject;
import dev.sluice.report.ResultTable;
import dev.sluice.report.Timing;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The object that {@code load --json} prints. */
final class LoadJson {
  private LoadJson() {}

  static String of(
      @Nullable LoadReport report,
      @Nullable CommandFailure error,
      @Nullable Reject culprit,
      List<String> notices,
      List<ResultTable> results) {
    Counts counts = report == null ? Counts.NONE : report.counts();
    Map<String, @Nullable Object> json =
        counted(error != null ? "failed" : counts.rejected() > 0 ? "rejected" : "loaded", counts);
    if (report != null) {
      Timing timing = report.timing();
      json.putAll(
          Json.object(
              "tables",
              report.tables().stream().map(LoadJson::member).toList(),
              "seconds",
              timing.elapsed(),
              "rows_per_second",
              Math.round(counts.loaded() / Units.seconds(timing.elapsed())),
              "bytes",
              report.traffic().bytes(),
              "binary_batches",
              report.traffic().binaryBatches(),
              "text_batches",
              report.traffic().textBatches(),
              "plan",
              report.plan().map(LoadJson::plan),
              "limited_by",
              timing.limit(),
              "advice",
              Summary.advice(report),
              "time",
              Json.object(
                  "reader_blocked",
                  timing.readerBlocked(),
                  "workers_idle",
                  timing.workersIdle(),
                  "converting",
                  timing.converting(),
                  "sending",
                  timing.sending(),
                  "throttled",
                  timing.throttled()),
              "rejects",
              Json.object(
                  "files",
                  report.rejects().files(),
                  "causes",
                  report.rejects().causes(),
                  "examples",
                  report.rejects().examples().stream().map(LoadJson::reject).toList())));
    }
    json.putAll(
        Json.object("notices", notices, "results", results.stream().map(LoadJson::table).toList()));
    json.putAll(CommandFailure.json(error));
    json.put("bad_row", culprit == null ? null : reject(culprit));
    return Json.text(json);
  }

  static String of(Preview preview, List<String> notices) {
    Map<String, @Nullable Object> json = previewed(preview);
    json.putAll(
        Json.object(
            "tables",
            preview.tables().stream().map(LoadJson::previewed).toList(),
            "notices",
            notices));
    return Json.text(json);
  }

  private static Map<String, @Nullable Object> previewed(Preview preview) {
    Map<String, @Nullable Object> json = counted("dry-run", preview.counts().orElse(Counts.NONE));
    json.putAll(
        Json.object(
            "plan",
            plan(preview.plan()),
            "ddl",
            preview.ddl(),
            "first_rows",
            table(preview.firstRows())));
    return json;
  }

  private static Object member(LoadReport report) {
    Map<String, @Nullable Object> json = Json.object("table", report.plan().map(LoadPlan::table));
    json.putAll(counted(report.rejected() > 0 ? "rejected" : "loaded", report.counts()));
    json.put("seconds", report.timing().elapsed());
    return json;
  }

  private static Map<String, @Nullable Object> counted(String status, Counts counts) {
    return Json.object(
        "status",
        status,
        "read",
        counts.read(),
        "loaded",
        counts.loaded(),
        "rejected",
        counts.rejected(),
        "filtered",
        counts.filtered(),
        "blank",
        counts.blank(),
        "skipped",
        counts.skipped(),
        "inserted",
        counts.inserted(),
        "updated",
        counts.updated(),
        "unchanged",
        counts.unchanged(),
        "deleted",
        counts.deleted(),
        "seconds",
        Duration.ZERO);
  }

  private static Object plan(LoadPlan plan) {
    Map<String, @Nullable Object> json =
        Json.object(
            "table",
            plan.table(),
            "reason",
            plan.reason(),
            "method",
            plan.method(),
            "connections",
            plan.connections(),
            "defers_indexes",
            plan.defersIndexes());
    json.putAll(batching(plan.batching()));
    return json;
  }

  static Map<String, @Nullable Object> batching(Batching batching) {
    return Json.object(
        "workers",
        batching.workers(),
        "batch_size",
        batching.batchSize(),
        "batch_bytes",
        batching.batchBytes(),
        "queue_limit",
        batching.queueLimit());
  }

  private static Object reject(Reject reject) {
    return Json.object(
        "file",
        reject.file(),
        "line",
        reject.line(),
        "place",
        reject.place(),
        "column",
        reject.column().isEmpty() ? null : reject.column(),
        "sqlstate",
        reject.sqlState(),
        "message",
        reject.message());
  }

  private static Object table(ResultTable table) {
    return Json.object("columns", table.columns(), "rows", table.rows());
  }
}
