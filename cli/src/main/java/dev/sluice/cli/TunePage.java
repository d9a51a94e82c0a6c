package dev.sluice.cli;

import static java.time.ZoneOffset.UTC;
import static java.util.stream.Collectors.joining;

import dev.sluice.report.Batching;
import dev.sluice.report.Trial;
import dev.sluice.report.Tuning;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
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
        body { font: 14px/1.5 system-ui, sans-serif; max-width: 68rem; margin: 1.5rem auto; padding: 0 1rem; overflow-wrap: anywhere; }
        h1 { margin: 0 0 .5rem; }
        h2 { margin: 1.25rem 0 0; font-size: 1.1rem; }
        h2 + p { margin: 0 0 .5rem; opacity: .75; }
        dl { display: grid; grid-template-columns: max-content 1fr; gap: 0 1rem; margin: 0; }
        dt { opacity: .75; }
        dd { margin: 0; }
        .verdict { margin: 1rem 0; padding: .6rem 1rem; background: #2f9e6e26; border-radius: 6px; font-size: 1.1rem; }
        .verdict pre { margin: .25rem 0 0; white-space: pre-wrap; }
        .speed { --hue: 47 158 110; }
        .memory { --hue: 66 133 214; }
        .blocked { --hue: 230 140 40; }
        table { font-variant-numeric: tabular-nums; white-space: nowrap; }
        th { font-weight: normal; }
        .maps { display: flex; flex-wrap: wrap; gap: .5rem 1.5rem; }
        .maps, .rows { overflow-x: auto; }
        .maps table { flex: 1; border-spacing: 3px; }
        .maps caption { font-weight: bold; text-align: left; }
        .maps tbody th, .maps .corner { text-align: right; padding-right: 4px; }
        .maps td { width: 4.2rem; padding: 9px 6px; text-align: center; border-radius: 4px; background: rgb(var(--hue) / var(--shade, 0%%)); }
        .maps .best { outline: 2px solid; outline-offset: -2px; }
        .rows table { width: 100%%; border-collapse: collapse; }
        .rows th, .rows td { padding: 2px 10px 2px 0; text-align: right; }
        .rows th { text-align: left; }
        .rows thead th, .rows .series th { font-weight: bold; padding-top: 6px; }
        .rows .bar { width: 12%%; min-width: 4rem; }
        .rows .bar.speed { width: 30%%; }
        .best { font-weight: bold; }
        .best th { font-weight: inherit; }
        svg { display: block; width: 100%%; height: 16px; overflow: visible; }
        rect { fill: rgb(var(--hue) / 60%%); }
        circle { fill: currentColor; opacity: .6; }
      </style>
      <h1>Tuning %1$s</h1>
      <dl>%2$s</dl>
      <div class="verdict">%3$s</div>
      %4$s%5$s<h2>Each setting</h2>
      <p>A bar of speed is the median, and each dot one run. Memory is the input held when the queue is full. The reader is
      blocked while it waits for room in the queue: that is backpressure from the workers and the server.</p>
      <div class="rows"><table>
      <thead><tr><th>Setting</th><th colspan="3">Rows a second</th><th colspan="2">Memory</th><th colspan="3">Reader blocked</th></tr></thead>
      %6$s</table></div>
      </html>
      """;

  private final TuneResults results;
  private final Tuning tuning;

  TunePage(TuneResults results) {
    this.results = results;
    tuning = results.tuning();
  }

  String html() {
    String flags = tuning.best().flags();
    return PAGE.formatted(
        escaped(tuning.table()),
        facts(),
        results.verdict() + (flags.isEmpty() ? "" : "<pre>" + flags + "</pre>"),
        tuning.notes().stream().map(note -> "<p>" + escaped(note) + "</p>\n").collect(joining()),
        new TuneHeatMaps(tuning).html(),
        rows());
  }

  private String facts() {
    Batching usual = tuning.defaults().batching();
    String date = LocalDateTime.ofInstant(results.time(), UTC).truncatedTo(ChronoUnit.MINUTES) + "";
    return fact("File", results.input() + "; " + Units.rows(tuning.sampleRows()) + " in each run")
        + fact("Table", tuning.table() + "; " + tuning.plan().reason())
        + fact("Server", tuning.server())
        + fact("Date", date.replace('T', ' ') + " UTC")
        + fact(
            "Defaults",
            "batch size %s, batch bytes %s, queue limit %s, workers %s, method %s"
                .formatted(
                    Units.number(usual.batchSize()),
                    Units.size(usual.batchBytes()),
                    Units.number(usual.queueLimit()),
                    Units.number(usual.workers()),
                    tuning.plan().method().name().toLowerCase(Locale.ROOT)));
  }

  private static String fact(String name, String text) {
    return "<dt>" + name + "</dt><dd>" + escaped(text) + "</dd>";
  }

  private String rows() {
    List<Trial> trials = tuning.trials();
    double fastest =
        trials.stream().mapToDouble(trial -> Collections.max(trial.rates())).max().orElseThrow();
    double largest = trials.stream().mapToLong(Trial::heldBytes).reduce(1, Math::max);
    var rows = new StringBuilder();
    for (Trial trial : trials) {
      if (trial.isRecheck() && trial.settings().isEmpty()) {
        rows.append(
            "<tr class=\"series\"><th colspan=\"9\">The fastest, measured afresh</th></tr>\n");
      }
      String dots =
          trial.rates().stream()
              .map(rate -> "<circle cx=\"" + percent(rate / fastest) + "\" cy=\"8\" r=\"2.5\"/>")
              .collect(joining());
      rows.append(trial.equals(tuning.best()) ? "<tr class=\"best\">" : "<tr>")
          .append("<th scope=\"row\">")
          .append(trial.settings().isEmpty() ? "defaults" : trial.flags())
          .append("</th>")
          .append(cell(Units.number(trial.rowsPerSecond())) + cell(results.change(trial)))
          .append(bar("speed", trial.rowsPerSecond() / fastest, dots))
          .append(cell(TuneResults.memory(trial)))
          .append(bar("memory", trial.heldBytes() / largest, ""))
          .append(cell(TuneResults.blocked(trial)) + cell(TuneResults.blockedShare(trial)))
          .append(bar("blocked", trial.blockedShare(), ""))
          .append("</tr>\n");
    }
    return rows.toString();
  }

  private static String cell(String figure) {
    return "<td>" + figure + "</td>";
  }

  private static String bar(String measure, double share, String marks) {
    return "<td class=\"bar %s\"><svg aria-hidden=\"true\"><rect width=\"%s\" height=\"16\" rx=\"2\"/>%s</svg></td>"
        .formatted(measure, percent(share), marks);
  }

  static String percent(double share) {
    return String.format(Locale.ROOT, "%.1f%%", 100 * share);
  }

  private static String escaped(String text) {
    return Terminal.plain(Terminal.redacted(text))
        .replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;");
  }
}
