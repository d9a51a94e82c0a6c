package dev.sluice.internal.mapping;

/** The most rows that a sync may delete: a number of them, or a percentage of the table. */
public record DeleteLimit(double amount, boolean isPercentage) {
  /** A snapshot that lacks more is far more often cut off than meant. */
  public static final DeleteLimit HALF = new DeleteLimit(50, true);

  /** Returns how many rows the table must have for so many to be deleted. */
  public long rowsNeededFor(long deletes) {
    if (isPercentage) {
      return deletes == 0 ? 0 : (long) Math.ceil(deletes * 100.0 / amount);
    }
    return deletes <= amount ? 0 : Long.MAX_VALUE;
  }
}
