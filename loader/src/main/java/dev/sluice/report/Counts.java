package dev.sluice.report;

import dev.sluice.internal.report.Reports;

/** What became of the records. Each record is counted exactly once among the first five. */
public interface Counts {

  /** No records. */
  Counts NONE = new Reports.Counts(0, 0, 0, 0, 0, 0, 0);

  /** Returns the records stored, or found in the table just as they are by an upsert. */
  long loaded();

  /** Returns the bad records set aside. */
  long rejected();

  /** Returns the records that the filter left out. */
  long filtered();

  /** Returns the empty records. */
  long blank();

  /** Returns the records already loaded, superseded by another, or suppressed by a trigger. */
  long skipped();

  /** Returns the part of {@code loaded} that changed an existing row. */
  long updated();

  /** Returns the part of {@code loaded} that equalled an existing row. */
  long unchanged();

  /**
   * Returns the table's rows that a sync deleted. They are no records, so not part of {@code read}.
   */
  long deleted();

  /** Returns the number of records read, headers and titles aside. */
  long read();

  /** Returns the part of {@code loaded} that made a new row. */
  long inserted();

  /** Returns the sum of both counts. */
  Counts plus(Counts other);
}
