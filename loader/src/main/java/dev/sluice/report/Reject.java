package dev.sluice.report;

import java.util.Locale;

/**
 * Why one record could not be loaded.
 *
 * @param file the input's name
 * @param line the physical line where the record begins, from 1
 * @param column the column at fault, or the empty string where no single one is
 * @param sqlState the server's SQLSTATE, or the one it would give for that kind of fault
 * @param message what is wrong, with the value
 */
public record Reject(String file, long line, String column, String sqlState, String message) {
  @Override
  public String toString() {
    String place = String.format(Locale.ROOT, "%s, line %,d", file, line);
    return place + (column.isEmpty() ? "" : ", column " + column) + ": " + message;
  }
}
