package dev.sluice.internal.report;

import dev.sluice.report.Counts;
import dev.sluice.report.LoadPlan;
import dev.sluice.report.LoadReport;
import dev.sluice.report.Preview;
import dev.sluice.report.Timing;
import dev.sluice.report.Traffic;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/** Adds up the reports of several runs of the engine. */
public final class Totals {
  private static final int EXAMPLES = 3;

  private Totals() {}

  /** Returns the report of loads into one table, one after another. */
  public static LoadReport ofSteps(List<LoadReport> steps) {
    return sum(steps, steps.getFirst().plan(), time(steps, Timing::elapsed), List.of());
  }

  public static LoadReport ofTables(String schema, List<LoadReport> tables, Duration elapsed) {
    return sum(
        tables,
        Optional.of(
            planOf(schema, tables.stream().flatMap(table -> table.plan().stream()).toList())),
        elapsed,
        List.copyOf(tables));
  }

  public static Preview ofPreviews(String schema, List<Preview> tables) {
    return new Reports.Preview(
        planOf(schema, tables.stream().map(Preview::plan).toList()),
        Optional.empty(),
        new Reports.ResultTable(List.of(), List.of()),
        tables.stream().flatMap(table -> table.counts().stream()).reduce(Counts::plus),
        tables);
  }

  public static LoadReport withDeleted(LoadReport report, long rows) {
    return new Reports.LoadReport(
        report.counts().plus(Reports.Counts.ofDeleted(rows)),
        report.rejects(),
        report.plan(),
        report.timing(),
        report.traffic(),
        report.tables());
  }

  private static LoadPlan planOf(String schema, List<LoadPlan> plans) {
    LoadPlan first = plans.getFirst();
    return new Reports.LoadPlan(
        schema,
        first.method(),
        1,
        false,
        first.merges(),
        first.batching(),
        "one transaction, parents before their children");
  }

  private static LoadReport sum(
      List<LoadReport> parts, Optional<LoadPlan> plan, Duration elapsed, List<LoadReport> tables) {
    Map<String, Long> causes = new LinkedHashMap<>();
    parts.forEach(part ->
        part.rejects().causes().forEach((cause, count) -> causes.merge(cause, count, Long::sum)));
    return new Reports.LoadReport(
        parts.stream().map(LoadReport::counts).reduce(Counts.NONE, Counts::plus),
        new Reports.Rejects(
            parts.stream().flatMap(part -> part.rejects().files().stream()).distinct().toList(),
            Collections.unmodifiableMap(causes),
            parts.stream()
                .flatMap(part -> part.rejects().examples().stream())
                .limit(EXAMPLES)
                .toList()),
        plan,
        new Reports.Timing(
            elapsed,
            time(parts, Timing::readerBlocked),
            time(parts, Timing::workersIdle),
            time(parts, Timing::converting),
            time(parts, Timing::sending),
            time(parts, Timing::throttled)),
        new Reports.Traffic(
            amount(parts, Traffic::bytes),
            amount(parts, Traffic::binaryBatches),
            amount(parts, Traffic::textBatches)),
        tables);
  }

  private static Duration time(List<LoadReport> parts, Function<Timing, Duration> which) {
    return parts.stream().map(LoadReport::timing).map(which).reduce(Duration.ZERO, Duration::plus);
  }

  private static long amount(List<LoadReport> parts, ToLongFunction<Traffic> which) {
    return parts.stream().map(LoadReport::traffic).mapToLong(which).sum();
  }
}
