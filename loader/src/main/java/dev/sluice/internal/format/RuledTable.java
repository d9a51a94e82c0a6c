package dev.sluice.internal.format;

import dev.sluice.internal.format.CsvSyntax.Spacing;
import dev.sluice.internal.format.Sample.Row;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A query's result as sqlcmd, psql, mysql or SQL*Plus prints it: a header with a rule of dashes
 * under it, which shows how the fields are set apart.
 */
record RuledTable(Row header, Row rule, CsvSyntax syntax) {
  private static final int ANY_WIDTH = 1 << 30;

  /** In a class of its own, since most inputs have no rule. */
  private static final class Rules {
    static final Pattern BOX = Pattern.compile("[+|](?: ?:?-++:? ?[+|])++");
    static final Pattern CROSSED = Pattern.compile("-++(?:\\+-++)++");
    static final Pattern DASHES = Pattern.compile(" *+-++(?:([^-]++)-++(?:\\1-++)*+)?");
    static final Pattern SPACED = Pattern.compile(" *+-++(?: ++-++)++");
    static final Pattern COLUMN = Pattern.compile(" *+-++ *+");
  }

  /** Returns null unless the first rule is under a header. The sample may have any delimiter. */
  static @Nullable RuledTable in(Sample sample, @Nullable Expectation table) {
    List<Row> rows = sample.rows();
    for (int at = 1; at < Math.min(rows.size(), HeaderFinder.MOST_TITLES); at++) {
      Row above = rows.get(at - 1);
      if (isRule(rows.get(at)) && !isRule(above) && rows.get(at).line() == above.line() + 1) {
        CsvSyntax syntax = syntaxOf(sample, at, table);
        if (syntax != null) {
          return new RuledTable(above, rows.get(at), syntax);
        }
      }
    }
    return null;
  }

  private static boolean isRule(Row row) {
    return isRule(row.text());
  }

  static boolean isRule(String line) {
    for (int at = 0; at < line.length(); at++) {
      if (Character.isLetterOrDigit(line.charAt(at)) || line.charAt(at) == '"') {
        return false;
      }
    }
    return line.contains("-");
  }

  private static @Nullable CsvSyntax syntaxOf(Sample sample, int at, @Nullable Expectation table) {
    List<Row> rows = sample.rows();
    String header = rows.get(at - 1).content();
    String rule = rows.get(at).content().stripTrailing();
    List<Row> titles = rows.subList(0, at - 1).stream().filter(row -> !isRule(row)).toList();
    List<Row> data = rows.subList(at + 1, rows.size());
    Matcher dashes = Rules.DASHES.matcher(rule);
    if (Rules.BOX.matcher(rule).matches() || Rules.CROSSED.matcher(rule).matches()) {
      boolean boxed = !rule.startsWith("-");
      boolean fits =
          (boxed ? header.startsWith("|") : header.contains(" | "))
              && titles.stream().noneMatch(row -> row.text().contains("| "));
      return fits ? CsvSyntax.unquoted("|", boxed ? Spacing.BOXED : Spacing.AROUND) : null;
    } else if (Rules.SPACED.matcher(rule).matches()) {
      return rule.contains("--") && isSetOff(rows.get(at - 1), titles)
          ? spaced(header, rule, data)
          : null;
    } else if (!dashes.matches()) {
      return null;
    } else if (dashes.group(1) != null) {
      String delimiter = dashes.group(1);
      int width = split(rule, delimiter).size();
      boolean first =
          titles.stream().allMatch(row -> split(row.content(), delimiter).size() < width);
      return first ? delimited(sample, header, rule, delimiter, data) : null;
    }
    boolean padded = header.length() == rule.length() && !header.equals(header.strip());
    // Above wider rows, it only underlines a title.
    boolean alone =
        table == null
            ? data.stream().filter(row -> hasDelimiter(row.text())).count() * 2 <= data.size()
            : table.knows(header.strip());
    if (!(padded || alone)
        || !isSetOff(rows.get(at - 1), titles)
        || !underlines(List.of(header), List.of(rule), sample)) {
      return null;
    }
    return padded
            || (data.stream().allMatch(row -> row.content().length() == rule.length())
                && data.stream().anyMatch(row -> row.content().startsWith(" ")))
        ? CsvSyntax.of(new FixedWidths(List.of(ANY_WIDTH), false, false))
        : sample.dialect().syntax();
  }

