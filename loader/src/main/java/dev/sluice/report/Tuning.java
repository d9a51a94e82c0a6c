package dev.sluice.report;

import java.util.List;

/** What tuning found. */
public interface Tuning {
  /** Returns the plan that the real load has with the defaults. */
  LoadPlan plan();

  /** Returns the server's version and address, and the database. */
  String server();

  /** Returns the records in each run. */
  long sampleRows();

  /** Returns each setting measured, in one or two series that each begin with the defaults. */
  List<Trial> trials();

  /** Returns the setting to use: the defaults, unless another beat them by more than the noise. */
  Trial best();

  /** Returns what was left out, and where the runs differed from the real load. */
  List<String> notes();

  /** Returns the table's qualified name. */
  default String table() {
    return plan().table();
  }

  /** Returns the trial of the defaults. */
  default Trial defaults() {
    return trials().getFirst();
  }

  /**
   * Returns one of the trials' speed as a multiple of the defaults' in its own series, since a
   * server's speed drifts from one series to the next.
   */
  default double gain(Trial trial) {
    Trial usual =
        trials().stream()
            .filter(other -> other.isRecheck() == trial.isRecheck())
            .findFirst()
            .orElseThrow();
    return trial.rowsPerSecond() / usual.rowsPerSecond();
  }
}
