package dev.sluice.spi;

import java.io.IOException;

/** A document cannot be loaded as it is, and its owner can do something about that. */
public final class WorkbookException extends IOException {
  private static final long serialVersionUID = 1L;

  private final String wayOut;

  /**
   * Creates the exception.
   *
   * @param problem the rest of a sentence that begins with the file's name
   * @param wayOut a sentence that says what to do
   */
  public WorkbookException(String problem, String wayOut) {
    super(problem);
    this.wayOut = wayOut;
  }

  /** Returns what to do. */
  public String wayOut() {
    return wayOut;
  }
}
