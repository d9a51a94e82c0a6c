package dev.sluice.report;

import dev.sluice.options.Method;

/** How a load is carried out, and why. */
public interface LoadPlan {
  /** Returns the table's qualified name. */
  String table();

  /** Returns how rows travel. */
  Method method();

  /** Returns the most connections that write. */
  int connections();

  /** Says whether indexes or foreign keys are dropped, and made again after the rows. */
  boolean defersIndexes();

  /** Says whether existing rows are updated by key. */
  boolean merges();

  /** Returns the flow settings. */
  Batching batching();

  /** Returns the plan and its reason, in one line. */
  String reason();
}
