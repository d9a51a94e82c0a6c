package dev.sluice.cli;

import static java.util.stream.Collectors.joining;

import dev.sluice.report.Batching;
import dev.sluice.report.Counts;
import dev.sluice.report.LoadPlan;
import dev.sluice.report.LoadReport;
import dev.sluice.report.Rejects;
import dev.sluice.report.Timing;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.Stream;

/** Tells a person how a load went. */
final class Summary {
  /** A shorter load is mostly start-up, and no flag would help it. */
  private static final Duration WORTH_ADVICE = Duration.ofMillis(500);

  private static final long WORTH_ADVICE_BYTES = 8 << 20;
  private static final int CAUSES_SHOWN = 5;

  private final LoadReport report;
  private final Terminal terminal;

  Summary(LoadReport report, Terminal terminal) {
    this.report = report;
    this.terminal = terminal;
  }

  void printOutcome(boolean verbose) {
    Counts counts = report.counts();
    LoadPlan plan = report.plan().orElseThrow();
    Timing timing = report.timing();
    double seconds = Units.seconds(timing.elapsed());
    boolean lengthy = timing.elapsed().compareTo(WORTH_ADVICE) > 0 && counts.loaded() > 0;
    String speed =
        lengthy
            ? " ("
                + Units.brief(counts.loaded() / seconds)
                + " rows/s, "
                + Units.size(report.traffic().bytes() / seconds)
                + "/s)"
            : "";
    terminal.success(
        "Loaded "
            + Units.rows(counts.loaded())
            + " into "
            + (report.tables().isEmpty() ? "" : Units.tables(report.tables().size()) + " of ")
            + plan.table()
            + " in "
            + Units.time(timing.elapsed())
            + speed
            + ".");
    report.tables().forEach(table -> terminal.note("  " + lineOf(table)));
    if (plan.merges()) {
      terminal.note(changes(counts, counts.deleted() > 0) + ".");
    }
    if (counts.read() != counts.loaded()) {
      Stream<String> others =
          Stream.of(
              part(counts.rejected(), "rejected"),
              part(counts.filtered(), "filtered"),
              part(counts.blank(), "blank"),
              part(counts.skipped(), "skipped"));
      terminal.note(
          part(counts.read(), "read")
              + " = "
              + part(counts.loaded(), "loaded")
              + " + "
              + others.filter(text -> !text.startsWith("0 ")).collect(joining(" + "))
              + ".");
    }
    terminal.note("Plan: " + plan.reason() + ".");
    if ((lengthy && hasLimit(report)) || verbose) {
      terminal.note(advice(report));
    }
    if (verbose) {
      printDetails(plan.batching(), timing);
    }
  }

  private static String lineOf(LoadReport table) {
    LoadPlan plan = table.plan().orElseThrow();
    Counts counts = table.counts();
    return plan.table()
        + ": "
        + (plan.merges() ? changes(counts, counts.deleted() > 0) : Units.rows(counts.loaded()))
        + (counts.rejected() > 0 ? ", " + part(counts.rejected(), "rejected") : "");
  }

  static String changes(Counts counts, boolean withDeleted) {
    return part(counts.inserted(), "inserted")
        + ", "
        + part(counts.updated(), "updated")
        + ", "
        + part(counts.unchanged(), "unchanged")
        + (withDeleted ? ", " + part(counts.deleted(), "deleted") : "");
  }

  private static String part(long count, String what) {
    return Units.number((double) count) + " " + what;
  }

  /** A small load that takes long has waited for a lock, a script or its input. */
  private static boolean hasLimit(LoadReport report) {
    return report.traffic().bytes() >= WORTH_ADVICE_BYTES
        || report.timing().limit() == Timing.Limit.MAX_RATE;
  }

  static String advice(LoadReport report) {
    if (!hasLimit(report)) {
      return "The load was too small for any flag to speed it up.";
    }
    Optional<LoadPlan> plan = report.plan();
    boolean single = plan.map(LoadPlan::connections).orElse(1) == 1;
    boolean mostlyText = report.traffic().textBatches() > report.traffic().binaryBatches();
    boolean hasIdleCores =
        plan.map(one -> one.batching().workers()).orElse(0)
            < Runtime.getRuntime().availableProcessors();
    return switch (report.timing().limit()) {
      case MAX_RATE -> "Limited by --max-rate.";
      case READING ->
          "Limited by reading the input: an uncompressed or zstd text file on a faster disk would help, and no flag will.";
      case CONVERTING ->
          "Limited by converting"
              + (single || !hasIdleCores ? "." : ": more --workers would help.");
      case SERVER ->
          "Limited by the server"
              + (mostlyText ? ", which parsed most batches as text" : "")
              + (single
                  ? ": the plan allows only one connection."
                  : ": more --workers would help, if it has idle cores.");
    };
  }

  static String flow(Batching batching) {
    return "Flow: --workers %s --batch-size %s --batch-bytes %s --queue-limit %s"
        .formatted(
            batching.workers(), batching.batchSize(), batching.batchBytes(), batching.queueLimit());
  }

  private void printDetails(Batching batching, Timing timing) {
    terminal.note(
        "%s; %s binary and %s text batches."
            .formatted(
                flow(batching),
                Units.number((double) report.traffic().binaryBatches()),
                Units.number((double) report.traffic().textBatches())));
    terminal.note(
        "Time: the reader was blocked %s; workers converted %s, waited for the server %s and were idle %s."
            .formatted(
                Units.time(timing.readerBlocked()),
                Units.time(timing.converting()),
                Units.time(timing.sending()),
                Units.time(timing.workersIdle())));
  }

  void printRejects() {
    Rejects rejects = report.rejects();
    if (report.rejected() == 0) {
      return;
    }
    String files =
        rejects.files().stream()
            .map(file -> file + " (reasons in " + file + ".reasons.jsonl)")
            .collect(joining(", "));
    terminal.warning(
        "Set aside "
            + Units.rows(report.rejected())
            + (files.isEmpty() ? "." : " in " + files + "."));
    rejects.causes().entrySet().stream()
        .limit(CAUSES_SHOWN)
        .forEach(cause -> terminal.note("  " + part(cause.getValue(), cause.getKey())));
    if (rejects.causes().size() > CAUSES_SHOWN) {
      terminal.note("  and " + (rejects.causes().size() - CAUSES_SHOWN) + " more causes");
    }
    if (!rejects.examples().isEmpty()) {
      terminal.note("For example:");
      rejects.examples().forEach(example -> terminal.note("  " + example));
    }
  }
}
