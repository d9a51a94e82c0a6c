package dev.sluice.cli;

import dev.sluice.TuningGrid;
import dev.sluice.options.Method;
import java.util.Locale;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** The values that {@code tune} tries, in every combination. */
final class TuneGridFlags extends FlagGroup {
  private final Flag<long[]> batchSizes =
      converted(
          "--batch-size",
          "N,N,...",
          numbers(new Units.Count()::convert),
          "The most records in a batch, as in 1000,10k,100k.");

  private final Flag<long[]> batchBytes =
      converted(
          "--batch-bytes",
          "SIZE,SIZE,...",
          numbers(Units::bytes),
          "The most input bytes in a batch, as in 256KB,1MB,4MB.");

  private final Flag<long[]> queueLimits =
      converted(
          "--queue-limit",
          "N,N,...",
          numbers(new Units.Count()::convert),
          "How many batches may wait before the reader blocks.");

  private final Flag<long[]> workers =
      converted(
          "--workers",
          "N,N,...",
          numbers(new Units.Count()::convert),
          "Threads that convert and send.");

  private final Flag<Method[]> methods =
      converted(
          "--method",
          "copy,insert",
          list -> items(list).map(TuneGridFlags::method).toArray(Method[]::new),
          "How rows travel.");

  TuneGridFlags() {
    super("Values to try");
  }

  TuningGrid grid() {
    TuningGrid grid = methods.apply(TuningGrid.empty(), TuningGrid::methods);
    grid = workers.apply(grid, TuningGrid::workers);
    grid = batchBytes.apply(grid, TuningGrid::batchBytes);
    grid = batchSizes.apply(grid, TuningGrid::batchSizes);
    return queueLimits.apply(grid, TuningGrid::queueLimits);
  }

  private static ITypeConverter<long[]> numbers(ToLongFunction<String> parser) {
    return list -> {
      if (list.matches(".*\\d,0\\d\\d.*")) {
        throw new TypeConversionException(
            "commas separate the values here, so write 10000 or 10k, not '" + list + "'");
      }
      return items(list).mapToLong(parser).toArray();
    };
  }

  private static Stream<String> items(String list) {
    return Stream.of(list.split(",", -1)).map(String::strip);
  }

  private static Method method(String name) {
    try {
      return Method.valueOf(name.toUpperCase(Locale.ROOT));
    } catch (IllegalArgumentException e) {
      throw new TypeConversionException("expected copy or insert, not '" + name + "'");
    }
  }
}
