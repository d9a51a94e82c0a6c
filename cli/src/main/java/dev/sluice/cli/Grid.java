package dev.sluice.cli;

import static java.util.stream.Collectors.joining;

import dev.sluice.report.ResultTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Lays out rows in aligned columns. */
final class Grid {
  private Grid() {}

  static String of(ResultTable table) {
    List<List<String>> rows =
        table.rows().stream()
            .map(row -> row.stream().map(value -> value.orElse("NULL")).toList())
            .toList();
    return of(table.columns(), rows);
  }

  static String of(List<String> header, List<List<String>> body) {
    List<List<String>> rows =
        Stream.concat(Stream.of(header), body.stream())
            .map(
                row -> row.stream().map(cell -> Terminal.plain(cell).replace("\n", "\\n")).toList())
            .toList();
    int[] widths = new int[header.size()];
    rows.forEach(
        row -> Arrays.setAll(widths, column -> Math.max(widths[column], length(row.get(column)))));
    List<String> lines = new ArrayList<>();
    for (List<String> row : rows) {
      lines.add(
          IntStream.range(0, widths.length)
              .mapToObj(column ->
                  row.get(column)
                      + " "
                          .repeat(
                              column == widths.length - 1
                                  ? 0
                                  : widths[column] - length(row.get(column))))
              .collect(joining(" | ")));
    }
    lines.add(1, Arrays.stream(widths).mapToObj("-"::repeat).collect(joining("-+-")));
    return String.join("\n", lines);
  }

  private static int length(String cell) {
    return cell.codePointCount(0, cell.length());
  }
}
