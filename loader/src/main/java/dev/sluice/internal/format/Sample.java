package dev.sluice.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.internal.base.RecordError;
import dev.sluice.internal.input.Lines;
import dev.sluice.internal.input.ReadSettings;
import dev.sluice.internal.input.Window;
import dev.sluice.options.Format;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The first rows of an input, read under one syntax. An SQL client's row count is no row. */
record Sample(Dialect dialect, List<Row> rows, boolean hasRowCount) {
  static final int MOST_ROWS = 60;

  /** A longer row is no header, and only the starts of its values are kept. */
  private static final int LONGEST_ROW = 1 << 19;

  private static final Pattern VALUE =
      Pattern.compile(
          "\\s*([-+(]?[.,]?\\d[\\d.,:/ TZeE+)-]*|true|false)\\s*", Pattern.CASE_INSENSITIVE);

  /** A row that is not blank, with the bytes and lines that the input has up to its end. */
  record Row(List<String> cells, String text, long line, int startByte, int endByte, int endLine) {
    int filled() {
      return (int) cells.stream().filter(cell -> !cell.isBlank()).count();
    }

    String content() {
      return withoutLineBreak(text);
    }

    boolean isComment() {
      return text.startsWith("#") || text.startsWith("//");
    }

    boolean endsEmpty() {
      return cells.get(cells.size() - 1).isBlank();
    }
  }

  Sample(Dialect dialect, List<Row> rows) {
    this(dialect, rows, false);
  }

  /** Reads the window's rows after its first {@code skippedBytes}. */
  static Sample of(
      Window head, int skippedBytes, Format format, CsvSyntax syntax, ReadSettings settings) {
    return of(head, skippedBytes, format, syntax, settings, MOST_ROWS);
  }

  static Sample of(
      Window head,
      int skippedBytes,
      Format format,
      CsvSyntax syntax,
      ReadSettings settings,
      int mostRows) {
    var dialect =
        new Dialect(format, Dialect.Framing.LINES, syntax, null, 2, Dialect.Preamble.NONE);
    var block = new Block();
    block.setBytes(head.bytes());
    int base = head.start();
    block.extendTo(skippedBytes, Lines.count(head.bytes(), base, base + skippedBytes));
    var plain = new ReadSettings();
    plain.stripNul = settings.stripNul;
    Splitter splitter = dialect.splitter(plain, new OpenKeys());
    RecordScanner scanner = dialect.scanner();
    List<Row> rows = new ArrayList<>();
    var fields = new Fields();
    int comments = 0;
    boolean hasRowCount = false;
    for (int record = 0; rows.size() - comments < mostRows; record++) {
      try {
        scanner.scan(head.bytes(), base, base + head.available(), head.ended(), block, record + 1);
      } catch (RecordError e) {
        break;
      }
      if (block.count() == record) {
        break;
      }
      int from = base + block.start(record);
      int length = base + block.length() - from;
      String text = new String(head.bytes(), from, Math.min(length, LONGEST_ROW), UTF_8);
      if (!rows.isEmpty() && !settings.strict && Decorations.isRowCount(text)) {
        hasRowCount = true;
        continue;
      }
      List<String> cells;
      try {
        if (!splitter.split(head.bytes(), from, base + block.end(record), fields)) {
          continue;
        }
        cells = fields.texts(length > LONGEST_ROW ? fields::excerpt : fields::text);
      } catch (RecordError e) {
        cells = List.of(text);
      }
      long line = head.line() + block.line(record) - 1;
      rows.add(new Row(cells, text, line, block.start(record), block.length(), block.lines()));
      comments += comments == rows.size() - 1 && rows.get(comments).isComment() ? 1 : 0;
    }
    return new Sample(dialect, rows, hasRowCount);
  }

  static String withoutLineBreak(String line) {
    int end = line.length() - (line.endsWith("\n") ? 1 : 0);
    return line.substring(0, line.startsWith("\r", end - 1) ? end - 1 : end);
  }

  /** Returns the most common number of fields; among equals, the one that comes first. */
  int usualWidth() {
    Map<Integer, Integer> counts = new LinkedHashMap<>();
    rows.stream()
        .filter(row -> !row.isComment() && row.cells().size() > 1)
        .forEach(row -> counts.merge(row.cells().size(), 1, Integer::sum));
    return counts.entrySet().stream()
        .max(Map.Entry.comparingByValue())
        .filter(usual -> usual.getValue() > 1 || rows.size() <= 3)
        .map(Map.Entry::getKey)
        .orElse(1);
  }

  /** Says whether a cell looks like a number, date, time or boolean, and so not like a name. */
  static boolean isValue(String cell) {
    return VALUE.matcher(cell).matches();
  }

  /**
   * Returns the part of the cells that look like values. The wrong delimiter runs them together.
   */
  double valueShare() {
    return rows.stream()
        .flatMap(row -> row.cells().stream())
        .mapToInt(cell -> isValue(cell) ? 1 : 0)
        .average()
        .orElse(0);
  }

  /** Returns the part of the rows that have the usual width, or 0 if nothing splits them. */
  double regularity() {
    int width = usualWidth();
    return width == 1
        ? 0
        : rows.stream()
            .dropWhile(Row::isComment)
            .mapToInt(row -> row.cells().size() == width ? 1 : 0)
            .average()
            .orElse(0);
  }
}
