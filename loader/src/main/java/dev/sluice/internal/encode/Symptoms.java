package dev.sluice.internal.encode;

import java.util.List;

/**
 * What is known of a bad record besides its error.
 *
 * @param values the value at fault as it was written, if one is, and then those that fail alike
 * @param tried how many of the input's first rows were tried; 0 if they were not
 * @param alike how many of those fail as this record does
 */
public record Symptoms(List<String> values, int tried, int alike) {
  public static final Symptoms NONE = new Symptoms(List.of(), 0, 0);

  public boolean areKnown() {
    return tried > 1;
  }

  public boolean affectMostRows() {
    return areKnown() && 2 * alike > tried;
  }

  /** Says whether setting such rows aside would leave next to none. */
  public boolean affectNearlyAllRows() {
    return areKnown() && 10 * alike >= 9 * tried;
  }
}
