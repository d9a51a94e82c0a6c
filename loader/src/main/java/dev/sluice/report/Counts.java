package dev.sluice.report;

/**
 * What became of the records. Each record is counted exactly once among the first five.
 *
 * @param loaded records stored, or found in the table just as they are by an upsert
 * @param rejected bad records set aside
 * @param filtered records that the filter left out
 * @param blank empty records
 * @param skipped records already loaded, superseded by another, or suppressed by a trigger
 * @param updated the part of {@code loaded} that changed an existing row
 * @param unchanged the part of {@code loaded} that equalled an existing row
 */
public record Counts(
    long loaded,
    long rejected,
    long filtered,
    long blank,
    long skipped,
    long updated,
    long unchanged) {
  /** No records. */
  public static final Counts NONE = new Counts(0, 0, 0, 0, 0, 0, 0);

  /** Returns the number of records read, headers and titles aside. */
  public long read() {
    return loaded + rejected + filtered + blank + skipped;
  }

  /** Returns the part of {@code loaded} that made a new row. */
  public long inserted() {
    return loaded - updated - unchanged;
  }

  /** Returns the sum of both counts. */
  public Counts plus(Counts other) {
    return new Counts(
        loaded + other.loaded,
        rejected + other.rejected,
        filtered + other.filtered,
        blank + other.blank,
        skipped + other.skipped,
        updated + other.updated,
        unchanged + other.unchanged);
  }
}
