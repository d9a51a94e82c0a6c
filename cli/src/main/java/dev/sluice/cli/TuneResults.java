package dev.sluice.cli;

import static java.time.temporal.ChronoUnit.SECONDS;
import static java.util.stream.Collectors.joining;

import dev.sluice.report.Trial;
import dev.sluice.report.Tuning;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What {@code tune} found, in words for a terminal or a page, and as JSON. */
record TuneResults(Tuning tuning, List<String> files, Instant time) {
  String input() {
    return files.stream().map(Main::withoutSecrets).collect(joining(", "));
  }

  String verdict() {
    return tuning.best().settings().isEmpty()
        ? "No setting beat the defaults by more than the noise: keep the defaults."
        : "The best setting is " + change(tuning.best()) + " against the defaults. Use:";
  }

  String change(Trial trial) {
    return String.format(Locale.ROOT, "%+d%%", Math.round(100 * (tuning.gain(trial) - 1)));
  }

  static String blocked(Trial trial) {
    return Units.number((double) trial.readerBlocked().toMillis()) + " ms";
  }

  static String blockedShare(Trial trial) {
    return Math.round(100 * trial.blockedShare()) + "%";
  }

  static String memory(Trial trial) {
    return Units.size((double) trial.heldBytes());
  }

  String asText() {
    List<List<String>> rows =
        tuning.trials().stream()
            .map(trial ->
                List.of(
                    trial.label(),
                    Units.number(trial.rowsPerSecond()),
                    change(trial),
                    Units.brief(Collections.min(trial.rates()))
                        + " to "
                        + Units.brief(Collections.max(trial.rates())),
                    Integer.toString(trial.rates().size()),
                    memory(trial),
                    blocked(trial) + ", " + blockedShare(trial)))
            .toList();
    String flags = tuning.best().flags();
    return Grid.of(
            List.of("setting", "rows/s", "change", "range", "runs", "memory", "reader blocked"),
            rows)
        + "\n\nEach run loaded "
        + Units.rows(tuning.sampleRows())
        + ". Plan: "
        + tuning.plan().reason()
        + ".\n"
        + tuning.notes().stream().map(note -> note + "\n").collect(joining())
        + verdict()
        + (flags.isEmpty() ? "" : "\n  " + flags);
  }

  String asJson() {
    return Json.text(
        Json.object(
            "status", "tuned",
            "flags", tuning.best().flags(),
            "input", input(),
            "table", tuning.table(),
            "server", tuning.server(),
            "time", time.truncatedTo(SECONDS).toString(),
            "sample_rows", tuning.sampleRows(),
            "gain", tuning.gain(tuning.best()),
            "notes", tuning.notes(),
            "trials", tuning.trials().stream().map(TuneResults::asJson).toList()));
  }

  private static Object asJson(Trial trial) {
    Map<String, @Nullable Object> json =
        Json.object(
            "label", trial.label(),
            "flags", trial.flags(),
            "recheck", trial.isRecheck(),
            "method", trial.method(),
            "rows_per_second", Math.round(trial.rowsPerSecond()),
            "runs", trial.rates().stream().map(Math::round).toList(),
            "batches", trial.batches(),
            "memory_bytes", trial.heldBytes(),
            "seconds", Units.seconds(trial.elapsed()),
            "reader_blocked_seconds", Units.seconds(trial.readerBlocked()));
    json.putAll(LoadJson.batching(trial.batching()));
    return json;
  }
}
