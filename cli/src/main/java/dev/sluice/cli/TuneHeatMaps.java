package dev.sluice.cli;

import static java.util.stream.Collectors.joining;

import dev.sluice.options.Setting;
import dev.sluice.report.Trial;
import dev.sluice.report.Tuning;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/**
 * Draws a grid of two or more settings once for each measure. The last setting goes across, and the
 * combinations of the others go down.
 */
final class TuneHeatMaps {
  private static final double PALEST = 0.06;
  private static final double DARKEST = 0.75;

  private final Tuning tuning;
  private final List<Trial> cells;
  private final List<Setting> axes;

  TuneHeatMaps(Tuning tuning) {
    this.tuning = tuning;
    cells =
        tuning.trials().stream()
            .filter(trial -> !trial.isRecheck() && !trial.settings().isEmpty())
            .toList();
    boolean isGrid = cells.stream().map(cell -> cell.settings().keySet()).distinct().count() == 1;
    axes =
        isGrid
            ? cells.getFirst().settings().keySet().stream()
                .filter(setting -> headings(List.of(setting)).size() > 1)
                .toList()
            : List.of();
  }

  /** Returns nothing where fewer than two settings vary together. */
  String html() {
    if (axes.size() < 2) {
      return "";
    }
    return "<h2>The grid</h2>\n<p>A stronger colour means more.</p>\n<div class=\"maps\">\n"
        + map(
            "speed",
            "Rows a second",
            Trial::rowsPerSecond,
            cell -> Units.brief(cell.rowsPerSecond()))
        + map("memory", "Memory", cell -> (double) cell.heldBytes(), TuneResults::memory)
        + map(
            "blocked",
            "Reader blocked, share of the time",
            Trial::blockedShare,
            TuneResults::blockedShare)
        + "</div>\n";
  }

  private String map(
      String measure, String title, ToDoubleFunction<Trial> value, Function<Trial, String> figure) {
    List<Setting> across = List.of(axes.getLast());
    List<Setting> down = axes.subList(0, axes.size() - 1);
    List<String> columns = headings(across);
    double most = cells.stream().mapToDouble(value).reduce(Double.MIN_VALUE, Math::max);
    var table =
        new StringBuilder(
            "<table class=\"%s\"><caption>%s</caption>\n<thead><tr><th></th><th colspan=\"%s\">%s</th></tr>\n<tr><th class=\"corner\">%s</th>"
                .formatted(measure, title, columns.size(), names(across), names(down)));
    columns.forEach(column -> table.append("<th scope=\"col\">").append(column).append("</th>"));
    table.append("</tr></thead>\n");
    for (String row : headings(down)) {
      table.append("<tr><th scope=\"row\">").append(row).append("</th>");
      for (String column : columns) {
        table.append(
            cells.stream()
                .filter(
                    cell -> heading(cell, down).equals(row) && heading(cell, across).equals(column))
                .findFirst()
                .map(cell -> cell(cell, value.applyAsDouble(cell) / most, figure.apply(cell)))
                .orElse("<td title=\"left out\">–</td>"));
      }
      table.append("</tr>\n");
    }
    return table.append("</table>\n").toString();
  }

  private String cell(Trial trial, double share, String figure) {
    return "<td%s style=\"--shade: %s\" title=\"%s\">%s</td>"
        .formatted(
            trial.settings().equals(tuning.best().settings()) ? " class=\"best\"" : "",
            TunePage.percent(PALEST + (DARKEST - PALEST) * share),
            trial.flags(),
            figure);
  }

  private List<String> headings(List<Setting> settings) {
    return cells.stream().map(cell -> heading(cell, settings)).distinct().toList();
  }

  private static String heading(Trial cell, List<Setting> settings) {
    return settings.stream().map(cell.settings()::get).collect(joining(", "));
  }

  private static String names(List<Setting> settings) {
    return settings.stream()
        .map(setting -> setting.flag().substring(2).replace('-', ' '))
        .collect(joining(", "));
  }
}
