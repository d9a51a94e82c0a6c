package dev.sluice.internal.base;

import dev.sluice.internal.report.Reports;
import dev.sluice.report.Reject;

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

  public RecordError(String sqlState, String column, String message, CharSequence wayOut) {
    super(message, null, false, false);
    this.sqlState = sqlState;
    this.column = column;
    this.message = message;
    this.wayOut = Message.from(wayOut);
  }

  public static RecordError malformed(String message, CharSequence wayOut) {
    return new RecordError(MALFORMED, "", message, wayOut);
  }

  public RecordError in(String column) {
    return new RecordError(sqlState, column, message, wayOut);
  }

  public Reject at(String file, long line) {
    return new Reports.Reject(file, line, column, sqlState, message);
  }

  public Message wayOut() {
    return wayOut;
  }
}
