package dev.sluice.internal.load;

import dev.sluice.internal.plan.Fact;
import dev.sluice.internal.plan.Facts;

/** What an attempt is for. */
enum Purpose {
  LOAD,
  /** To show the plan and the first rows. */
  GLANCE,
  /** To stage the whole input, and count what it would do. */
  FORECAST;

  Facts addTo(Facts facts) {
    return facts
        .with(Fact.DRY_RUN, this != LOAD)
        .with(Fact.GLANCE, this == GLANCE)
        .with(Fact.FORECAST, this == FORECAST);
  }
}
