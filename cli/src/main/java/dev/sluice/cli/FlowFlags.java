package dev.sluice.cli;

import dev.sluice.Loader;
import dev.sluice.options.Method;
import dev.sluice.options.OptionException;
import java.time.Duration;
import java.util.Locale;
import picocli.CommandLine.TypeConversionException;

/** How batches flow from the reader to the server. */
final class FlowFlags extends FlagGroup {
  private final Flag<Long> batchSize =
      converted(
          "--batch-size",
          "N",
          new Units.Count(),
          "The most records in a batch. Default: 100,000, or 400,000 for a stream or --commit batch; fewer for a wide table.");

  private final Flag<Long> batchBytes =
      converted(
          "--batch-bytes",
          "SIZE",
          new Units.Size(),
          "The most input bytes in a batch. Default: 1MB; 4MB for a stream or with --commit batch; less in a small heap.");

  private final Flag<Long> queueLimit =
      converted(
          "--queue-limit",
          "N",
          new Units.Count(),
          "How many batches may wait before the reader blocks. Default: one for each worker, and at least 2.");

  private final Flag<Long> workers =
      converted(
          "--workers",
          "N",
          new Units.Count(),
          "Threads that convert and send, each with a connection if the plan allows. Default: one for each core, from 2 to 8.");

  private final Flag<Method> method =
      value(
          "--method",
          "copy|insert",
          Method.class,
          "How rows travel. Default: copy, or insert where COPY cannot work.");

  private final Flag<String> maxRate =
      value(
          "--max-rate",
          "RATE",
          String.class,
          "Rows a second (50000, 50k), or bytes a second (10MB).");

  private final Flag<Duration> flushInterval =
      converted(
          "--flush-interval",
          "TIME",
          new Units.Time(),
          "Send a partial batch of a slow stream after this long (500ms, 1s).");

  FlowFlags() {
    super("Flow");
  }

  Loader apply(Loader base) {
    Loader loader = batchSize.apply(base, Loader::batchSize);
    loader = batchBytes.apply(loader, Loader::batchBytes);
    loader = queueLimit.apply(loader, Loader::queueLimit);
    loader = workers.apply(loader, Loader::workers);
    loader = method.apply(loader, Loader::method);
    loader = maxRate.apply(loader, FlowFlags::withRate);
    return flushInterval.apply(loader, Loader::flushInterval);
  }

  private static Loader withRate(Loader loader, String rate) {
    String amount = rate.toLowerCase(Locale.ROOT).replaceFirst("/s$", "");
    try {
      return amount.endsWith("b")
          ? loader.maxBytesPerSecond((double) Units.bytes(amount))
          : loader.maxRowsPerSecond(Units.count(amount));
    } catch (TypeConversionException e) {
      throw new OptionException(
          "--max-rate must be rows a second, such as 50000, or bytes a second, such as 10MB, not '"
              + rate
              + "'.");
    }
  }
}
