package dev.sluice.internal.load;

/** What an attempt is for. */
enum Purpose {
  LOAD,
  /** To show the plan and the first rows. */
  GLANCE,
  /** To stage the whole input, and count what it would do. */
  FORECAST;

  boolean isDryRun() {
    return this != LOAD;
  }
}
