package dev.sluice;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.options.Mode;
import dev.sluice.report.LoadReport;
import dev.sluice.report.Reject;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class SchemaLoadTest extends LoadFixture {
  private static final Table PUBLIC = Table.inSchema("public");

  private Path seed;

  @BeforeEach
  void createTables() throws IOException {
    seed = Files.createDirectory(folder.resolve("seed"));
    db.execute(
        "CREATE TABLE zones (id serial PRIMARY KEY); CREATE TABLE shop_fronts (id int PRIMARY KEY, zone int NOT NULL REFERENCES zones ON DELETE CASCADE);"
            + " CREATE TABLE t (id int PRIMARY KEY, shop int REFERENCES shop_fronts)");
    Files.createDirectory(seed.resolve("t"));
    write("Zones.csv", "id\n5\n6\n");
    write("Shop Fronts.jsonl", "{\"id\":1,\"zone\":5}\n{\"id\":2,\"zone\":6}\n");
    write("t/1.csv", "id,shop\n1,1\n");
    write("t/2.csv", "id,shop\n2,2\n");
  }

  private void write(String name, String text) {
    file("seed/" + name, text);
  }

  private Loader all(Table tables) {
    return loader(Source.of(seed)).into(tables);
  }

  private static List<String> namesOf(LoadReport report) {
    return report.tables().stream()
        .map(table -> table.plan().orElseThrow().table() + " " + table.loaded())
        .toList();
  }

  private void requireSeeded(LoadReport report) {
    assertThat(namesOf(report))
        .containsExactly("public.zones 2", "public.shop_fronts 2", "public.t 2");
    assertThat(rows()).containsExactly("1|1", "2|2");
  }

  @ParameterizedTest
  @EnumSource(Mode.class)
  void loadsParentsFirstInEveryMode(Mode mode) {
    requireSeeded(all(PUBLIC.mode(mode)).run());
    requireSeeded(all(PUBLIC.mode(Mode.REPLACE)).run());
    assertThat(db.rows("SELECT nextval('zones_id_seq')")).containsExactly("7");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "seed/"})
  void loadsAZipOrAFolderOnTheClassPath(String top) throws IOException {
    Path archive = folder.resolve("seed.jar");
    try (var zip = new ZipOutputStream(Files.newOutputStream(archive));
        Stream<Path> paths = Files.walk(seed)) {
      for (Path path : paths.filter(path -> !top.isEmpty() || !path.equals(seed)).toList()) {
        boolean below = Files.isDirectory(path) && !path.equals(seed);
        zip.putNextEntry(new ZipEntry(top + seed.relativize(path) + (below ? "/" : "")));
        zip.write(Files.isDirectory(path) ? new byte[0] : Files.readAllBytes(path));
      }
    }
    requireSeeded(loader(Source.of(archive)).into(PUBLIC).run());
    requireSeeded(loader(Source.glob(seed + "/**")).into(PUBLIC.mode(Mode.REPLACE)).run());
    requireSeeded(
        loader(resource(top.isEmpty() ? folder : archive)).into(PUBLIC.mode(Mode.REPLACE)).run());
  }

  private static Source resource(Path classPath) throws IOException {
    Thread thread = Thread.currentThread();
    ClassLoader before = thread.getContextClassLoader();
    thread.setContextClassLoader(new URLClassLoader(new URL[] {classPath.toUri().toURL()}, null));
    try {
      return Source.resource("seed");
    } finally {
      thread.setContextClassLoader(before);
    }
  }

  @Test
  void oneBadFileUndoesAllAndTellsNoListener() {
    write("Zones.csv", "id\n5\n6\nx\n");
    write("t/2.csv", "id,shop\n2,9\n3,9\n");
    List<Reject> heard = new ArrayList<>();
    Loader loader = all(PUBLIC).onReject(heard::add);

    assertThat(failure(loader.maxErrors(1)))
        .hasMessageContainingAll("2.csv, line 3", "Nothing was loaded");
    assertThat(db.rows("TABLE zones")).isEmpty();
    assertThat(heard).isEmpty();

    assertThat(loader.maxErrors(2).run().rejected()).isEqualTo(3);
    assertThat(heard).extracting(Reject::line).containsExactly(4L, 2L, 3L);
  }

  @Test
  void aFileWithNoTableIsAnErrorUnlessItIsCreated() {
    write("zone.v2.csv", "n\n1\n");

    assertThat(failure(all(PUBLIC))).hasMessageContainingAll("zone.v2.csv", "--create");
    assertThat(all(PUBLIC.create()).dryRun().tables()).hasSize(4);
    assertThat(rows()).isEmpty();
    all(PUBLIC.create()).run();

    assertThat(db.rows("TABLE zone_v2")).containsExactly("1");
  }

  @Test
  void aCycleLoadsOnlyWhereAKeyIsDeferrable() {
    db.execute("ALTER TABLE zones ADD head int CONSTRAINT head REFERENCES shop_fronts");
    write("Zones.csv", "id,head\n5,1\n6,3\n");
    assertThat(failure(all(PUBLIC))).hasMessageContaining("shop_fronts -> zones -> shop_fronts");

    db.execute("ALTER TABLE zones ALTER CONSTRAINT head DEFERRABLE");
    assertThat(failure(all(PUBLIC))).hasMessageContainingAll("(head)=(3)", "Nothing was loaded");

    write("Zones.csv", "id,head\n5,1\n6,2\n");
    requireSeeded(all(PUBLIC).run());
    requireSeeded(all(PUBLIC.mode(Mode.REPLACE)).run());
  }

  @Test
  void aSyncDeletesChildrenFirstAndKeepsThoseThatMove() {
    all(PUBLIC).run();
    write("Zones.csv", "id\n5\n7\n");
    Loader sync = all(PUBLIC.mode(Mode.SYNC));
    assertThat(failure(sync))
        .hasMessageContaining("public.zones that the input lacks cannot be deleted");

    write("Shop Fronts.jsonl", "{\"id\":2,\"zone\":7}\n");
    write("t/1.csv", "id,shop\n");
    assertThat(sync.dryRun().counts().orElseThrow().deleted()).isEqualTo(3);
    assertThat(sync.run().tables())
        .extracting(table -> table.counts().deleted())
        .containsExactly(1L, 1L, 1L);

    assertThat(db.rows("SELECT * FROM t JOIN shop_fronts s ON s.id = shop"))
        .containsExactly("2|2|2|7");
  }

  @ParameterizedTest
  @EnumSource(names = {"REPLACE", "SYNC"})
  void anEmptyFileMayNotEmptyATable(Mode mode) {
    db.execute("CREATE TABLE spare (id int PRIMARY KEY)");
    write("spare.csv", "id\n");
    all(PUBLIC.mode(mode)).run();
    db.execute("INSERT INTO spare VALUES (1)");

    assertThat(failure(all(PUBLIC.mode(mode)))).hasMessageContaining("no rows");
    assertThat(db.rows("TABLE spare")).containsExactly("1");
  }

  @Test
  void joinsTheCallersTransactionAndRunsItsScriptsOnce() throws SQLException {
    Table tables =
        PUBLIC
            .before("CREATE TABLE log (n bigint)")
            .after("INSERT INTO log SELECT count(*) FROM t");
    try (Connection caller = holding("SELECT 1")) {
      Loader.using(caller).from(Source.of(seed)).into(tables).run();
      assertThat(rows()).isEmpty();
      caller.commit();
    }

    assertThat(db.rows("TABLE log")).containsExactly("2");
  }
}
