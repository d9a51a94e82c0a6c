package dev.sluice.internal.write;

/**
 * Rows that had to go in one statement, or in one kind of statement, turned out to need another.
 */
public final class StatementSplit extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public StatementSplit() {
    super("The rows need more than one statement.", null, false, false);
  }
}
