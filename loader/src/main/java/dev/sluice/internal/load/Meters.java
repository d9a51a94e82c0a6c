package dev.sluice.internal.load;

import dev.sluice.internal.encode.Payload;
import dev.sluice.internal.format.Block;
import dev.sluice.internal.format.BlockReader;
import dev.sluice.report.Progress;
import dev.sluice.report.Timing;
import dev.sluice.report.Traffic;
import dev.sluice.sink.BufferedDataSink;
import dev.sluice.sink.SinkStats;
import java.time.Duration;
import java.util.OptionalDouble;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The counters behind progress and the report's timing. Any thread may update them. */
final class Meters {
  final AtomicLong converting = new AtomicLong();
  final AtomicLong working = new AtomicLong();
  final AtomicLong throttled = new AtomicLong();
  final AtomicLong binaryBatches = new AtomicLong();
  final AtomicLong textBatches = new AtomicLong();
  private final AtomicLong records = new AtomicLong();
  private final AtomicLong bytes = new AtomicLong();
  private final long start = System.nanoTime();
  private volatile String phase = "preparing";
  private volatile @Nullable Pass pass;

  /** One reading of the input. */
  record Pass(
      BufferedDataSink<?> sink, BlockReader reader, long size, int queueLimit, long start) {}

  void phase(String name) {
    phase = name;
  }

  void begin(Pass next) {
    Stream.of(converting, working, throttled, binaryBatches, textBatches, records, bytes)
        .forEach(counter -> counter.set(0));
    pass = next;
  }

  void finished(Block block, long nanos) {
    records.addAndGet(block.count());
    bytes.addAndGet(block.length());
    working.addAndGet(nanos);
  }

  void converted(Payload payload, long nanos) {
    converting.addAndGet(nanos);
    (payload.isBinary() ? binaryBatches : textBatches).incrementAndGet();
  }

  Progress progress(long rejected) {
    Pass now = pass;
    if (now == null) {
      return new Progress(phase, 0, 0, OptionalDouble.empty(), 0, 0, 0, since(start));
    }
    OptionalDouble fraction =
        now.size() > 0
            ? OptionalDouble.of(Math.min((double) now.reader().consumed() / now.size(), 1))
            : OptionalDouble.empty();
    return new Progress(
        phase,
        records.get(),
        bytes.get(),
        fraction,
        rejected,
        now.sink().stats().queued(),
        now.queueLimit(),
        since(now.start()));
  }

  Timing timing() {
    Pass now = pass;
    SinkStats stats =
        now == null ? new SinkStats(0, 0, 0, Duration.ZERO, Duration.ZERO) : now.sink().stats();
    return new Timing(
        since(start),
        stats.producerBlocked(),
        stats.workersIdle(),
        Duration.ofNanos(converting.get()),
        Duration.ofNanos(Math.max(working.get() - converting.get(), 0)),
        Duration.ofNanos(throttled.get()));
  }

  Traffic traffic() {
    return new Traffic(bytes.get(), binaryBatches.get(), textBatches.get());
  }

  private static Duration since(long nanos) {
    return Duration.ofNanos(System.nanoTime() - nanos);
  }
}
