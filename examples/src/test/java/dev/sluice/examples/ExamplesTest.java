package dev.sluice.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Loader;
import dev.sluice.Source;
import dev.sluice.Table;
import dev.sluice.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs each example. The database is Testcontainers' where Docker answers. */
class ExamplesTest {
  @TempDir Path folder;

  @Test
  void seedsADatabaseFromTheClassPath() {
    try (var db = TestDatabase.create()) {
      Loader.using(db.dataSource())
          .from(Source.resource("users.csv"))
          .into(Table.named("users").create())
          .run();
      assertThat(db.rows("SELECT zip FROM users ORDER BY id"))
          .containsExactly("02134", "10001", "∅");
    }
  }

  @Test
  void seedsEveryTableBeforeEachTest() {
    try (var db = TestDatabase.create()) {
      db.execute(
          "CREATE TABLE zones (id serial PRIMARY KEY, name text); CREATE TABLE shops (id serial PRIMARY KEY, zone_id int REFERENCES zones, name text)");
      SeedDatabase.seed(db.dataSource());
      db.execute("INSERT INTO shops (zone_id) VALUES (2)");

      SeedDatabase.seed(db.dataSource());

      assertThat(
              db.rows(
                  "SELECT z.name, count(*) FROM shops JOIN zones z ON z.id = zone_id GROUP BY 1 ORDER BY 1"))
          .containsExactly("Lisbon|2", "Osaka|1");
    }
  }

  @Test
  void loadsAFile() throws IOException {
    try (var db = TestDatabase.create()) {
      db.execute(Files.readString(Path.of("../sql/trips.sql")));
      assertThat(LoadFile.load(db.dataSource(), Path.of("trips.csv"), "trips").loaded())
          .isEqualTo(100);
    }
  }

  @Test
  void writesRecords() throws InterruptedException {
    try (var db = TestDatabase.create()) {
      db.execute("CREATE TABLE readings (sensor_id int, taken_at timestamptz, celsius float8)");
      WriteRecords.write(
          db.dataSource(), List.of(new WriteRecords.Reading(7, Instant.EPOCH, 21.5)));
      assertThat(db.rows("TABLE readings")).containsExactly("7|1970-01-01 00:00:00+00|21.5");
    }
  }

  @Test
  void expandsOneLineToTenMillionRowsInASmallHeap() throws Exception {
    try (var db = TestDatabase.create()) {
      db.execute("CREATE UNLOGGED TABLE tickets (number bigint)");
      Path ranges = Files.writeString(folder.resolve("ranges.txt"), "\n1-10000000\n");
      runInASmallHeap(ExpandRanges.class, db.uri(), ranges.toString());
      assertThat(db.rows("SELECT count(*), max(number) FROM tickets"))
          .containsExactly("10000000|10000000");
    }
  }

  @Test
  void streamsAQueryFromAnotherDatabaseInASmallHeap() throws Exception {
    try (var from = TestDatabase.create();
        var to = TestDatabase.create()) {
      String query =
          "SELECT n AS id, md5(n::text) AS name, date '2020-01-01' + n % 999 AS day, nullif(n % 7, 0) / 4.0 AS share FROM generate_series(1, 1000000) n";
      String digest = "SELECT count(*), sum(hashtext(t::text)) FROM ";
      to.execute("CREATE UNLOGGED TABLE t (id int, name text, day date, share numeric)");

      runInASmallHeap(CopyQuery.class, from.uri(), query, to.uri(), "t");

      assertThat(to.rows(digest + "t")).isEqualTo(from.rows(digest + "(" + query + ") AS t"));
    }
  }

  @Test
  void loadsAFileThatAnotherDatabaseKeeps() {
    try (var store = TestDatabase.create();
        var db = TestDatabase.create()) {
      store.execute(
          "CREATE TABLE uploads AS SELECT 'ids.csv' AS name, convert_to(E'id\\n' || string_agg(n::text, E'\\n'), 'UTF8') AS content FROM generate_series(1, 300000) n");

      Loader.using(db.dataSource())
          .from(Source.of(new StoredFile(store.dataSource(), "ids.csv")))
          .into(Table.named("t").create())
          .run();

      assertThat(db.rows("SELECT count(DISTINCT id), max(id) FROM t"))
          .containsExactly("300000|300000");
    }
  }

  private static void runInASmallHeap(Class<?> program, String... arguments) throws Exception {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    List<String> command =
        new ArrayList<>(
            List.of(
                java,
                "-Xmx24m",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                program.getName()));
    command.addAll(List.of(arguments));
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    assertThat(new String(process.getInputStream().readAllBytes(), UTF_8)).isEmpty();
    assertThat(process.waitFor()).isZero();
  }
}
