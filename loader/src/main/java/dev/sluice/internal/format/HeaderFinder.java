package dev.sluice.internal.format;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Message;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.format.Expectation.Likeness;
import dev.sluice.internal.format.Sample.Row;
import java.util.List;
import java.util.function.LongFunction;
import java.util.regex.Pattern;

/** Decides which of the first rows is the header, if any. Rows above it are titles. */
final class HeaderFinder {
  static final int NONE = -1;
  static final int MOST_TITLES = 40;
  private static final Pattern PERIOD = Pattern.compile("\\s*(19|20)\\d\\d([-/]\\d\\d){0,2}\\s*");

  private static final Pattern ADDRESS =
      Pattern.compile(
          "[^@\\s]++@[\\w-]++(\\.[\\w-]++)++|\\w++://\\S++|\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}"
              + "|\\p{XDigit}{24,}+");
  private static final Pattern CODE = Pattern.compile("(?=\\D*+\\d)[A-Z\\d][A-Z\\d/-]++");

  private final List<Row> rows;
  private final int usualWidth;
  private final LongFunction<String> places;
  private final List<String> nulls;

  /** How many rows could be titles or the header. Comments come on top of the limit. */
  private final int reach;

  HeaderFinder(Sample sample, LongFunction<String> places, List<String> nulls) {
    this.rows = sample.rows();
    this.usualWidth = sample.usualWidth();
    this.places = places;
    this.nulls = nulls;
    this.reach =
        (int) Math.min(rows.size(), MOST_TITLES + rows.stream().takeWhile(Row::isComment).count());
  }

  /** Returns the row that names the most columns and has only titles above it. */
  int byNames(Expectation table) {
    int best = NONE;
    int bestMatches = 0;
    for (int at = 0; at < reach; at++) {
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

  /** With no table to go by, a header is a row of words. One that also holds values is in doubt. */
  int forNewTable(boolean required) {
    int at = afterTitles();
    Row row = rows.get(at);
    List<String> values = row.cells().stream().filter(Sample::isValue).toList();
    boolean overValues = hasWordAboveValues(at);
    boolean periods =
        !Sample.isValue(row.cells().get(0)) && values.stream().allMatch(PERIOD.asMatchPredicate());
    if (!required && at == 1 && !overValues && couldBeOneColumn()) {
      throw undecided(rows.get(0));
    } else if (!required && row.cells().contains("\\N")) {
      return NONE;
    } else if (!required && values.isEmpty() && !overValues && resemblesRowsBelow(at)) {
      throw undecided(row);
    } else if (required || values.isEmpty() || (periods && overValues)) {
      return at;
    } else if (periods || overValues) {
      throw undecided(row);
    }
    return NONE;
  }

  /** Says whether nothing but its being words makes this row a header. */
  boolean isOnlyWords(int at) {
    return rows.size() > at + 1 && !hasWordAboveValues(at);
  }

  void requireUnlikeRowsBelow(int at) {
    if (resemblesRowsBelow(at)) {
      throw undecided(rows.get(at));
    }
  }

  /**
   * No name is likely to be an address, to come again in its column, or to have the form of the
   * codes under it.
   */
  private boolean resemblesRowsBelow(int at) {
    List<String> cells = rows.get(at).cells();
    for (int field = 0; field < cells.size(); field++) {
      String cell = cells.get(field);
      List<String> below = below(at, field);
      if (hasContent(cell)
          && (below.contains(cell)
              || ADDRESS.matcher(cell).matches()
              || (!below.isEmpty()
                  && CODE.matcher(cell).matches()
                  && below.stream().allMatch(other -> formOf(other).equals(formOf(cell)))))) {
        return true;
      }
    }
    return false;
  }

  private static String formOf(String code) {
    return code.replaceAll("\\d+", "9").replaceAll("[A-Z]+", "A");
  }

  /** Returns the values under a cell, but for those in copies of its row. */
  private List<String> below(int at, int field) {
    List<String> above = rows.get(at).cells();
    return rows.subList(at + 1, rows.size()).stream()
        .map(Row::cells)
        .filter(cells -> cells.size() > field && !isCopy(cells, above))
        .map(cells -> cells.get(field))
        .filter(this::hasContent)
        .toList();
  }

  private static boolean isCopy(List<String> cells, List<String> header) {
    return header.size() > 1
        && cells.size() == header.size()
        && cells.getFirst().replace("\uFEFF", "").equals(header.getFirst())
        && cells.subList(1, cells.size()).equals(header.subList(1, header.size()));
  }

  /** A lone word right above pairs may be their title, or the name of a column of "a;b". */
  private boolean couldBeOneColumn() {
    return usualWidth == 2
        && rows.get(0).cells().size() == 1
        && !rows.get(0).isComment()
        && rows.get(1).line() == rows.get(0).line() + 1;
  }

  /**
   * A row of words above values is the surest header. Failing one, only plain titles are passed
   * over.
   */
  private int afterTitles() {
    int fullest = 0;
    for (int at = 0; at < reach; at++) {
      Row row = rows.get(at);
      boolean wide = row.cells().size() >= usualWidth - 1 && 2 * row.filled() > usualWidth;
      if (wide && row.filled() > fullest && !isLoneComment(row) && hasWordAboveValues(at)) {
        return at;
      } else if (row.cells().get(0).isBlank() && row.filled() == usualWidth - 1) {
        // A data frame's header, whose index has no name.
        break;
      }
      fullest = Math.max(fullest, isLoneComment(row) ? 0 : row.filled());
    }
    int at = 0;
    while (at < reach - 1 && isPlainTitle(rows.get(at))) {
      at++;
    }
    return at;
  }

  private boolean isLoneComment(Row row) {
    return row.isComment() && (row.cells().size() != usualWidth || row.filled() == 1);
  }

  private boolean isPlainTitle(Row row) {
    String first = row.cells().get(0);
    boolean sparse =
        row.filled() == 1 || 2 * row.filled() <= usualWidth || row.cells().size() < usualWidth - 1;
    return isLoneComment(row)
        || (usualWidth > 1 && sparse && !first.isBlank() && !Sample.isValue(first));
  }

  private boolean hasWordAboveValues(int at) {
    List<String> cells = rows.get(at).cells();
    for (int field = 0; field < cells.size(); field++) {
      List<String> below = below(at, field);
      if (hasContent(cells.get(field))
          && !Sample.isValue(cells.get(field))
          && !below.isEmpty()
          && below.stream().allMatch(Sample::isValue)) {
        return true;
      }
    }
    return false;
  }

  private boolean hasContent(String cell) {
    return !cell.isBlank() && !nulls.contains(cell) && !cell.equals("\\N");
  }

  private Failure undecided(Row row) {
    return new Failure(
        "%s: %s could be a header or data."
            .formatted(places.apply(row.line()), Words.quoted(row.text().strip())),
        Message.of(
            "Use --no-header if it is data, or --skip-lines if it is a title. If it is a header, use --header,"
                + " with --map or --columns where its names are not the table's."));
  }
}
