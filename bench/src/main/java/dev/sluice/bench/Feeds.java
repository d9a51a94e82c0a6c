package dev.sluice.bench;

import com.zaxxer.hikari.HikariDataSource;
import dev.sluice.Loader;
import dev.sluice.Source;
import dev.sluice.Table;
import dev.sluice.connect.ConnectionSettings;
import dev.sluice.options.Mode;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.postgresql.PGConnection;

/** Jobs that are run again and again: a test's seed, a quiet night, and a snapshot. */
public record Feeds(DataSource pool, Path folder) {
  private static final int TABLES = 20;
  private static final int SEED_ROWS = 20;
  private static final int SEED_RUNS = 100;
  private static final int KNOWN_FILES = 10_000;
  private static final int SNAPSHOT_ROWS = 3_000_000;
  private static final int RUNS = 3;

  public static void main(String[] args) throws Exception {
    Path folder = Files.createTempDirectory("feeds");
    try (var pool = new HikariDataSource()) {
      pool.setDataSource(ConnectionSettings.resolve(null).dataSource());
      var feeds = new Feeds(pool, folder);
      feeds.seed();
      feeds.quietNight();
      feeds.snapshot();
    } finally {
      try (Stream<Path> paths = Files.walk(folder)) {
        for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(path);
        }
      }
    }
  }

  private void seed() throws IOException, SQLException {
    Path seed = Files.createDirectory(folder.resolve("seed"));
    String rows =
        IntStream.range(0, SEED_ROWS)
            .mapToObj(id -> id + "," + id + ",name " + id + "\n")
            .collect(Collectors.joining("", "id,parent,name\n", ""));
    execute("CREATE SCHEMA seed");
    for (int table = 0; table < TABLES; table++) {
      execute(
          "CREATE TABLE seed.t%d (id int PRIMARY KEY, parent int %s, name text)"
              .formatted(table, table == 0 ? "" : "REFERENCES seed.t" + (table - 1) / 2));
      Files.writeString(seed.resolve("t" + table + ".csv"), rows);
    }
    String empty =
        IntStream.range(0, TABLES)
            .mapToObj(table -> "seed.t" + table)
            .collect(Collectors.joining(", ", "TRUNCATE ", ""));
    for (Mode mode : List.of(Mode.APPEND, Mode.REPLACE)) {
      Loader loader =
          Loader.using(pool).from(Source.of(seed)).into(Table.inSchema("seed").mode(mode));
      List<Double> times = new ArrayList<>();
      for (int run = 0; run < SEED_RUNS; run++) {
        execute(mode == Mode.APPEND ? empty : "");
        times.add(seconds(loader::run));
      }
      print("Seeding " + TABLES + " tables, " + mode, times.subList(SEED_RUNS / 2, SEED_RUNS));
    }
  }

  /** The command is timed, with the start of its JVM. */
  private void quietNight() throws IOException, SQLException {
    Path inbox = Files.createDirectory(folder.resolve("inbox"));
    for (int file = 0; file < KNOWN_FILES; file++) {
      Files.writeString(inbox.resolve(file + ".csv"), "id\n" + file + "\n");
    }
    execute("CREATE TABLE feed (id int)");
    var command =
        new ProcessBuilder(
                Options.ROOT.resolve("sluice").toString(),
                "load",
                inbox.toString(),
                "-t",
                "feed",
                "--new-files",
                "--quiet")
            .inheritIO();
    List<Double> times =
        IntStream.rangeClosed(0, RUNS).mapToObj(_ -> seconds(() -> run(command))).toList();
    print(
        "A night with nothing new among " + KNOWN_FILES + " files", times.subList(1, times.size()));
  }

  private static void run(ProcessBuilder command) {
    try {
      if (command.start().onExit().join().exitValue() != 0) {
        throw new BenchException("The command failed.");
      }
    } catch (IOException e) {
      throw new BenchException("Cannot start the command: " + e);
    }
  }

  /** One percent of the rows is updated, half a percent is gone, and as many are new. */
  private void snapshot() throws IOException, SQLException {
    String row =
        "SELECT %s AS id, md5(i::text) AS name, i %% 977 + %s AS stock, date '2020-01-01' + i %% 999 AS day FROM generate_series(1, "
            + SNAPSHOT_ROWS
            + ") i";
    Path file = folder.resolve("snapshot.csv");
    try (Connection connection = pool.getConnection();
        OutputStream out = Files.newOutputStream(file)) {
      String changed =
          row.formatted("CASE WHEN i % 200 = 0 THEN -i ELSE i END", "(i % 100 = 1)::int");
      connection
          .unwrap(PGConnection.class)
          .getCopyAPI()
          .copyOut("COPY (" + changed + ") TO STDOUT (FORMAT csv, HEADER)", out);
    }
    List<List<Double>> times = List.of(new ArrayList<>(), new ArrayList<>());
    List<Mode> modes = List.of(Mode.UPSERT, Mode.SYNC);
    for (int run = 0; run < RUNS * modes.size(); run++) {
      execute(
          "DROP TABLE IF EXISTS snapshot; CREATE TABLE snapshot AS "
              + row.formatted("i", "0")
              + "; ALTER TABLE snapshot ADD PRIMARY KEY (id)");
      execute("VACUUM ANALYZE snapshot");
      execute("CHECKPOINT");
      Table table = Table.named("snapshot").mode(modes.get(run % modes.size()));
      times
          .get(run % modes.size())
          .add(seconds(Loader.using(pool).from(Source.of(file)).into(table)::run));
    }
    modes.forEach(mode ->
        print(mode + " of " + SNAPSHOT_ROWS + " rows, 2% changed", times.get(modes.indexOf(mode))));
  }

  private void execute(String sql) throws SQLException {
    try (Connection connection = pool.getConnection();
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  private static double seconds(Runnable work) {
    long start = System.nanoTime();
    work.run();
    return (System.nanoTime() - start) / 1e9;
  }

  private static void print(String what, List<Double> times) {
    System.out.printf(
        Locale.ROOT, "%s: %.3f s%n", what, times.stream().sorted().toList().get(times.size() / 2));
  }
}
