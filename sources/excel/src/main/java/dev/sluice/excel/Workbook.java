package dev.sluice.excel;

import dev.sluice.spi.WorkbookReader.CellType;
import dev.sluice.spi.WorkbookReader.Parts;

/**
 * What the sheets of a workbook share.
 *
 * @param sharedStrings the name of that part, which may be missing
 * @param awaitsCalculation whether the writer asks that the formulas be calculated on opening
 */
record Workbook(
    Parts parts, String sharedStrings, Styles styles, DateSystem dates, boolean awaitsCalculation) {

  /** Returns what a stored number is, given the cell's style. */
  Value number(String stored, int style) {
    NumberFormat format = styles.of(style);
    if (format.meaning() != NumberFormat.Meaning.NUMBER) {
      return dates.ofSerial(stored, format.meaning());
    }
    String number = Numbers.spell(stored);
    if (number == null) {
      // Such as NaN, or INF.
      return new Value(CellType.ERROR, stored);
    }
    String code = format.asCode(number);
    return code == null ? new Value(CellType.NUMBER, number) : new Value(CellType.TEXT, code);
  }
}
