package dev.sluice.report;

import java.util.Optional;

/**
 * The outcome of a load. For a failed load it counts only what is committed.
 *
 * @param counts what became of the records
 * @param rejects the records set aside
 * @param plan the plan, unless the load failed before it had one
 * @param timing where the time went
 * @param traffic how much was read and sent
 */
public record LoadReport(
    Counts counts, Rejects rejects, Optional<LoadPlan> plan, Timing timing, Traffic traffic) {
  /** Returns the number of records read. */
  public long read() {
    return counts.read();
  }

  /** Returns the number of records stored. */
  public long loaded() {
    return counts.loaded();
  }

  /** Returns the number of records set aside. */
  public long rejected() {
    return counts.rejected();
  }
}
