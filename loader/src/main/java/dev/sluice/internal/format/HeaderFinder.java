package dev.sluice.internal.format;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.format.Expectation.Likeness;
import dev.sluice.internal.format.Sample.Row;
import java.util.List;
import java.util.regex.Pattern;

/** Decides which of the first rows is the header, if any. Rows above it are titles. */
final class HeaderFinder {
  static final int NONE = -1;
  private static final int MOST_TITLES = 40;
  private static final Pattern VALUE =
      Pattern.compile(
          "\\s*([-+(]?[.,]?\\d[\\d.,:/ TZeE+)-]*|true|false)\\s*", Pattern.CASE_INSENSITIVE);
  private static final Pattern PERIOD = Pattern.compile("\\s*(19|20)\\d\\d([-/]\\d\\d){0,2}\\s*");

  private final List<Row> rows;
  private final int usualWidth;
  private final String name;

  HeaderFinder(Sample sample, String name) {
    this.rows = sample.rows();
    this.usualWidth = sample.usualWidth();
    this.name = name;
  }

  /** Returns the row that names the most columns and has only titles above it. */
  int byNames(Expectation table) {
    int best = NONE;
    int bestMatches = 0;
    for (int at = 0; at < Math.min(rows.size(), MOST_TITLES); at++) {
      Row row = rows.get(at);
      int matches = matches(at, table);
      boolean mostly = 2 * matches > row.filled();
      boolean data = table.likeness(row.cells()) == Likeness.DATA;
      if (matches > bestMatches
          && (mostly || (at == 0 && !data))
          && rows.subList(0, at).stream().allMatch(above -> isTitle(above, row, table))) {
        best = at;
        bestMatches = matches;
      }
      if (data || bestMatches >= table.width()) {
        break;
      }
    }
    return best;
  }

  int matches(int at, Expectation table) {
    return (int) rows.get(at).cells().stream().filter(c -> !c.isBlank() && table.knows(c)).count();
  }

  private static boolean isTitle(Row row, Row header, Expectation table) {
    return row.isComment()
        || row.filled() < header.filled()
        || table.likeness(row.cells()) == Likeness.NOT_DATA;
  }

  int forTable(Expectation table, boolean required) {
    int named = byNames(table);
    if (named != NONE || required) {
      return Math.max(named, 0);
    }
    Likeness first = table.likeness(rows.get(0).cells());
    if (first == Likeness.DATA) {
      return NONE;
    } else if (first == Likeness.NOT_DATA && !table.isListed()) {
      return afterTitles();
    }
    throw undecided(rows.get(0));
  }

  /** With no table to go by, a header is a row of words above the values. */
  int forNewTable(boolean required) {
    int at = afterTitles();
    Row row = rows.get(at);
    List<String> values = row.cells().stream().filter(HeaderFinder::isValue).toList();
    if (required || values.isEmpty() || hasWordAboveValues(at)) {
      return at;
    } else if (!isValue(row.cells().get(0))
        && values.stream().allMatch(PERIOD.asMatchPredicate())) {
      throw undecided(row);
    }
    return NONE;
  }

  /** Titles are passed over only if a fuller row of words follows them. */
  private int afterTitles() {
    int fullest = 0;
    for (int at = 0; at < Math.min(rows.size(), MOST_TITLES); at++) {
      Row row = rows.get(at);
      boolean fullWidth =
          row.cells().size() >= usualWidth - 1 && row.filled() > Math.min(1, usualWidth - 1);
      if (!row.isComment()
          && fullWidth
          && 2 * row.filled() > usualWidth
          && !isNarrowerThanNext(at)) {
        boolean words = row.cells().stream().noneMatch(HeaderFinder::isValue);
        return row.filled() > fullest && (words || hasWordAboveValues(at)) ? at : 0;
      }
      fullest = Math.max(fullest, row.isComment() ? 0 : row.filled());
    }
    return 0;
  }

  /** A row one field short is a header only if the rows below end in a delimiter. */
  private boolean isNarrowerThanNext(int at) {
    Row row = rows.get(at);
    return at + 1 < rows.size()
        && row.filled() < rows.get(at + 1).filled()
        && rows.get(at + 1).cells().stream().noneMatch(HeaderFinder::isValue)
        && (row.cells().size() < usualWidth || hasWordAboveValues(at + 1));
  }

  private boolean hasWordAboveValues(int at) {
    List<String> cells = rows.get(at).cells();
    for (int field = 0; field < cells.size(); field++) {
      int column = field;
      List<String> below =
          rows.subList(at + 1, rows.size()).stream()
              .filter(row -> row.cells().size() > column)
              .map(row -> row.cells().get(column))
              .filter(cell -> !cell.isBlank())
              .toList();
      if (!cells.get(field).isBlank()
          && !isValue(cells.get(field))
          && !below.isEmpty()
          && below.stream().allMatch(HeaderFinder::isValue)) {
        return true;
      }
    }
    return false;
  }

  private static boolean isValue(String cell) {
    return VALUE.matcher(cell).matches();
  }

  private Failure undecided(Row row) {
    return new Failure(
        "%s: %s could be a header or data."
            .formatted(Words.place(name, row.line()), Words.quoted(row.text().strip())),
        "Use --no-header if it is data. If it is a header, use --header, with --map or --columns"
            + " where its names are not the table's.");
  }
}
