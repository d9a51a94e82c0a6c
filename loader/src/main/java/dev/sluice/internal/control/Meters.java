package dev.sluice.internal.control;

import dev.sluice.internal.encode.Payload;
import dev.sluice.internal.report.Reports;
import dev.sluice.internal.source.BatchReader;
import dev.sluice.report.Counts;
import dev.sluice.report.LoadReport;
import dev.sluice.report.Progress;
import dev.sluice.report.Timing;
import dev.sluice.report.Traffic;
import dev.sluice.sink.BufferedDataSink;
import dev.sluice.sink.SinkStats;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The counters behind progress and the report's timing. Any thread may update them. */
public final class Meters {
  private final AtomicLong converting = new AtomicLong();
  private final AtomicLong working = new AtomicLong();
  private final AtomicLong throttled = new AtomicLong();
  private final AtomicLong binaryBatches = new AtomicLong();
  private final AtomicLong textBatches = new AtomicLong();
  private final AtomicLong records = new AtomicLong();
  private final AtomicLong bytes = new AtomicLong();
  private final long start = System.nanoTime();
  private volatile String phase = "preparing";
  private volatile @Nullable Pass pass;

  /** One reading of the input. */
  public record Pass(BufferedDataSink<?> sink, BatchReader reader, int queueLimit, long start) {}

  public void phase(String name) {
    phase = name;
  }

  public void begin(Pass next) {
    Stream.of(converting, working, throttled, binaryBatches, textBatches, records, bytes)
        .forEach(counter -> counter.set(0));
    pass = next;
  }

  public void throttled(long nanos) {
    throttled.addAndGet(nanos);
  }

  public void finished(int size, int length, long nanos) {
    records.addAndGet(size);
    bytes.addAndGet(length);
    working.addAndGet(nanos);
  }

  public void converted(Payload payload, long nanos) {
    converting.addAndGet(nanos);
    (payload.isBinary() ? binaryBatches : textBatches).incrementAndGet();
  }

  public Progress progress(long rejected) {
    Pass now = pass;
    if (now == null) {
      return new Reports.Progress(phase, 0, 0, OptionalDouble.empty(), 0, 0, 0, since(start));
    }

    return new Reports.Progress(
        phase,
        records.get(),
        bytes.get(),
        now.reader().fraction(),
        rejected,
        now.sink().stats().queued(),
        now.queueLimit(),
        since(now.start()));
  }

  public Timing timing() {
    Pass now = pass;
    Optional<SinkStats> stats = Optional.ofNullable(now).map(running -> running.sink().stats());
    return new Reports.Timing(
        since(start),
        stats.map(SinkStats::producerBlocked).orElse(Duration.ZERO),
        stats.map(SinkStats::workersIdle).orElse(Duration.ZERO),
        Duration.ofNanos(converting.get()),
        Duration.ofNanos(Math.max(working.get() - converting.get(), 0)),
        Duration.ofNanos(throttled.get()));
  }

  public Traffic traffic() {
    return new Reports.Traffic(bytes.get(), binaryBatches.get(), textBatches.get());
  }

  private static Duration since(long nanos) {
    return Duration.ofNanos(System.nanoTime() - nanos);
  }

  /** Returns the report of work that has loaded nothing. */
  public LoadReport idleReport() {
    return new Reports.LoadReport(
        Counts.NONE,
        new Reports.Rejects(List.of(), Map.of(), List.of()),
        Optional.empty(),
        timing(),
        traffic(),
        List.of());
  }
}
