package dev.sluice;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.sluice.options.Wording;
import dev.sluice.report.LoadException;
import dev.sluice.report.LoadReport;
import dev.sluice.testing.TestDatabase;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A scratch database and folder for each test, and short ways to load into its table "t". */
abstract class LoadFixture {
  static final Table T = Table.named("t");

  /** Holds once the server has finished with what a lost client left behind. */
  static final String NO_TRANSACTIONS =
      "NOT EXISTS (SELECT FROM pg_stat_activity WHERE datname = current_database() AND backend_type = 'client backend' AND xact_start IS NOT NULL AND pid <> pg_backend_pid())";

  @TempDir Path folder;
  TestDatabase db;
  final List<String> notices = new CopyOnWriteArrayList<>();
  private int files;

  @BeforeEach
  final void createDatabase() {
    db = TestDatabase.create();
  }

  @AfterEach
  final void dropDatabase() {
    db.close();
  }

  Path file(String name, byte[] content) {
    try {
      return Files.write(folder.resolve(name), content);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Path file(String name, String text) {
    return file(name, text.getBytes(UTF_8));
  }

  Source text(String text) {
    return Source.of(file("in" + ++files + ".csv", text));
  }

  /** A stream must outgrow the opening sample to be treated as one. */
  static Source stream(String text) {
    return Source.of(new ByteArrayInputStream(text.getBytes(UTF_8)), "stream");
  }

  static String lines(int from, int to, IntFunction<String> line) {
    return IntStream.rangeClosed(from, to)
        .mapToObj(number -> line.apply(number) + "\n")
        .collect(joining());
  }

  /** Keys far enough apart that a parallel upsert has some for every connection. */
  static String scatteredIds(int records) {
    return "id\n" + lines(1, records, n -> Integer.toString(n * 100_003));
  }

  Loader loader(DataSource dataSource, Source source) {
    return Loader.using(dataSource)
        .from(source)
        .into(T)
        .onNotice(notices::add)
        .wording(Wording.FLAGS);
  }

  Loader loader(Source source) {
    return loader(db.dataSource(), source);
  }

  Loader loader(String text) {
    return loader(text(text));
  }

  /** Runs on three connections although the input is small. */
  static Loader parallel(Loader loader) {
    return loader.workers(3).batchSize(50);
  }

  /** Takes the shortcuts of a large input although it is small. */
  static Loader asLarge(Loader loader) {
    return loader.with(run -> run.largeBytes = 0);
  }

  Loader lenient(Loader loader) {
    return loader.maxErrors(Loader.UNLIMITED).rejects(folder.resolve("bad.csv"));
  }

  String read(String name) throws IOException {
    return Files.readString(folder.resolve(name));
  }

  List<String> rows() {
    return db.rows("SELECT * FROM t ORDER BY t");
  }

  static LoadException failure(Loader loader) {
    LoadException failure = catchThrowableOfType(LoadException.class, loader::run);
    assertThat(failure).as("the load's failure").isNotNull();
    return failure;
  }

  static String reason(LoadReport report) {
    return report.plan().orElseThrow().reason();
  }

  /** Returns the data source of a new role, after running the grants with its name for "%1$s". */
  DataSource role(String grants) {
    String role = db.createRole();
    db.execute(grants.replace("%1$s", role));
    return db.dataSourceAs(role, role);
  }

  void awaitTrue(String condition) {
    db.await(condition);
  }

  void awaitLockWaiter() {
    awaitTrue(
        "EXISTS (SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock')");
  }

  /** Returns a connection with the SQL done and not committed. */
  Connection holding(String sql) throws SQLException {
    Connection connection = db.dataSource().getConnection();
    connection.setAutoCommit(false);
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
    return connection;
  }

  @SafeVarargs
  static <E> E pick(Random random, E... choices) {
    return choices[random.nextInt(choices.length)];
  }

  static <R> CompletableFuture<R> inBackground(Supplier<R> work) {
    return CompletableFuture.supplyAsync(work, task -> new Thread(task).start());
  }
}
