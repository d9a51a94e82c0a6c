package dev.sluice.spark;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.postgresql.PGConnection;

/** The program behind {@code bench/spark}: Sluice against Spark's JDBC writer, from Parquet. */
public final class SparkBenchmark {
  /** Larger batches gain nothing, and at 100,000 the JDBC writer can stall. */
  private static final List<Integer> BATCH_SIZES = List.of(250, 1_000, 4_000, 10_000);

  private static final int CORES = Runtime.getRuntime().availableProcessors();
  private static final int RUNS = Integer.getInteger("runs", 3);
  private static final double TARGET = 2;
  private static final Path DATA = Path.of(System.getProperty("bench.data"));
  private static final Map<String, String> SERVER =
      Map.of(
          "url",
          "jdbc:postgresql://%s:%s/%s"
              .formatted(
                  System.getenv("PGHOST"),
                  System.getenv().getOrDefault("PGPORT", "5432"),
                  System.getenv("PGDATABASE")),
          "user",
          System.getenv().getOrDefault("PGUSER", System.getProperty("user.name")),
          "password",
          System.getenv().getOrDefault("PGPASSWORD", ""));

  private final SparkSession spark;
  private final Statement sql;
  private final String table;
  private final String parquet;
  private final String expected;

  /** Makes the Parquet files from what COPY stores for the CSV file. Every run must match that. */
  private SparkBenchmark(SparkSession spark, Statement sql, String table)
      throws IOException, SQLException {
    this.spark = spark;
    this.sql = sql;
    this.table = table;
    parquet = DATA.resolve(table + ".parquet").toString();
    try (InputStream csv = Files.newInputStream(DATA.resolve(table + ".csv"))) {
      sql.getConnection()
          .unwrap(PGConnection.class)
          .getCopyAPI()
          .copyIn("COPY " + table + " FROM STDIN (FORMAT csv, HEADER)", csv);
    }
    expected = fingerprint();
    spark
        .read()
        .format("jdbc")
        .options(SERVER)
        .options(Map.of("dbtable", table, "fetchsize", "10000", "preferTimestampNTZ", "true"))
        .load()
        .repartition(CORES)
        .write()
        .mode("overwrite")
        .parquet(parquet);
  }

  public static void main(String[] arguments) throws IOException, SQLException {
    Locale.setDefault(Locale.ROOT);
    try (SparkSession spark =
            SparkSession.builder()
                .master("local[*]")
                .config("spark.ui.enabled", false)
                .getOrCreate();
        Connection connection =
            DriverManager.getConnection(
                SERVER.get("url"), SERVER.get("user"), SERVER.get("password"));
        Statement sql = connection.createStatement()) {
      System.out.printf(
          """
          - Spark %s in local mode on %d cores; Java %s; PostgreSQL %s; timed runs of each: %d

          | Workload | Rows | JDBC by batch size (s) | JDBC, best size (s) | Sluice (s) | Ratio | Target %.0fx |
          |---|--:|---|--:|--:|--:|---|
          """,
          spark.version(),
          CORES,
          Runtime.version(),
          connection.getMetaData().getDatabaseProductVersion(),
          RUNS,
          TARGET);
      for (String table : List.of("trips", "metrics")) {
        new SparkBenchmark(spark, sql, table).compare();
      }
    }
  }

  private void compare() throws SQLException {
    // Warms the JVM for both, so that the first batch size is not at a disadvantage.
    seconds(sluice());
    seconds(jdbc(BATCH_SIZES.get(0)));
    Map<Integer, Double> trials = new TreeMap<>();
    for (int size : BATCH_SIZES) {
      trials.put(size, seconds(jdbc(size)));
    }
    int best = Collections.min(BATCH_SIZES, Comparator.comparing(trials::get));

    double[] theirs = new double[RUNS];
    double[] ours = new double[RUNS];
    for (int run = 0; run < RUNS; run++) {
      theirs[run] = seconds(jdbc(best));
      ours[run] = seconds(sluice());
    }
    double ratio = median(theirs) / median(ours);
    System.out.printf(
        "| %s | %,d | %s | %.2f | %.2f | %.2fx | %s |%n",
        table,
        spark.read().parquet(parquet).count(),
        String.join(
            "; ",
            BATCH_SIZES.stream()
                .map(size -> "%,d: %.2f".formatted(size, trials.get(size)))
                .toList()),
        median(theirs),
        median(ours),
        ratio,
        ratio >= TARGET ? "met" : "missed");
    sql.execute("TRUNCATE " + table);
  }

  private DataFrameWriter<Row> sluice() {
    return append().format("sluice").option("table", table).option("maxConnections", CORES);
  }

  private DataFrameWriter<Row> jdbc(int batchSize) {
    return append()
        .format("jdbc")
        .option("dbtable", table)
        .option("reWriteBatchedInserts", true)
        .option("batchsize", batchSize);
  }

  private DataFrameWriter<Row> append() {
    return spark.read().parquet(parquet).write().mode("append").options(SERVER);
  }

  private double seconds(DataFrameWriter<Row> write) throws SQLException {
    sql.execute("TRUNCATE " + table);
    sql.execute("CHECKPOINT");
    long start = System.nanoTime();
    write.save();
    double seconds = (System.nanoTime() - start) / 1e9;
    if (!fingerprint().equals(expected)) {
      throw new IllegalStateException("The rows in " + table + " differ from those of COPY.");
    }
    return seconds;
  }

  private String fingerprint() throws SQLException {
    try (ResultSet row =
        sql.executeQuery(
            "SELECT count(*) || ' ' || sum(hashtextextended(r::text, 0)) FROM " + table + " r")) {
      row.next();
      return row.getString(1);
    }
  }

  private static double median(double[] seconds) {
    double[] sorted = Arrays.stream(seconds).sorted().toArray();
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }
}
