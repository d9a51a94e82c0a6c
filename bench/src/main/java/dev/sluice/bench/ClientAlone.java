package dev.sluice.bench;

import dev.sluice.connect.ConnectionSettings;
import dev.sluice.internal.catalog.TableContext;
import dev.sluice.internal.catalog.TimeSettings;
import dev.sluice.internal.db.Connector;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.Sessions;
import dev.sluice.internal.db.Timeouts;
import dev.sluice.internal.encode.Lineage;
import dev.sluice.internal.encode.WireFormat;
import dev.sluice.internal.input.Input;
import dev.sluice.internal.input.ReadSettings;
import dev.sluice.internal.mapping.TableSettings;
import dev.sluice.internal.plan.RunSettings;
import dev.sluice.internal.report.Reports;
import dev.sluice.internal.source.BatchEncoder;
import dev.sluice.internal.source.BatchReader;
import dev.sluice.internal.source.BoundRecords;
import dev.sluice.internal.table.TargetTable;
import dev.sluice.internal.text.TextRecords;
import dev.sluice.internal.value.ZoneOffsets;
import dev.sluice.options.Method;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** The reader and the converter, warm and on one thread, with the rows thrown away. */
public final class ClientAlone {
  private static final int PASSES = 5;
  private static final int BATCH_BYTES = 1 << 20;
  private static final com.sun.management.ThreadMXBean THREADS =
      (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();

  private record Pass(long bytes, long rows, long readingNanos, long totalNanos, long allocated) {}

  private ClientAlone() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    System.out.println(
        "| File | Reader, MB per CPU second | Reader and converter | Bytes allocated per row |\n|---|--:|--:|--:|");
    for (String file :
        args.length > 0
            ? args
            : new String[] {"metrics.csv", "trips.csv", "reviews.csv", "metrics-lines.jsonl"}) {
      Pass median =
          measure(file).stream()
              .sorted(Comparator.comparingLong(Pass::totalNanos))
              .toList()
              .get(PASSES / 2);
      System.out.printf(
          Locale.ROOT,
          "| %s | %,.0f | %,.0f | %.2f |%n",
          file,
          1e3 * median.bytes() / median.readingNanos(),
          1e3 * median.bytes() / median.totalNanos(),
          (double) median.allocated() / median.rows());
    }
  }

  private static List<Pass> measure(String file) throws IOException, InterruptedException {
    TargetTable table;
    try (var sessions =
            new Sessions(
                new Connector(ConnectionSettings.resolve(null).dataSource(), null),
                Timeouts.DEFAULT,
                notice -> {});
        Session session = sessions.begin()) {
      table =
          TargetTable.open(
              session,
              TableContext.find(session, file.replaceFirst("\\W.*", "")),
              new TableSettings());
    }
    Input input = Input.of(file, Path.of(System.getProperty("bench.data"), file));
    try (var records =
        new TextRecords(() -> List.of(input), new ReadSettings(), new RunSettings())) {
      records.open(() -> {}, notice -> {});
      BoundRecords bound = records.bind(table, new TimeSettings("UTC", true, null));
      var encoder =
          new BatchEncoder(
              bound.encoder(
                  new WireFormat(Method.COPY, ZoneOffsets.UTC, true, null, Lineage.NONE),
                  BATCH_BYTES));
      List<Pass> passes = new ArrayList<>();
      while (passes.size() <= PASSES) {
        try (BatchReader reader =
            records.reader(
                new Reports.Batching(100_000, BATCH_BYTES, 1, 1), null, List.of(), bound)) {
          passes.add(pass(reader, encoder, input.size()));
        }
      }
      return passes.subList(1, passes.size());
    }
  }

  private static Pass pass(BatchReader reader, BatchEncoder encoder, long bytes)
      throws InterruptedException {
    long start = THREADS.getCurrentThreadCpuTime();
    long allocated = THREADS.getCurrentThreadAllocatedBytes();
    long[] converting = {0};
    long[] rows = {0};
    reader.forEach(batch -> {
      long read = THREADS.getCurrentThreadCpuTime();
      encoder.encodeStrictly(batch, true);
      converting[0] += THREADS.getCurrentThreadCpuTime() - read;
      rows[0] += encoder.payload().rows();
      batch.release();
      return true;
    });
    long total = THREADS.getCurrentThreadCpuTime() - start;
    return new Pass(
        bytes,
        rows[0],
        total - converting[0],
        total,
        THREADS.getCurrentThreadAllocatedBytes() - allocated);
  }
}
