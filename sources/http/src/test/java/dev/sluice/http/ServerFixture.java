package dev.sluice.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.sluice.Loader;
import dev.sluice.Source;
import dev.sluice.Table;
import dev.sluice.report.FailureKind;
import dev.sluice.report.LoadException;
import dev.sluice.testing.FileServer;
import dev.sluice.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A web server, and a table "t" to load its files into. */
abstract class ServerFixture {
  /** Rows enough for a file that is larger than all that is kept or fetched ahead of it. */
  static final int ROWS = 20_000;

  static TestDatabase db;

  @TempDir Path folder;
  FileServer server;
  final List<String> notices = new CopyOnWriteArrayList<>();

  @BeforeAll
  static void createDatabase() {
    db = TestDatabase.create();
  }

  @AfterAll
  static void dropDatabase() {
    db.close();
  }

  @BeforeEach
  final void start() throws IOException {
    System.setProperty("sluice.transfer.tries", "3");
    System.setProperty("sluice.transfer.pause", "5");
    db.execute(
        """
        DROP SCHEMA IF EXISTS public, sluice_state CASCADE;
        CREATE SCHEMA public;
        CREATE TABLE t (id int, note text)
        """);
    server = FileServer.of(folder);
  }

  @AfterEach
  final void stop() throws IOException {
    System.clearProperty("sluice.transfer.tries");
    System.clearProperty("sluice.transfer.pause");
    System.clearProperty("sluice.transfer.timeout");
    server.close();
  }

  /** Returns rows of about 200 bytes that compress by only a half. */
  static String csv(int first, int rows) {
    var text = new StringBuilder("id,note\n");
    var random = new Random(first);
    byte[] noise = new byte[96];
    for (int id = first; id < first + rows; id++) {
      random.nextBytes(noise);
      text.append(id).append(",x").append(HexFormat.of().formatHex(noise)).append('\n');
    }
    return text.toString();
  }

  /** Returns the file's size. */
  long write(String name, String text) throws IOException {
    return Files.size(Files.writeString(folder.resolve(name), text));
  }

  Loader loader(String... addresses) {
    Source source = Stream.of(addresses).map(Source::address).reduce(Source::and).orElseThrow();
    return Loader.using(db.dataSource()).from(source).into(Table.named("t")).onNotice(notices::add);
  }

  Loader loaderOf(String... files) {
    return loader(Stream.of(files).map(server::addressOf).toArray(String[]::new));
  }

  /** The table holds exactly the rows of this text. */
  void assertLoaded(String csv) {
    assertThat(db.rows("SELECT id || ',' || note FROM t ORDER BY id"))
        .isEqualTo(csv.lines().filter(line -> !line.equals("id,note")).toList());
  }

  /** Returns the message of a load that cannot read its input, and leaves the table empty. */
  String failure(Loader loader) {
    LoadException failure = catchThrowableOfType(LoadException.class, loader::run);
    assertThat(failure).isNotNull();
    assertThat(failure.kind()).as(failure.getMessage()).isEqualTo(FailureKind.IO);
    assertThat(db.value("SELECT count(*) FROM t")).isEqualTo("0");
    return failure.getMessage();
  }
}
