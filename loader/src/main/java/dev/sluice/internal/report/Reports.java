package dev.sluice.internal.report;

import dev.sluice.options.Method;
import dev.sluice.options.Setting;
import java.io.Serializable;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/**
 * The records behind the public result types, out of callers' reach so that each can gain a field.
 * Each has its interface's name, which it prints. Those that a failure carries are serializable.
 */
@SuppressWarnings("SameNameButDifferent")
public final class Reports {
  private Reports() {}

  // Its interface has no default method, or the two would wait on each other's initialization.
  public record Counts(
      long loaded,
      long rejected,
      long filtered,
      long blank,
      long skipped,
      long updated,
      long unchanged,
      long deleted)
      implements dev.sluice.report.Counts, Serializable {
    public Counts(
        long loaded,
        long rejected,
        long filtered,
        long blank,
        long skipped,
        long updated,
        long unchanged) {
      this(loaded, rejected, filtered, blank, skipped, updated, unchanged, 0);
    }

    public static dev.sluice.report.Counts ofDeleted(long rows) {
      return new Counts(0, 0, 0, 0, 0, 0, 0, rows);
    }

    @Override
    public long read() {
      return loaded + rejected + filtered + blank + skipped;
    }

    @Override
    public long inserted() {
      return loaded - updated - unchanged;
    }

    @Override
    public dev.sluice.report.Counts plus(dev.sluice.report.Counts other) {
      return new Counts(
          loaded + other.loaded(),
          rejected + other.rejected(),
          filtered + other.filtered(),
          blank + other.blank(),
          skipped + other.skipped(),
          updated + other.updated(),
          unchanged + other.unchanged(),
          deleted + other.deleted());
    }
  }

  public record LoadReport(
      dev.sluice.report.Counts counts,
      dev.sluice.report.Rejects rejects,
      Optional<dev.sluice.report.LoadPlan> plan,
      dev.sluice.report.Timing timing,
      dev.sluice.report.Traffic traffic,
      List<dev.sluice.report.LoadReport> tables)
      implements dev.sluice.report.LoadReport, Serializable {
    private Object writeReplace() {
      return new SerialReport(counts, rejects, plan.orElse(null), timing, traffic, tables);
    }
  }

  private record SerialReport(
      dev.sluice.report.Counts counts,
      dev.sluice.report.Rejects rejects,
      dev.sluice.report.@Nullable LoadPlan plan,
      dev.sluice.report.Timing timing,
      dev.sluice.report.Traffic traffic,
      List<dev.sluice.report.LoadReport> tables)
      implements Serializable {
    private Object readResolve() {
      return new LoadReport(counts, rejects, Optional.ofNullable(plan), timing, traffic, tables);
    }
  }

  public record LoadPlan(
      String table,
      Method method,
      int connections,
      boolean defersIndexes,
      boolean merges,
      dev.sluice.report.Batching batching,
      String reason)
      implements dev.sluice.report.LoadPlan, Serializable {}

  /** {@code ownPlace} is empty where the line says it all. */
  public record Reject(
      String file,
      long line,
      String ownPlace,
      String column,
      String sqlState,
      String message,
      Optional<Object> record)
      implements dev.sluice.report.Reject, Serializable {
    public Reject(String file, long line, String column, String sqlState, String message) {
      this(file, line, "", column, sqlState, message, Optional.empty());
    }

    /** Returns the reject with its place in other words than a line's number. */
    public static dev.sluice.report.Reject at(String place, dev.sluice.report.Reject reject) {
      return new Reject(
          reject.file(),
          reject.line(),
          place,
          reject.column(),
          reject.sqlState(),
          reject.message(),
          reject.record());
    }

    /** Returns the reject with the object that it stands for. */
    public static dev.sluice.report.Reject ofRecord(
        dev.sluice.report.Reject reject, @Nullable Object object) {
      return new Reject(
          reject.file(),
          reject.line(),
          "",
          reject.column(),
          reject.sqlState(),
          reject.message(),
          Optional.ofNullable(object));
    }

    @Override
    public String place() {
      return ownPlace.isEmpty()
          ? String.format(Locale.ROOT, "%s %,d", record.isPresent() ? "number" : "line", line)
          : ownPlace;
    }

    @Override
    public String toString() {
      return file
          + ", "
          + place()
          + (column.isEmpty() ? "" : ", column " + column)
          + ": "
          + message
          + record
              .map(object -> " The record is " + String.format(Locale.ROOT, "%.300s", object))
              .orElse("");
    }

    private Object writeReplace() {
      return new SerialReject(file, line, ownPlace, column, sqlState, message);
    }
  }

  /** The caller's object is left behind, since it may not be serializable. */
  private record SerialReject(
      String file, long line, String ownPlace, String column, String sqlState, String message)
      implements Serializable {
    private Object readResolve() {
      return new Reject(file, line, ownPlace, column, sqlState, message, Optional.empty());
    }
  }

  public record Rejects(
      List<Path> files, Map<String, Long> causes, List<dev.sluice.report.Reject> examples)
      implements dev.sluice.report.Rejects, Serializable {
    private Object writeReplace() {
      return new SerialRejects(files.stream().map(Path::toString).toList(), causes, examples);
    }
  }

  private record SerialRejects(
      List<String> files, Map<String, Long> causes, List<dev.sluice.report.Reject> examples)
      implements Serializable {
    private Object readResolve() {
      return new Rejects(files.stream().map(Path::of).toList(), causes, examples);
    }
  }

  public record Timing(
      Duration elapsed,
      Duration readerBlocked,
      Duration workersIdle,
      Duration converting,
      Duration sending,
      Duration throttled)
      implements dev.sluice.report.Timing, Serializable {}

  public record Traffic(long bytes, long binaryBatches, long textBatches)
      implements dev.sluice.report.Traffic, Serializable {}

  public record Batching(int batchSize, int batchBytes, int queueLimit, int workers)
      implements dev.sluice.report.Batching, Serializable {}

  public record Progress(
      String phase,
      long records,
      long bytes,
      OptionalDouble fraction,
      long rejected,
      int queued,
      int queueLimit,
      Duration elapsed)
      implements dev.sluice.report.Progress {}

  public record Preview(
      dev.sluice.report.LoadPlan plan,
      Optional<String> ddl,
      dev.sluice.report.ResultTable firstRows,
      Optional<dev.sluice.report.Counts> counts,
      List<dev.sluice.report.Preview> tables)
      implements dev.sluice.report.Preview {}

  public record ResultTable(List<String> columns, List<List<Optional<String>>> rows)
      implements dev.sluice.report.ResultTable {}

  public record ColumnType(
      String sql, String name, Optional<dev.sluice.report.ColumnType> element, boolean isJson)
      implements dev.sluice.report.ColumnType {}

  public record Trial(
      Map<Setting, String> settings,
      boolean isRecheck,
      Method method,
      dev.sluice.report.Batching batching,
      List<Double> rates,
      long batches,
      long bytesPerBatch,
      Duration readerBlocked,
      Duration elapsed)
      implements dev.sluice.report.Trial {}

  public record Tuning(
      dev.sluice.report.LoadPlan plan,
      String server,
      long sampleRows,
      List<dev.sluice.report.Trial> trials,
      dev.sluice.report.Trial best,
      List<String> notes)
      implements dev.sluice.report.Tuning {}
}
