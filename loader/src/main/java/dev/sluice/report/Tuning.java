package dev.sluice.report;

import java.util.List;

/**
 * What tuning found.
 *
 * @param table the table's qualified name
 * @param sampleRows the records in each run
 * @param trials each setting measured, in one or two series that each begin with the defaults
 * @param best the setting to use: the defaults, unless another beat them by more than the noise
 */
public record Tuning(String table, long sampleRows, List<Trial> trials, Trial best) {
  /** Returns the trial of the defaults. */
  public Trial defaults() {
    return trials.get(0);
  }

  /**
   * Returns one of the trials' speed as a multiple of the defaults' in its own series, since a
   * server's speed drifts from one series to the next.
   */
  public double gain(Trial trial) {
    int usual = trials.indexOf(trial);
    while (!trials.get(usual).label().startsWith(defaults().label())) {
      usual--;
    }
    return trial.rowsPerSecond() / trials.get(usual).rowsPerSecond();
  }
}
