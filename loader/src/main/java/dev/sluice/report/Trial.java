package dev.sluice.report;

import static java.util.stream.Collectors.joining;

import dev.sluice.options.Method;
import dev.sluice.options.Setting;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** One choice of settings that tuning measured. */
public interface Trial {
  /**
   * Returns what was set, with each value as the command takes it. It is empty for the defaults.
   */
  Map<Setting, String> settings();

  /** Says whether it is of the second series, which measures the fastest settings afresh. */
  boolean isRecheck();

  /** Returns how rows travel. */
  Method method();

  /** Returns the flow settings, defaults filled in. */
  Batching batching();

  /** Returns the rows a second in each run, slowest first. */
  List<Double> rates();

  /** Returns how many batches the sample made. */
  long batches();

  /** Returns the input bytes in an average batch. */
  long bytesPerBatch();

  /** Returns how long the reader waited for room in the queue, in an average run. */
  Duration readerBlocked();

  /** Returns how long an average run took. */
  Duration elapsed();

  /** Returns the median rows a second. */
  default double rowsPerSecond() {
    return (rates().get((rates().size() - 1) / 2) + rates().get(rates().size() / 2)) / 2;
  }

  /** Returns the share of the time in which the reader waited for room in the queue. */
  default double blockedShare() {
    return (double) readerBlocked().toNanos() / elapsed().toNanos();
  }

  /** Returns the input bytes held with batches of the measured size, when the queue is full. */
  default long heldBytes() {
    return bytesPerBatch() * (batching().queueLimit() + batching().workers() + 1L);
  }

  /** Returns the command's flags for what was set. It is empty for the defaults. */
  default String flags() {
    return settings().entrySet().stream()
        .map(setting -> setting.getKey().flag() + " " + setting.getValue())
        .collect(joining(" "));
  }

  /** Returns how it differs from the defaults. */
  default String label() {
    return (settings().isEmpty() ? "defaults" : flags()) + (isRecheck() ? " again" : "");
  }
}
