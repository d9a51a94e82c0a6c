package dev.sluice.cli;

import dev.sluice.Loader;
import dev.sluice.options.Method;
import dev.sluice.options.OptionException;
import java.time.Duration;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** How batches flow from the reader to the server. */
final class FlowFlags {
  @Option(
      names = "--batch-size",
      paramLabel = "N",
      converter = Units.Count.class,
      description = "The most records in a batch. Default: 100,000; fewer for a wide table.")
  @Nullable Long batchSize;

  @Option(
      names = "--batch-bytes",
      paramLabel = "SIZE",
      converter = Units.Size.class,
      description =
          "The most input bytes in a batch. Default: 1MB; 4MB for a stream or with --commit batch; less in a small heap.")
  @Nullable Long batchBytes;

  @Option(
      names = "--queue-limit",
      paramLabel = "N",
      converter = Units.Count.class,
      description =
          "How many batches may wait before the reader blocks. Default: one for each worker.")
  @Nullable Long queueLimit;

  @Option(
      names = "--workers",
      paramLabel = "N",
      converter = Units.Count.class,
      description =
          "Threads that convert and send, each with a connection if the plan allows. Default: one for each core, from 2 to 8.")
  @Nullable Long workers;

  @Option(
      names = "--method",
      paramLabel = "copy|insert",
      description = "How rows travel. Default: copy, or insert where COPY cannot work.")
  @Nullable Method method;

  @Option(
      names = "--max-rate",
      paramLabel = "RATE",
      description = "Rows a second (50000, 50k), or bytes a second (10MB).")
  @Nullable String maxRate;

  @Option(
      names = "--flush-interval",
      paramLabel = "TIME",
      converter = Units.Time.class,
      description = "Send a partial batch of a slow stream after this long (500ms, 1s).")
  @Nullable Duration flushInterval;

  Loader apply(Loader base) {
    Loader loader = Flags.given(base, batchSize, Loader::batchSize);
    loader = Flags.given(loader, batchBytes, Loader::batchBytes);
    loader = Flags.given(loader, queueLimit, Loader::queueLimit);
    loader = Flags.given(loader, workers, Loader::workers);
    loader = Flags.given(loader, method, Loader::method);
    loader = Flags.given(loader, maxRate, FlowFlags::withRate);
    return Flags.given(loader, flushInterval, Loader::flushInterval);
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
