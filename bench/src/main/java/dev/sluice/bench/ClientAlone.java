package dev.sluice.bench;

import dev.sluice.connect.ConnectionSettings;
import dev.sluice.internal.catalog.Catalog;
import dev.sluice.internal.catalog.Site;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.db.Connector;
import dev.sluice.internal.db.Patience;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.Sessions;
import dev.sluice.internal.encode.Converter;
import dev.sluice.internal.encode.Wire;
import dev.sluice.internal.format.Block;
import dev.sluice.internal.format.BlockReader;
import dev.sluice.internal.format.Document;
import dev.sluice.internal.input.Input;
import dev.sluice.internal.input.ReadSettings;
import dev.sluice.internal.mapping.Layouts;
import dev.sluice.internal.mapping.TableSettings;
import dev.sluice.internal.spelling.Conventions;
import dev.sluice.internal.spelling.ReadAhead;
import dev.sluice.internal.value.ZoneOffsets;
import dev.sluice.options.Method;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The reader and the converter, warm and on one thread, with the rows thrown away. */
public final class ClientAlone {
  private static final int PASSES = 5;
  private static final int BATCH_BYTES = 1 << 20;
  private static final com.sun.management.ThreadMXBean THREADS =
      (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();

  private record Pass(long bytes, long rows, long readingNanos, long totalNanos, long allocated) {}

  private ClientAlone() {}

  public static void main(String[] args) throws IOException {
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

  private static List<Pass> measure(String file) throws IOException {
    TableInfo table;
    try (var sessions =
            new Sessions(
                new Connector(ConnectionSettings.resolve(null).dataSource(), null),
                Patience.DEFAULT,
                notice -> {});
        Session session = sessions.begin()) {
      table = Catalog.read(session, Site.find(session, file.replaceFirst("\\W.*", "")));
    }
    Input input = Input.of(file, Path.of(System.getProperty("bench.data"), file));
    var document = new Document(0, input, new ReadSettings(), () -> {}, false);
    var context =
        new Layouts.Context(new Conventions.Context(null, notice -> {}), true, ReadAhead.BOUNDED);
    var layouts = new Layouts(List.of(document), table, new TableSettings(), context);
    layouts.of(0);
    var converter =
        new Converter(layouts::of, new Wire(Method.COPY, ZoneOffsets.UTC, true, null), BATCH_BYTES);
    return Stream.generate(() -> pass(document, converter)).skip(1).limit(PASSES).toList();
  }

  private static Pass pass(Document document, Converter converter) {
    long start = THREADS.getCurrentThreadCpuTime();
    long allocated = THREADS.getCurrentThreadAllocatedBytes();
    long converting = 0;
    long rows = 0;
    try (var reader =
        new BlockReader(
            new BlockReader.Limits(100_000, BATCH_BYTES, Long.MAX_VALUE), Long.MAX_VALUE)) {
      reader.open(document, List.of());
      for (Block block = reader.next(); block != null; block = reader.next()) {
        long read = THREADS.getCurrentThreadCpuTime();
        converter.convertStrictly(block, true);
        converting += THREADS.getCurrentThreadCpuTime() - read;
        rows += converter.payload().rows();
        reader.recycle(block);
      }
    }
    long total = THREADS.getCurrentThreadCpuTime() - start;
    return new Pass(
        document.size(),
        rows,
        total - converting,
        total,
        THREADS.getCurrentThreadAllocatedBytes() - allocated);
  }
}
