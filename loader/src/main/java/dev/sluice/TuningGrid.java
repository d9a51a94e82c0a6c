package dev.sluice;

import dev.sluice.internal.base.Words;
import dev.sluice.internal.plan.Compatibility;
import dev.sluice.options.Method;
import dev.sluice.options.Setting;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The values for {@link Loader#tune(java.time.Duration, TuningGrid)} to try, in every combination.
 * A setting with no values stays as the loader has it. A grid is immutable.
 *
 * <pre>{@code
 * TuningGrid.empty().batchSizes(1_000, 10_000, 100_000).queueLimits(1, 4, 16)
 * }</pre>
 */
public final class TuningGrid {
  private static final int MOST_CELLS = 200;

  private final Map<Setting, List<?>> axes;

  private TuningGrid(Map<Setting, List<?>> axes) {
    this.axes = axes;
  }

  /** Returns the grid with no values, for which Sluice chooses what to try. */
  public static TuningGrid empty() {
    return new TuningGrid(Map.of());
  }

  /** Sets the values of {@link Loader#batchSize}. */
  public TuningGrid batchSizes(long... records) {
    return with(Setting.BATCH_SIZE, records);
  }

  /** Sets the values of {@link Loader#batchBytes}. */
  public TuningGrid batchBytes(long... bytes) {
    return with(Setting.BATCH_BYTES, bytes);
  }

  /** Sets the values of {@link Loader#queueLimit}. */
  public TuningGrid queueLimits(long... batches) {
    return with(Setting.QUEUE_LIMIT, batches);
  }

  /** Sets the values of {@link Loader#workers}. */
  public TuningGrid workers(long... threads) {
    return with(Setting.WORKERS, threads);
  }

  /** Sets the values of {@link Loader#method}. */
  public TuningGrid methods(Method... methods) {
    return with(Setting.METHOD, List.of(methods));
  }

  /** Returns every combination. The setting that was given last changes fastest. */
  List<FlowChoice> cells() {
    List<FlowChoice> cells = List.of(FlowChoice.DEFAULTS);
    for (var axis : axes.entrySet()) {
      cells =
          cells.stream()
              .flatMap(
                  cell -> axis.getValue().stream().map(value -> cell.with(axis.getKey(), value)))
              .toList();
    }
    return axes.isEmpty() ? List.of() : cells;
  }

  private TuningGrid with(Setting setting, long[] values) {
    return with(setting, Arrays.stream(values).boxed().toList());
  }

  private TuningGrid with(Setting setting, List<?> values) {
    Map<Setting, List<?>> changed = new LinkedHashMap<>(axes);
    changed.put(setting, values.stream().distinct().toList());
    changed.values().removeIf(List::isEmpty);
    long cells = changed.values().stream().mapToLong(List::size).reduce(1, (a, b) -> a * b);
    Compatibility.refuse(
        cells > MOST_CELLS,
        "Tuning measures at most %s combinations, and these values make %s."
            .formatted(MOST_CELLS, Words.count(cells)));
    return new TuningGrid(changed);
  }
}
