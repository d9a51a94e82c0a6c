package dev.sluice.excel;

import static java.util.Objects.requireNonNull;

import dev.sluice.spi.WorkbookException;
import dev.sluice.spi.WorkbookReader.Cell;
import dev.sluice.spi.WorkbookReader.CellType;
import dev.sluice.spi.WorkbookReader.Cells;
import dev.sluice.spi.WorkbookReader.MergedRange;
import java.io.IOException;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Streams the cells of a worksheet. */
final class SheetCells implements Cells {
  private static final int IN_SHEET = 1;
  private static final int IN_LIST = 2;
  private static final int IN_ROW = 3;
  private static final int IN_CELL = 4;

  private final Workbook workbook;
  private final XmlPart xml;
  private final SharedStrings strings;
  private boolean begun;
  private boolean ended;
  private @Nullable MergedRange lowestMerged;

  private int row;
  private int column;
  private int style;
  private String type = "";

  /** What the cell stores, or null if it stores nothing. */
  private @Nullable String stored;

  private @Nullable String formula;

  /** The cells that the formula fills, if it is an array formula. */
  private String spill = "";

  SheetCells(Workbook workbook, String part) throws IOException {
    this.workbook = workbook;
    xml = XmlPart.open(workbook.parts(), part);
    strings = new SharedStrings(workbook.parts(), workbook.sharedStrings());
  }

  @Override
  public boolean next() throws IOException {
    if (!begun) {
      begun = true;
      xml.nextChild(IN_SHEET, "sheetData");
    }
    while (!ended) {
      if (xml.nextChild(IN_ROW, "c")) {
        readCell();
        if (isUncalculated() || (stored != null && !stored.isEmpty())) {
          return true;
        }
      } else if (xml.nextChild(IN_LIST, "row")) {
        startRow();
      } else {
        finish();
      }
    }
    return false;
  }

  /** A row or a cell with no reference follows the one before it. */
  private void startRow() throws IOException {
    int number = xml.number("r", row + 1);
    if (number < Math.max(row, 1) || number > CellReference.ROWS) {
      throw xml.damaged("has the row " + number + " after the row " + row);
    }
    column = number == row ? column : -1;
    row = number;
  }

  private void readCell() throws IOException {
    String reference = xml.attribute("r");
    int next = reference.isEmpty() ? column + 1 : CellReference.column(reference);
    if (next <= column
        || next >= CellReference.COLUMNS
        || (!reference.isEmpty() && CellReference.row(reference) != row)) {
      throw xml.damaged("has the cell %.20s out of place in row %s".formatted(reference, row));
    }
    column = next;
    style = xml.number("s", 0);
    type = xml.attribute("t");
    stored = null;
    formula = null;
    String inline = null;
    while (xml.nextChild(IN_CELL)) {
      switch (xml.name()) {
        case "v" -> stored = xml.text();
        case "is" -> inline = CellText.read(xml);
        case "f" -> {
          spill = xml.attribute("t").equals("array") ? xml.attribute("ref") : "";
          formula = xml.text();
        }
        default -> {}
      }
    }
    if (inline != null) {
      type = "inlineStr";
      stored = inline;
    }
  }

  /** A program that writes formulas without calculating them stores nothing, or a 0. */
  private boolean isUncalculated() {
    if (formula == null || stored == null) {
      return formula != null;
    }
    boolean text = type.equals("str") || type.equals("inlineStr");
    return !text
        && (stored.isEmpty() || (workbook.awaitsCalculation() && isNumber() && stored.equals("0")));
  }

  private boolean isNumber() {
    return type.isEmpty() || type.equals("n");
  }

  @Override
  public Cell cell() throws IOException {
    Value value = isUncalculated() ? uncalculated() : value(requireNonNull(stored));
    return new Cell(row, column, value.type(), value.text());
  }

  private Value uncalculated() throws WorkbookException {
    String[] corners = spill.split(":", -1);
    if (corners.length > 1 && !corners[0].equals(corners[1])) {
      // The other cells have no formula of their own, and would pass for empty.
      throw new WorkbookException(
          "holds no results for the array formula in %.40s.".formatted(spill),
          "Recalculate and save it in a spreadsheet program.");
    }
    return new Value(CellType.UNCALCULATED, "=" + formula);
  }

  private Value value(String text) throws IOException {
    return switch (type) {
      case "", "n" -> workbook.number(text, style);
      case "s" -> new Value(CellType.TEXT, strings.get(xml.parseNumber(text)));
      case "inlineStr" -> new Value(CellType.TEXT, text);
      case "str" -> new Value(CellType.TEXT, CellText.unescape(text));
      case "e" -> new Value(CellType.ERROR, text);
      case "d" -> workbook.dates().ofIso(text, workbook.styles().of(style).meaning());
      case "b" ->
          switch (text.strip().toLowerCase(Locale.ROOT)) {
            case "1", "true" -> new Value(CellType.BOOLEAN, "TRUE");
            case "0", "false" -> new Value(CellType.BOOLEAN, "FALSE");
            default -> new Value(CellType.ERROR, text);
          };
      default ->
          throw xml.damaged("has a cell of the unknown type %.20s in row %s".formatted(type, row));
    };
  }

  private void finish() throws IOException {
    ended = true;
    if (xml.nextChild(IN_SHEET, "mergeCells")) {
      while (xml.nextChild(IN_LIST, "mergeCell")) {
        noteMerged(xml.attribute("ref"));
      }
    }
    xml.finish();
    strings.verify();
  }

  private void noteMerged(String range) {
    int lastRow = CellReference.row(range);
    if (lastRow > CellReference.row(range.split(":", -1)[0])
        && (lowestMerged == null || lastRow > lowestMerged.lastRow())) {
      lowestMerged = new MergedRange(range, lastRow);
    }
  }

  @Override
  public double fraction() {
    return xml.fraction();
  }

  @Override
  public Optional<MergedRange> lowestMergedRange() {
    return Optional.ofNullable(lowestMerged);
  }

  @Override
  public void close() throws IOException {
    try (xml) {
      strings.close();
    }
  }
}
