package dev.sluice.internal.format;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Message;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.format.Sample.Row;
import dev.sluice.internal.input.ReadSettings;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Notices a delimiter that is none of those that are detected, such as {@code ~|~} or {@code ::}.
 * Read by another, it would leave its remnants in every value, or whole lines in one column.
 */
final class MissedDelimiter {
  private static final String MARKS = ",;\t|~^:*#@!$%&<>=¦§þ¬‡";

  /** No value is likely to begin or end with one of these in every row. */
  private static final String RARE_MARKS = "~^|¦§þ¬‡";

  private static final int LONGEST = 8;
  private static final int MOST_CANDIDATES = 8;

  private final Sample sample;
  private final @Nullable Expectation table;
  private final boolean headerless;
  private final String chosen;
  private final int width;
  private final List<Row> rows;

  private MissedDelimiter(Sample sample, @Nullable Expectation table, boolean headerless) {
    this.headerless = headerless;
    this.sample = sample;
    this.table = table;
    chosen = sample.dialect().syntax().delimiter();
    width = sample.regularity() > 0.5 ? sample.usualWidth() : 1;
    rows =
        sample.rows().stream()
            .dropWhile(row ->
                row.isComment()
                    || (width > 1 && row.cells().size() == 1 && !row.text().contains(chosen)))
            .toList();
  }

  /** Throws if the sample's rows all seem to have another delimiter than the one it was read by. */
  static void refuse(String file, Sample sample, @Nullable Expectation table, boolean headerless) {
    var missed = new MissedDelimiter(sample, table, headerless);
    String delimiter = missed.rows.isEmpty() ? null : missed.find();
    if (delimiter != null) {
      Row first = missed.rows.getFirst();
      throw new Failure(
          "%s: the fields of %s seem to be separated by %s."
              .formatted(
                  Words.place(file, first.line()),
                  Words.quoted(first.content()),
                  delimiter.equals(ReadSettings.SPACES)
                      ? "runs of spaces"
                      : Words.quoted(delimiter)),
          Message.of(
              "Use --delimiter %s%s. If that is part of the values, use --delimiter %s.",
              delimiter,
              delimiter.equals(ReadSettings.SPACES) ? Message.of(", or --widths") : Message.of(""),
              missed.chosen));
    }
  }

  private @Nullable String find() {
    for (String candidate : candidates()) {
      int count = count(rows.getFirst(), candidate);
      long alike = rows.stream().filter(row -> count(row, candidate) == count).count();
      if (count > 0
          && alike * count > 1
          && alike >= 0.8 * rows.size()
          && isLikely(candidate, count)) {
        return candidate;
      }
    }
    return width == 1 && !suitsTable() && isSpaced() ? ReadSettings.SPACES : null;
  }

  /** Returns the runs of marks in the first rows, shortest first, since a value may add to one. */
  private List<String> candidates() {
    List<String> found = new ArrayList<>();
    for (Row row : rows.subList(0, Math.min(rows.size(), 2))) {
      String text = row.content();
      for (int at = 0, start = 0; at <= text.length() && found.size() < MOST_CANDIDATES; at++) {
        if (at == text.length() || !isMark(text.charAt(at))) {
          String run = text.substring(start, at);
          if (!run.isEmpty()
              && run.length() <= LONGEST
              && !run.equals(chosen)
              && !found.contains(run)) {
            found.add(run);
          }
          start = at + 1;
        }
      }
    }
    found.sort(Comparator.comparingInt(String::length));
    return found;
  }

  private static boolean isMark(int character) {
    return MARKS.indexOf(character) >= 0 || isControl(character);
  }

  private static boolean isRare(int character) {
    return RARE_MARKS.indexOf(character) >= 0 || isControl(character);
  }

  private static boolean isControl(int character) {
    return character > 0 && character < ' ' && "\t\r\n".indexOf(character) < 0;
  }

  private static int count(Row row, String part) {
    return count(row.text(), part);
  }

  private static int count(String text, String part) {
    int count = 0;
    for (int at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + part.length())) {
      count++;
    }
    return count;
  }

  private boolean isLikely(String candidate, int count) {
    String rest = candidate.replace(chosen, "");
    boolean rare = !rest.isEmpty() && rest.chars().allMatch(MissedDelimiter::isRare);
    if (width == 1 || !candidate.contains(chosen)) {
      boolean odd = rare || (candidate.length() > 1 && isSymmetric(candidate));
      return (width == 1 || sample.regularity() < 1)
          && !suitsTable()
          && (odd || (table != null && table.width() == count + 1));
    } else if (count * count(candidate, chosen) < width - 2 || !isOutsideQuotes(count, candidate)) {
      return false;
    } else if (candidate.startsWith(chosen) && candidate.endsWith(chosen)) {
      // Read by the chosen one, it makes fields that are empty or hold a mark.
      return count * count(candidate, chosen) == width - 1
          && !suitsTable()
          && (rare || chosen.equals("|"));
    }
    // Values often begin or end with a sign, but long delimiters are mostly built around a bar.
    boolean named = !headerless && isWords(rows.getFirst());
    boolean likely;
    if (candidate.matches("%?" + Pattern.quote(chosen) + "[$#@<>]?")) {
      // Amounts, colours and handles have these. Only a row of names speaks against that.
      likely = named && count > 1 && rows.getFirst().text().chars().noneMatch(Character::isDigit);
    } else {
      likely = chosen.equals("|") ? named || count > 1 || rest.length() > 1 : named && count > 1;
    }
    return (rare || isSymmetric(candidate) || likely)
        && count * count(candidate, chosen) >= width - (rows.getFirst().endsEmpty() ? 2 : 1);
  }

  private boolean isOutsideQuotes(int count, String candidate) {
    return count(String.join(chosen, rows.getFirst().cells()), candidate) == count;
  }

  private static boolean isSymmetric(String text) {
    return new StringBuilder(text).reverse().toString().equals(text);
  }

  private static boolean isWords(Row row) {
    return row.cells().stream().allMatch(cell -> cell.chars().anyMatch(Character::isLetter));
  }

  /** Says whether the first row, as it was read, is the table's header or one of its rows. */
  private boolean suitsTable() {
    Expectation known = table;
    List<String> cells = rows.getFirst().cells();
    return known != null
        && (cells.size() == known.width()
            || sample.rows().stream()
                .anyMatch(row ->
                    row.filled() > 0
                        && row.cells().stream()
                            .allMatch(cell -> cell.isBlank() || known.knows(cell))));
  }

  /** Words with single spaces are a phrase, unless the table has a column for each. */
  private boolean isSpaced() {
    if (rows.getFirst().content().matches("\"[^\"]*+\" ++\".*")) {
      return true;
    }
    List<String[]> words =
        rows.stream().map(row -> row.content().strip().split("[ \t]+", -1)).toList();
    int count = words.getFirst().length;
    boolean regular = count > 1 && words.stream().allMatch(row -> row.length == count);
    if (table != null) {
      return regular && table.width() == count;
    }
    return regular
        && rows.size() > 1
        && rows.stream().anyMatch(row -> row.content().strip().contains("  "))
        && List.of(words.getLast()).stream().anyMatch(Sample::isValue);
  }
}
