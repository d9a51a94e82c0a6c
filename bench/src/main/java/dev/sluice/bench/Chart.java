package dev.sluice.bench;

import dev.sluice.bench.Result.Entry;
import java.util.List;

/** A bar chart in SVG, one group of bars per scenario. */
final class Chart {
  private static final int WIDTH = 720;
  private static final int MARGIN = 16;
  private static final int BARS_START = 140;
  private static final int LONGEST_BAR = 500;
  private static final int LINE = 20;

  private final StringBuilder shapes = new StringBuilder();
  private int y = 28;

  private Chart() {}

  static String draw(List<Result> results) {
    Chart chart = new Chart();
    chart.text(MARGIN, "", "Seconds to load; shorter is better. Each group has its own scale.");
    results.forEach(chart::group);
    // The white ground keeps it readable on a dark page.
    return """
    <svg xmlns="http://www.w3.org/2000/svg" width="%1$d" height="%2$d" viewBox="0 0 %1$d %2$d"
      font-family="sans-serif" font-size="13" fill="#1f2328">
    <title>Load times of Sluice and its peers</title>
    <rect width="100%%" height="100%%" fill="white"/>
    %3$s</svg>
    """
        .formatted(WIDTH, chart.y + MARGIN, chart.shapes);
  }

  private void group(Result result) {
    List<Entry> entries = result.entries().stream().filter(e -> e.failure == null).toList();
    if (entries.isEmpty()) {
      return;
    }
    y += LINE + 12;
    String title = "%s, %,d rows".formatted(result.scenario().name(), entries.get(0).rows);
    text(MARGIN, " font-weight=\"bold\"", title);
    double longest = entries.stream().mapToDouble(Entry::seconds).max().orElseThrow();
    for (Entry entry : entries) {
      y += LINE;
      int length = (int) Math.round(LONGEST_BAR * entry.seconds() / longest);
      String color =
          switch (entry.contender.kind()) {
            case SLUICE -> "#0b62c4";
            case LIBRARY -> "#6aa7e8";
            case PEER, UNORDERED_PEER -> "#8c959f";
            case LIMIT, IDLE -> "#d0d7de";
          };
      text(BARS_START - 8, " text-anchor=\"end\"", entry.name());
      shapes.append(
          "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"15\" fill=\"%s\"/>\n"
              .formatted(BARS_START, y - 12, length, color));
      text(BARS_START + length + 6, "", "%.2f s".formatted(entry.seconds()));
    }
  }

  private void text(int x, String attributes, String content) {
    shapes.append("<text x=\"%d\" y=\"%d\"%s>%s</text>\n".formatted(x, y, attributes, content));
  }
}