  private static boolean hasDelimiter(String line) {
    return line.chars().anyMatch(c -> ",;\t|".indexOf(c) >= 0);
  }

  /** Rows of data do not end in an empty line, as the commands that a client echoes do. */
  private static boolean isSetOff(Row header, List<Row> titles) {
    return titles.isEmpty()
        || (titles.getLast().endLine() + 1 < header.endLine()
            && titles.stream().allMatch(row -> row.text().contains(" ")))
        || titles.getLast().text().startsWith("Changed database context");
  }

  private static @Nullable CsvSyntax spaced(String header, String rule, List<Row> data) {
    List<Integer> widths = new ArrayList<>();
    List<Integer> gaps = new ArrayList<>();
    for (Matcher column = Rules.COLUMN.matcher(rule); column.find(); ) {
      widths.add(column.end() - column.start());
      gaps.add(column.end() - 1);
    }
    gaps.removeLast();
    if (!hasSpacesAt(header, gaps) || header.stripTrailing().length() > rule.length()) {
      return null;
    }
    boolean tight = split(header, " ").size() == widths.size();
    if (tight && data.stream().anyMatch(row -> !hasSpacesAt(row.content(), gaps))) {
      // The dashes are as long as the names, and say nothing of the values.
      return CsvSyntax.unquoted(" ", Spacing.NONE);
    }
    return CsvSyntax.of(new FixedWidths(List.copyOf(widths), false, true));
  }

  private static boolean hasSpacesAt(String line, List<Integer> places) {
    int[] characters = line.codePoints().toArray();
    return places.stream().allMatch(at -> at >= characters.length || characters[at] == ' ');
  }

  private static @Nullable CsvSyntax delimited(
      Sample sample, String header, String rule, String delimiter, List<Row> data) {
    List<String> names = split(header, delimiter);
    if (!underlines(names, split(rule, delimiter), sample)) {
      return null;
    }
    boolean padded =
        names.stream().anyMatch(name -> name.endsWith(" "))
            || (data.stream().allMatch(row -> row.content().length() == rule.length())
                && data.stream()
                    .anyMatch(
                        row -> row.text().contains(" " + delimiter) || row.text().startsWith(" ")))
            || (header.length() == rule.length()
                && names.stream().anyMatch(name -> name.startsWith("  ")));
    CsvSyntax usual = sample.dialect().syntax();
    return new CsvSyntax(
        padded && !delimiter.isBlank() ? delimiter.strip() : delimiter,
        usual.quote(),
        usual.escape(),
        padded ? Spacing.AROUND : Spacing.NONE,
        null);
  }

  /**
   * A row of dashes may also stand for missing values, but these do not follow the names' sizes.
   */
  private static boolean underlines(List<String> names, List<String> dashes, Sample sample) {
    if (names.size() != dashes.size() || names.stream().allMatch(Sample::isValue)) {
      return false;
    }
    return sample.hasRowCount()
        || (dashes.stream().anyMatch(run -> run.length() > 2)
            && IntStream.range(0, names.size())
                .allMatch(at -> dashes.get(at).length() >= names.get(at).strip().length())
            && (names.size() == 1
                || dashes.stream().distinct().count() > 1
                || dashes.getFirst().length() > 3
                || names.stream().allMatch(name -> name.length() == 3)));
  }

  private static List<String> split(String line, String delimiter) {
    return Arrays.asList(line.split(Pattern.quote(delimiter), -1));
  }
}
