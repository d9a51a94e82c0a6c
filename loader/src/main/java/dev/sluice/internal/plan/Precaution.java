package dev.sluice.internal.plan;

/** What an attempt does because an earlier one failed. A load only ever gains precautions. */
public enum Precaution {
  /** Ask the server about the values that no encoder checks, before they are sent. */
  CHECK_VALUES,
  /** Ask it about NOT NULL and the checks, before the rows are sent. */
  CHECK_ROWS,
  /** Leave --where and --set to INSERT, which does not judge the rows that it filters out. */
  TRANSFORM_BY_INSERT,
  NO_DEFERRAL,
  ONE_CONNECTION,
  /** Load nothing: send the batches that had no verdict again, to name the bad row. */
  LOCATE,
  /** That is done, and named no row. */
  LOCATED,
  /** Stage all rows, and find the bad ones as sets. */
  STAGE,
  /** Get the verdict on each batch before the next is sent. */
  SAVEPOINTS
}
