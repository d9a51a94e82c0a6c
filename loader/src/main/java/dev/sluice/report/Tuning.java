package dev.sluice.report;

import java.util.List;

/**
 * What tuning found.
 *
 * @param table the table's qualified name
 * @param sampleRows the records in each run
 * @param trials each setting measured, the defaults first
 * @param best the setting to use: the defaults, unless another beat them by more than the noise
 */
public record Tuning(String table, long sampleRows, List<Trial> trials, Trial best) {
  /** Returns the trial of the defaults. */
  public Trial defaults() {
    return trials.get(0);
  }
}
