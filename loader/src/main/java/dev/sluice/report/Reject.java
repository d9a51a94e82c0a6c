package dev.sluice.report;

import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Why one record could not be loaded.
 *
 * @param file the input's name
 * @param line the physical line where the record begins, or the number of a Java record; from 1
 * @param column the column at fault, or the empty string where no single one is
 * @param sqlState the server's SQLSTATE, or the one it would give for that kind of fault
 * @param message what is wrong, with the value
 * @param record the object, if the source is of Java records and it could be kept
 */
public record Reject(
    String file,
    long line,
    String column,
    String sqlState,
    String message,
    Optional<Object> record) {

  /** Creates the reject of a line of text. */
  public Reject(String file, long line, String column, String sqlState, String message) {
    this(file, line, column, sqlState, message, Optional.empty());
  }

  /** Returns this with the object that it stands for. */
  public Reject ofRecord(@Nullable Object object) {
    return new Reject(file, line, column, sqlState, message, Optional.ofNullable(object));
  }

  @Override
  public String toString() {
    String place =
        String.format(
            Locale.ROOT, "%s, %s %,d", file, record.isPresent() ? "number" : "line", line);
    return place
        + (column.isEmpty() ? "" : ", column " + column)
        + ": "
        + message
        + record
            .map(object -> " The record is " + String.format(Locale.ROOT, "%.300s", object))
            .orElse("");
  }
}
