package dev.sluice.report;

import java.util.List;

/** What tuning found. */
public interface Tuning {
  /** Returns the table's qualified name. */
  String table();

  /** Returns the records in each run. */
  long sampleRows();

  /** Returns each setting measured, in one or two series that each begin with the defaults. */
  List<Trial> trials();

  /** Returns the setting to use: the defaults, unless another beat them by more than the noise. */
  Trial best();

  /** Returns the trial of the defaults. */
  default Trial defaults() {
    return trials().get(0);
  }

  /**
   * Returns one of the trials' speed as a multiple of the defaults' in its own series, since a
   * server's speed drifts from one series to the next.
   */
  default double gain(Trial trial) {
    int usual = trials().indexOf(trial);
    while (!trials().get(usual).label().startsWith(defaults().label())) {
      usual--;
    }
    return trial.rowsPerSecond() / trials().get(usual).rowsPerSecond();
  }
}
