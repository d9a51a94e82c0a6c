package dev.sluice.excel;

/** Reads references such as {@code AB12}. A part that is missing or far too large gives -1. */
final class CellReference {
  static final int COLUMNS = 1 << 14;

  /** LibreOffice can have sixteen times the rows of Excel. */
  static final int ROWS = 1 << 24;

  private static final int LETTERS = 26;

  private CellReference() {}

  /** Returns the column, from 0. */
  static int column(String reference) {
    int number = 0;
    for (int at = 0; at < reference.length() && number <= COLUMNS; at++) {
      int letter = (reference.charAt(at) | 0x20) - 'a';
      if (letter < 0 || letter >= LETTERS) {
        break;
      }
      number = number * LETTERS + letter + 1;
    }
    return number > COLUMNS ? -1 : number - 1;
  }

  /** Returns the row, from 1. */
  static int row(String reference) {
    long number = 0;
    long place = 1;
    for (int at = reference.length() - 1; at >= 0 && place <= ROWS * 10L; at--, place *= 10) {
      int digit = reference.charAt(at) - '0';
      if (digit < 0 || digit > 9) {
        break;
      }
      number += digit * place;
    }
    return number < 1 || number > ROWS ? -1 : (int) number;
  }
}
