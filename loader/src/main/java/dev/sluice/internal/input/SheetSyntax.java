package dev.sluice.internal.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.internal.base.Bytes;
import dev.sluice.spi.WorkbookReader.Cell;

/**
 * How a sheet is written as text. Each row is one line, so that a line's number is its row's. Tabs
 * separate the cells, up to the last that holds something. Such a cell is a letter for its type,
 * and then its text, with backslash escapes for tabs, line breaks and backslashes.
 *
 * <p>The ledger holds checksums of this text, so a change stops earlier loads from resuming.
 */
public final class SheetSyntax {
  public static final byte TEXT = 's';
  public static final byte NUMBER = 'n';
  public static final byte BOOLEAN = 'b';
  public static final byte DATE_TIME = 'd';
  public static final byte DURATION = 'p';
  public static final byte ERROR = 'e';
  public static final byte UNCALCULATED = 'f';
  public static final byte IMPOSSIBLE_DATE = 'x';

  private static final int LETTERS = 26;

  private SheetSyntax() {}

  static void put(Cell cell, Bytes out) {
    out.put(
        switch (cell.type()) {
          case TEXT -> TEXT;
          case NUMBER -> NUMBER;
          case BOOLEAN -> BOOLEAN;
          case DATE_TIME -> DATE_TIME;
          case DURATION -> DURATION;
          case ERROR -> ERROR;
          case UNCALCULATED -> UNCALCULATED;
          case IMPOSSIBLE_DATE -> IMPOSSIBLE_DATE;
        });
    byte[] text = cell.text().getBytes(UTF_8);
    int pending = 0;
    for (int at = 0; at < text.length; at++) {
      int escape =
          switch (text[at]) {
            case '\t' -> 't';
            case '\n' -> 'n';
            case '\r' -> 'r';
            case '\\' -> '\\';
            default -> 0;
          };
      if (escape != 0) {
        out.put(text, pending, at);
        out.put('\\');
        out.put(escape);
        pending = at + 1;
      }
    }
    out.put(text, pending, text.length);
  }

  /** Returns the letters of a column: A for 0, AA for 26. */
  public static String letters(int column) {
    return (column < LETTERS ? "" : letters(column / LETTERS - 1))
        + (char) ('A' + column % LETTERS);
  }
}
