package dev.sluice.report;

/**
 * What is known of a load's rows. Inside the caller's transaction, read "written" for "committed".
 */
public enum CommitStatus {
  /** None is committed. */
  NOTHING,
  /** Some are committed, by this run or an earlier one. */
  PART,
  /** All are committed. What failed came after them. */
  ALL,
  /** The answer to a commit was lost, and the server could not be asked. */
  UNKNOWN
}
