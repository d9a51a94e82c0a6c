package dev.sluice.report;

import dev.sluice.options.Method;
import java.util.List;
import java.util.Locale;

/** One setting that tuning measured. */
public interface Trial {
  /** Returns how it differs from the defaults. */
  String label();

  /** Returns how rows travel. */
  Method method();

  /** Returns the flow settings. */
  Batching batching();

  /** Returns the rows a second in each run, slowest first. */
  List<Double> rates();

  /** Returns the median rows a second. */
  default double rowsPerSecond() {
    return (rates().get((rates().size() - 1) / 2) + rates().get(rates().size() / 2)) / 2;
  }

  /** Returns the command's flags for this setting. */
  default String flags() {
    int bytes = batching().batchBytes();
    String size =
        bytes % (1 << 20) == 0
            ? (bytes >> 20) + "MB"
            : bytes % 1024 == 0 ? (bytes >> 10) + "KB" : Integer.toString(bytes);
    return "--workers "
        + batching().workers()
        + " --batch-size "
        + batching().batchSize()
        + " --batch-bytes "
        + size
        + " --queue-limit "
        + batching().queueLimit()
        + " --method "
        + method().name().toLowerCase(Locale.ROOT);
  }
}
