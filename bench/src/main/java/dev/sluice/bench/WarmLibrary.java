package dev.sluice.bench;

import dev.sluice.Loader;
import dev.sluice.Source;
import dev.sluice.Table;
import dev.sluice.TableWriter;
import dev.sluice.connect.ConnectionSettings;
import dev.sluice.rows.RowMapping;
import dev.sluice.sink.BatchWriter;
import dev.sluice.sink.BufferedDataSink;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.sql.DataSource;

/** The library in a warm JVM: a small file, and Java records against JDBC batches. */
public final class WarmLibrary {
  private static final int RECORDS = 2_000_000;
  private static final int CONNECTIONS = 2;
  private static final int RUNS = 7;
  private static final int JDBC_BATCH = 2048;
  private static final int SINK_BATCH = 50_000;
  private static final int SMALL_RUNS = 300;

  private record Metric(
      Instant time,
      int deviceId,
      double cpu,
      double mem,
      double disk,
      float temp,
      long rx,
      long tx,
      boolean ok) {}

  private interface Work {
    void run() throws Exception;
  }

  private WarmLibrary() {}

  public static void main(String[] args) throws Exception {
    try (var pool = new com.zaxxer.hikari.HikariDataSource()) {
      pool.setDataSource(ConnectionSettings.resolve(null).dataSource());
      smallFile(pool);
      records(pool);
    }
  }

  private static void smallFile(DataSource pool) throws Exception {
    Path small = Files.createTempFile("small", ".csv");
    try (Stream<String> lines =
        Files.lines(Path.of(System.getProperty("bench.data"), "metrics.csv"))) {
      Files.write(small, lines.limit(101).toList());
    }
    Loader loader = Loader.using(pool).from(Source.of(small)).into(Table.named("metrics"));
    List<Double> times = new ArrayList<>();
    for (int run = 0; run < SMALL_RUNS; run++) {
      times.add(seconds(loader::run));
    }
    Files.delete(small);
    System.out.printf(
        Locale.ROOT,
        "100 rows from a file: %.1f ms%n",
        1e3 * median(times.subList(SMALL_RUNS / 2, SMALL_RUNS)));
  }

  private static void records(DataSource pool) throws Exception {
    var random = new Random(1);
    List<Metric> metrics =
        IntStream.range(0, RECORDS)
            .mapToObj(n ->
                new Metric(
                    Instant.ofEpochMilli(1_704_067_200_000L + 1037L * n),
                    random.nextInt(4000),
                    random.nextDouble(),
                    random.nextDouble(),
                    random.nextDouble(),
                    random.nextFloat(),
                    random.nextLong(),
                    random.nextInt(),
                    random.nextBoolean()))
            .toList();
    Source source = Source.of(metrics, RowMapping.of(Metric.class));
    Map<String, Work> contenders = new LinkedHashMap<>();
    contenders.put(
        "Source.of, default settings",
        Loader.using(pool).from(source).into(Table.named("metrics"))::run);
    contenders.put("JDBC batches, one connection", () -> insert(metrics));
    contenders.put("TableWriter, two connections", () -> throughSink(pool, metrics));
    contenders.put("JDBC batches, two connections", () -> throughJdbc(metrics));
    Map<String, List<Double>> times = new LinkedHashMap<>();
    Set<String> stored = new HashSet<>();
    for (int run = 0; run < RUNS; run++) {
      for (Map.Entry<String, Work> contender : contenders.entrySet()) {
        times
            .computeIfAbsent(contender.getKey(), name -> new ArrayList<>())
            .add(timed(pool, stored, contender.getValue()));
      }
    }
    if (stored.size() != 1) {
      throw new IllegalStateException("The contenders stored different rows: " + stored);
    }
    times.forEach((name, seconds) ->
        System.out.printf(
            Locale.ROOT, "%,d records, %s: %.2f s%n", RECORDS, name, median(seconds)));
  }

  private static double timed(DataSource pool, Set<String> stored, Work work) throws Exception {
    try (Connection connection = pool.getConnection();
        Statement statement = connection.createStatement()) {
      statement.execute("TRUNCATE metrics");
      statement.execute("CHECKPOINT");
      double seconds = seconds(work);
      try (ResultSet row =
          statement.executeQuery(
              "SELECT count(*) || ' ' || sum(hash_record_extended(metrics, 0)) FROM metrics")) {
        row.next();
        stored.add(row.getString(1));
      }
      return seconds;
    }
  }

  private static void throughSink(DataSource pool, List<Metric> metrics)
      throws InterruptedException {
    BatchWriter<Metric> writer =
        TableWriter.of(pool, "metrics", RowMapping.of(Metric.class)).committingEachBatch();
    try (var sink =
        BufferedDataSink.builder(writer).batchSize(SINK_BATCH).workers(CONNECTIONS).build()) {
      for (Metric metric : metrics) {
        sink.push(metric);
      }
    }
  }

  private static void throughJdbc(List<Metric> metrics) {
    int share = metrics.size() / CONNECTIONS;
    IntStream.range(0, CONNECTIONS)
        .mapToObj(part ->
            CompletableFuture.runAsync(
                () -> insert(metrics.subList(part * share, (part + 1) * share)),
                task -> new Thread(task).start()))
        .toList()
        .forEach(CompletableFuture::join);
  }

  private static void insert(List<Metric> metrics) {
    try (Connection connection = Jdbc.connect("reWriteBatchedInserts=true");
        PreparedStatement insert =
            connection.prepareStatement("INSERT INTO metrics VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)")) {
      connection.setAutoCommit(false);
      int pending = 0;
      for (Metric metric : metrics) {
        insert.setObject(1, metric.time().atOffset(ZoneOffset.UTC));
        insert.setInt(2, metric.deviceId());
        insert.setDouble(3, metric.cpu());
        insert.setDouble(4, metric.mem());
        insert.setDouble(5, metric.disk());
        insert.setFloat(6, metric.temp());
        insert.setLong(7, metric.rx());
        insert.setLong(8, metric.tx());
        insert.setBoolean(9, metric.ok());
        insert.addBatch();
        if (++pending % JDBC_BATCH == 0) {
          insert.executeBatch();
        }
      }
      insert.executeBatch();
      connection.commit();
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  private static double seconds(Work work) throws Exception {
    long start = System.nanoTime();
    work.run();
    return (System.nanoTime() - start) / 1e9;
  }

  private static double median(List<Double> values) {
    return values.stream().sorted().toList().get(values.size() / 2);
  }
}
