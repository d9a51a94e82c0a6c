package dev.sluice.report;

import java.util.List;
import java.util.Optional;

/** The outcome of a load. For a failed load it counts only what is committed. */
public interface LoadReport {
  /** Returns what became of the records. */
  Counts counts();

  /** Returns the records set aside. */
  Rejects rejects();

  /** Returns the plan, unless the load failed before it had one. */
  Optional<LoadPlan> plan();

  /** Returns where the time went. */
  Timing timing();

  /** Returns how much was read and sent. */
  Traffic traffic();

  /** Returns, for the load of a schema, each table's report in the order of loading. */
  List<LoadReport> tables();

  /** Returns the number of records read. */
  default long read() {
    return counts().read();
  }

  /** Returns the number of records stored. */
  default long loaded() {
    return counts().loaded();
  }

  /** Returns the number of records set aside. */
  default long rejected() {
    return counts().rejected();
  }
}
