package dev.sluice.internal.base;

import dev.sluice.internal.report.Reports;
import dev.sluice.report.Reject;
import org.jspecify.annotations.Nullable;

/** What is wrong with one record. It has no stack trace, since bad rows can come by the million. */
public final class RecordError extends RuntimeException {
  public static final String MALFORMED = "22P04";
  public static final String BAD_BYTES = "22021";
  public static final String BAD_VALUE = "22P02";
  private static final long serialVersionUID = 1L;

  private final String sqlState;
  private final String column;
  private final String message;
  private final Message wayOut;
  private final @Nullable String value;

  public RecordError(String sqlState, String column, String message, CharSequence wayOut) {
    this(sqlState, column, message, wayOut, null);
  }

  private RecordError(
      String sqlState, String column, String message, CharSequence wayOut, @Nullable String value) {
    super(message, null, false, false);
    this.value = value;
    this.sqlState = sqlState;
    this.column = column;
    this.message = message;
    this.wayOut = Message.from(wayOut);
  }

  public static RecordError malformed(String message, CharSequence wayOut) {
    return new RecordError(MALFORMED, "", message, wayOut);
  }

  public RecordError in(String column) {
    return new RecordError(sqlState, column, message, wayOut, value);
  }

  /** Returns it with the value at fault, as it was written. */
  public RecordError about(String written) {
    return new RecordError(sqlState, column, message, wayOut, written);
  }

  public @Nullable String value() {
    return value;
  }

  /** Says whether both are faults of one kind in one column. */
  public boolean isLike(RecordError other) {
    return column.equals(other.column)
        && (sqlState.equals(other.sqlState) || (value != null && other.value != null));
  }

  public Reject at(String file, long line) {
    return new Reports.Reject(file, line, column, sqlState, message);
  }

  public Message wayOut() {
    return wayOut;
  }
}
