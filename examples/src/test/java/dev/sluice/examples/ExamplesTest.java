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
      String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
      Process process =
          new ProcessBuilder(
                  java,
                  "-Xmx24m",
                  "-cp",
                  System.getProperty("java.class.path"),
                  ExpandRanges.class.getName(),
                  db.uri(),
                  ranges.toString())
              .redirectErrorStream(true)
              .start();
      assertThat(new String(process.getInputStream().readAllBytes(), UTF_8)).isEmpty();
      assertThat(process.waitFor()).isZero();
      assertThat(db.rows("SELECT count(*), max(number) FROM tickets"))
          .containsExactly("10000000|10000000");
    }
  }
}
