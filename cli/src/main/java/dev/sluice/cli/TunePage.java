package dev.sluice.cli;

import static java.util.stream.Collectors.joining;

import dev.sluice.report.Trial;
import dev.sluice.report.Tuning;
import java.util.Collections;
import java.util.Locale;

/** The page that {@code tune --report} writes: no script, and nothing fetched. */
final class TunePage {
  private static final String PAGE =
      """
      <!doctype html>
      <html lang="en">
      <meta charset="utf-8">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <title>Sluice: tuning %1$s</title>
      <style>
        :root { color-scheme: light dark; }
        body { font: 15px/1.5 system-ui, sans-serif; max-width: 56rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere; }
        h2 { margin: 1.5rem 0 0; font-size: 1.1rem; }
        h2 + p { margin: 0 0 .5rem; opacity: .7; }
        pre { padding: .75rem 1rem; background: #8882; border-radius: 6px; white-space: pre-wrap; }
        table { width: 100%%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
        th, td { padding: 2px 10px 2px 0; white-space: nowrap; font-weight: normal; text-align: right; }
        th { text-align: left; }
        td:last-child { width: 100%%; padding-right: 4px; }
        svg { display: block; width: 100%%; height: 18px; overflow: visible; }
        rect { fill: #9db4c8; }
        circle { fill: currentColor; opacity: .6; }
        .best th, .best td { font-weight: bold; }
        .best rect { fill: #2f9e6e; }
      </style>
      <h1>Tuning %1$s</h1>
      <p>%2$s Use:</p>
      <pre>%3$s</pre>
      <h2>Rows a second</h2>
      <p>Each bar is the median, and each dot one run of %4$s.</p>
      <table>
      %5$s</table>
      <h2>Memory</h2>
      <p>The most input held at once: batch bytes × (queue limit + workers + 1).</p>
      <table>
      %6$s</table>
      </html>
      """;

  private TunePage() {}

  static String of(Tuning tuning) {
    double fastest =
        tuning.trials().stream()
            .mapToDouble(trial -> Collections.max(trial.rates()))
            .max()
            .orElseThrow();
    double largest =
        tuning.trials().stream()
            .mapToDouble(trial -> (double) trial.batching().bufferedBytes())
            .max()
            .orElseThrow();
    var speeds = new StringBuilder();
    var memory = new StringBuilder();
    for (Trial trial : tuning.trials()) {
      String dots =
          trial.rates().stream()
              .map(rate -> "<circle cx=\"" + percent(rate / fastest) + "\" cy=\"9\" r=\"2.5\"/>")
              .collect(joining());
      String figures =
          Units.number(trial.rowsPerSecond()) + "</td><td>" + TuneCommand.change(trial, tuning);
      double bytes = (double) trial.batching().bufferedBytes();
      speeds.append(row(trial, tuning, figures, trial.rowsPerSecond() / fastest, dots));
      memory.append(row(trial, tuning, Units.size(bytes), bytes / largest, ""));
    }
    return PAGE.formatted(
        escaped(tuning.table()),
        TuneCommand.verdict(tuning),
        tuning.best().flags(),
        Units.rows(tuning.sampleRows()),
        speeds,
        memory);
  }

  private static String row(
      Trial trial, Tuning tuning, String figures, double share, String marks) {
    return "<tr%s title=\"%s\"><th scope=\"row\">%s</th><td>%s</td><td><svg aria-hidden=\"true\"><rect width=\"%s\" height=\"18\" rx=\"2\"/>%s</svg></td></tr>\n"
        .formatted(
            trial.equals(tuning.best()) ? " class=\"best\"" : "",
            trial.flags(),
            trial.label(),
            figures,
            percent(share),
            marks);
  }

  private static String percent(double share) {
    return String.format(Locale.ROOT, "%.1f%%", 100 * share);
  }

  private static String escaped(String text) {
    return Terminal.plain(text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
  }
}
