package dev.sluice.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.sluice.internal.base.Swar;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.format.Sample.Row;
import dev.sluice.internal.input.ReadSettings;
import dev.sluice.internal.input.SheetText;
import dev.sluice.internal.input.Window;
import dev.sluice.options.Format;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the header of a workbook's sheet, and how many of its columns are fields. */
final class SheetSniffer {
  private static final int MOST_ROWS = 60;
  private static final CsvSyntax SYNTAX = CsvSyntax.unquoted("\t", CsvSyntax.Spacing.NONE);

  private final Document document;
  private final ReadSettings settings;
  private final SheetText sheet;
  private final @Nullable Expectation table;
  private final List<Row> rows;

  SheetSniffer(Window head, Document document, SheetText sheet, @Nullable Expectation table) {
    this.document = document;
    this.settings = document.settings();
    this.sheet = sheet;
    rows = firstRows(head, MOST_ROWS);
    this.table =
        table == null || rows.isEmpty()
            ? table
            : table.narrowedTo(withoutMargins().stream().map(Row::cells).toList());
  }

  /** Returns the first rows that are not blank, each with the cells up to its last value. */
  static List<Row> firstRows(Window head, int most) {
    var splitter = new SheetSplitter(0, new ReadSettings());
    var fields = new Fields();
    List<Row> found = new ArrayList<>();
    byte[] bytes = head.bytes();
    int limit = head.start() + head.available();
    int lines = 0;
    for (int at = head.start(); found.size() < most; ) {
      int end = Swar.find(bytes, at, limit, Swar.LF);
      if (end == limit) {
        break;
      } else if (splitter.split(bytes, at, end, fields)) {
        List<String> cells = fields.texts(fields::excerpt);
        String text = cells.stream().filter(cell -> !cell.isBlank()).collect(joining(", "));
        found.add(
            new Row(
                cells,
                text,
                head.line() + lines,
                at - head.start(),
                end + 1 - head.start(),
                lines + 1));
      }
      lines++;
      at = end + 1;
    }
    return found;
  }

  Dialect sniff(Window head) {
    List<String> notes = new ArrayList<>();
    int at = rows.isEmpty() ? HeaderFinder.NONE : findHeader();
    if (rows.isEmpty()) {
      notes.add(document.name() + ", sheet " + sheet.name() + " is empty.");
    } else if (at == HeaderFinder.NONE && settings.header == null) {
      notes.add(document.name() + ": detected no header.");
    }
    for (Row title : rows.subList(0, Math.max(at, 0))) {
      notes.add(
          document.place(title.line()) + ": skipped as a title: " + Words.quoted(title.text()));
    }
    if (at == HeaderFinder.NONE) {
      int width = table == null ? sheet.width() : table.width();
      return dialect(null, width, new Dialect.Preamble(0, 0, "", notes));
    }
    Row header = rows.get(at);
    // With no table to go by, a value under no name still makes a field.
    int width =
        table == null ? sheet.width() : table.isListed() ? table.width() : header.cells().size();
    String text =
        new String(
            head.bytes(),
            head.start() + header.startByte(),
            header.endByte() - header.startByte(),
            UTF_8);
    return dialect(
        fitted(header.cells(), 0, width),
        width,
        new Dialect.Preamble(header.endByte(), header.endLine(), text, notes));
  }

  private static Dialect dialect(
      @Nullable List<String> header, int width, Dialect.Preamble preamble) {
    return new Dialect(Format.CSV, Dialect.Framing.ROWS, SYNTAX, header, width, preamble);
  }

  private int findHeader() {
    boolean required = Boolean.TRUE.equals(settings.header);
    if (Boolean.FALSE.equals(settings.header)) {
      return HeaderFinder.NONE;
    } else if (settings.strict) {
      return required || table == null || !table.isListed() ? 0 : HeaderFinder.NONE;
    }
    var sample = new Sample(dialect(null, 0, Dialect.Preamble.NONE), withoutMargins());
    var finder = new HeaderFinder(sample, document::place, settings.nulls);
    return table == null ? finder.forNewTable(required) : finder.forTable(table, required);
  }

  /**
   * Returns the rows as a CSV file would have them. A sheet's table may start in any column, with
   * notes beside it and a title anywhere above, so its fullest row says where it lies.
   */
  private List<Row> withoutMargins() {
    Row fullest = Collections.max(rows, Comparator.comparingInt(Row::filled));
    int from = firstFilled(fullest);
    int width = fullest.cells().size() - from;
    List<Row> cut = new ArrayList<>();
    for (Row row : rows) {
      // One name over the second of two columns is the header of a data frame with its index.
      boolean title =
          row.line() < fullest.line()
              && (firstFilled(row) < from || (row.filled() == 1 && width > 2));
      cut.add(
          new Row(
              fitted(row.cells(), title ? firstFilled(row) : from, width),
              row.text(),
              row.line(),
              row.startByte(),
              row.endByte(),
              row.endLine()));
    }
    return cut;
  }

  private static int firstFilled(Row row) {
    return (int) row.cells().stream().takeWhile(String::isBlank).count();
  }

  private static List<String> fitted(List<String> cells, int from, int width) {
    return IntStream.range(from, from + width)
        .mapToObj(column -> column < cells.size() ? cells.get(column) : "")
        .toList();
  }
}
