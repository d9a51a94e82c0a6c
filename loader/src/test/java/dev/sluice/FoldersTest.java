package dev.sluice;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.options.Commit;
import dev.sluice.options.Format;
import dev.sluice.options.Method;
import dev.sluice.options.Mode;
import dev.sluice.report.LoadReport;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Folders such as day=2024-01-01 give fields. */
class FoldersTest extends LoadFixture {
  private static final String NULL = "__HIVE_DEFAULT_PARTITION__";

  private Path part(String name, String text) {
    try {
      Path path = folder.resolve("in").resolve(name);
      Files.createDirectories(path.getParent());
      return Files.writeString(path, text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Source in() {
    return Source.of(folder.resolve("in"));
  }

  private List<String> all() {
    return db.rows("SELECT t::text FROM t ORDER BY t");
  }

  private String columns() {
    return db.value(
        "SELECT string_agg(attname || ' ' || atttypid::regtype, ', ' ORDER BY attnum) FROM pg_attribute WHERE attrelid = 't'::regclass AND attnum > 0");
  }

  @ParameterizedTest
  @EnumSource(names = {"COPY", "INSERT"})
  void everyFormatGetsTheFields(Method method) throws IOException {
    db.execute("CREATE TABLE t (id int, day date, name text)");
    part("day=2024-01-01/a.csv", "name,id\na,1\n");
    part("day=2024-01-02/a.csv", "2,b\n");
    part("day=2024-01-03/a.jsonl", "{\"id\":3}\n");
    part("day=" + NULL + "/a.json", "[{\"id\":4,\"name\":\"\\u0064\"}]");
    part("_SUCCESS", "");
    part("_temporary/0/day=2024-01-01/a.csv", "name,id\na,1\n");
    try (OutputStream out =
        new GZIPOutputStream(Files.newOutputStream(part("day=2024-01-05/a.csv.gz", "")))) {
      out.write("id;name\n5;e\n".getBytes(UTF_8));
    }
    try (var zip = new ZipOutputStream(Files.newOutputStream(part("day=2024-01-06/a.zip", "")))) {
      zip.putNextEntry(new ZipEntry("name=f%2Fg/a.csv"));
      zip.write("id\n6\n".getBytes(UTF_8));
    }
    loader(in()).method(method).run();
    loader(Source.of(part("day=2024-01-07/a.txt", "7\t\\N\n")).format(Format.TEXT)).run();
    assertThat(all())
        .containsExactly(
            "(1,2024-01-01,a)",
            "(2,2024-01-02,b)",
            "(3,2024-01-03,)",
            "(4,,d)",
            "(5,2024-01-05,e)",
            "(6,2024-01-06,f/g)",
            "(7,2024-01-07,)");
  }

  @Test
  void aFilesOwnFieldWins() {
    db.execute("CREATE TABLE t (id int, k text)");
    part("k=folder/a.csv", "id,K\n1,own\n2,\n");
    part("k=folder/b.csv", "3,own\n");
    part("k=folder/c.jsonl", "{\"id\":4,\"k\":\"own\"}\n{\"id\":5,\"k\":null}\n{\"id\":6}\n");
    loader(in()).run();
    assertThat(all())
        .containsExactly("(1,own)", "(2,)", "(3,own)", "(4,own)", "(5,)", "(6,folder)");
  }

  @Test
  void aFieldWithNoColumnIsPassedOver() throws IOException {
    db.execute("CREATE TABLE t (id int, twice int GENERATED ALWAYS AS (2 * id) STORED)");
    part("run=5/twice=1/a.csv", "id\n1\nx\n");
    part("run=6/a.jsonl", "{\"id\":2}\n");
    lenient(loader(in())).run();
    assertThat(all()).containsExactly("(1,2)", "(2,4)");
    assertThat(notices).filteredOn(notice -> notice.contains("\"run\" matches no")).hasSize(1);
    assertThat(read("bad.csv")).isEqualTo("id\nx\n");
  }

  @Test
  void aWholeRecordGetsThemBesideIt() {
    db.execute("CREATE TABLE t (doc jsonb, k int)");
    loader(Source.of(part("k=1/a.jsonl", "{\"a\":0}\n"))).run();
    loader(Source.of(part("k=2/a.jsonl", "{\"k\":0}\n"))).into(T.columns("doc")).run();
    assertThat(db.rows("SELECT doc::text || k FROM t ORDER BY k"))
        .containsExactly("{\"a\": 0}1", "{\"k\": 0}2");
  }

  @Test
  void anIgnoredFieldKeepsItsPlaceInARejectWithoutAHeader() throws IOException {
    db.execute("CREATE TABLE t (id int, k int)");
    part("k=7/a.csv", "1\nx\n");
    lenient(loader(in())).into(T.ignore("k")).run();
    assertThat(all()).containsExactly("(1,)");
    assertThat(read("bad.csv")).isEqualTo("x,7\n");
  }

  @Test
  void strictWantsTheExactName() {
    db.execute("CREATE TABLE t (id int, a int, b int)");
    part("a=1/B=2/a.csv", "id\n1\n");
    loader(in().strict()).run();
    loader(in()).run();
    assertThat(all()).containsExactly("(1,1,)", "(1,1,2)");
  }

  @Test
  void createTypesThemByTheirValues() {
    part("Day=2024-01-01/n=1/month=01/none=" + NULL + "/skip=1/a.csv", "id,own\n1,1\n");
    part("Day=2024-01-02/n=2.5/own=x/a.csv", "id\n2\n");
    part("dt=2024-01-01 10%3A00%3A00/a.jsonl", "{\"id\":3}\n");
    loader(in()).into(T.create().ignore("skip").map("dt", "at")).run();
    assertThat(columns())
        .isEqualTo(
            "id bigint, own text, day date, n numeric, month text, none text, at timestamp without time zone");
    assertThat(all())
        .containsExactly(
            "(1,1,2024-01-01,1,01,,)",
            "(2,x,2024-01-02,2.5,,,)",
            "(3,,,,,,\"2024-01-01 10:00:00\")");
  }

  @Test
  void createNeedsNoHeader() {
    part("y=2023/a.csv", "1,2\n");
    part("y=2024/m=1/a.csv", "3,4\n");
    loader(in()).into(T.create()).run();
    loader(in()).run();
    assertThat(all()).containsExactly("(1,2,2023,)", "(1,2,2023,)", "(3,4,2024,1)", "(3,4,2024,1)");
  }

  @Test
  void sqlCanNameThemAtAnyDepth() {
    db.execute("CREATE TABLE t (id int, y int DEFAULT 7, label text)");
    part("a.csv", "id\n1\n");
    part("b.jsonl", "{\"id\":2}\n");
    part("y=1/a.csv", "id\n3\n");
    part("y=2/kind=a/a.csv", "id\n4\n");
    part("y=2/kind=b/a.jsonl", "{\"id\":5}\n");
    loader(in()).into(T.where("y IS DISTINCT FROM 1").set("label", "upper(kind)")).run();
    assertThat(all()).containsExactly("(1,7,)", "(2,7,)", "(4,2,A)", "(5,2,B)");
  }

  @Test
  void theyCanBeMappedIgnoredAndPartOfTheKey() {
    db.execute("CREATE TABLE t (day date, id int, n int, k int, PRIMARY KEY (day, id))");
    db.execute("INSERT INTO t VALUES ('2024-01-01', 1, 0, 0)");
    part("dt=2024-01-01/k=5/a.csv", "id,n\n" + lines(1, 200, n -> n + ",1"));
    part("dt=2024-01-02/k=5/a.csv", "id,n\n" + lines(1, 200, n -> n + ",2"));
    Table table = T.map("dt", "day").ignore("k").mode(Mode.UPSERT).key("day", "id");
    LoadReport report = asLarge(parallel(loader(in()))).into(table).run();
    assertThat(report.plan().orElseThrow().connections()).isEqualTo(3);
    assertThat(db.value("SELECT concat_ws(' ', count(*), sum(n), sum(k)) FROM t"))
        .isEqualTo("400 600 0");
  }

  @Test
  void theyKeepBinaryCopyOnSeveralConnections() {
    db.execute("CREATE TABLE t (id int, day date, n numeric, how text DEFAULT current_query())");
    part("day=2024-01-01/n=1.5/a.csv", "id\n" + lines(1, 300, Integer::toString));
    part("day=2024-01-02/n=2/a.csv", "id\n" + lines(1, 300, Integer::toString));
    assertThat(parallel(loader(in())).run().plan().orElseThrow().connections()).isEqualTo(3);
    assertThat(db.rows("SELECT DISTINCT how FROM t"))
        .singleElement()
        .asString()
        .containsIgnoringCase("binary");
  }

  @Test
  void theirSpellingIsNotTheFiles() {
    db.execute("CREATE TABLE t (price numeric, seen date, rate numeric, day date)");
    part("rate=1.234/day=01.02.2024/a.csv", "price;seen\n1,5;12/31/2023\n");
    part("rate=2/day=13.02.2024/a.csv", "price;seen\n2,5;12/30/2023\n");
    loader(in()).run();
    assertThat(all())
        .containsExactly("(1.5,2023-12-31,1.234,2024-02-01)", "(2.5,2023-12-30,2,2024-02-13)");
  }

  @Test
  void aBadValueOrWidthNamesItsLine() {
    db.execute("CREATE TABLE t (id int, name text, day date)");
    assertThat(failure(loader(Source.of(part("day=never/a.csv", "id,name\n\n1,a\n")))))
        .hasMessageContainingAll("a.csv, line 3, column day", "never");
    assertThat(failure(loader(Source.of(part("day=2024-01-01/a.csv", "id,name\n1,a\n2,b,c\n")))))
        .hasMessageContainingAll("line 3", "3 fields, not 2");
  }

  record Case(String name, String text, UnaryOperator<Source> source, Table table, int files) {
    Case(String name, String text) {
      this(name, text, source -> source, T, 1);
    }
  }

  static Stream<Case> rejected() {
    return Stream.of(
        new Case("a.csv", "id,name\r\n1,a\r\n"),
        new Case("a.csv", "\uFEFFsep=;\nid;name\n1;a;"),
        new Case("a.csv", "id, name\n1, a\n"),
        new Case("a.csv", "1,a\n"),
        new Case("a.csv", "1,a", source -> source.header(false).nulls("-").escape('\\'), T, 1),
        new Case("a.txt", "1\ta\n", source -> source.format(Format.TEXT), T, 1),
        new Case("a.jsonl", "{\"id\":1,\"name\":\"a\"}\n{\"id\":2,\"K\":\"own\"}\n{ }\n"),
        new Case("a.json", "[{\n  \"id\": 1\n}, {\n  \"id\": 2\n}]"),
        new Case("a.csv", "a,1\n", source -> source, T.columns("k", "name", "id"), 1),
        new Case("a.csv", "id,name\n1,a\n", source -> source, T.where("k IS NULL OR k <> 'z'"), 1),
        new Case("a.csv", "id,name\n1,a\n", Source::unquoted, T, 3),
        new Case("a.csv", "a,1\n", source -> source, T.columns("name", "id"), 3),
        new Case("a.jsonl", "{\"id\":1}\n", source -> source, T.columns("id"), 3),
        new Case("a.jsonl", "{\"x\":1}\n", source -> source, T.columns("name"), 3),
        new Case("a.log", "a,1\n", source -> source.format(Format.LINES), T.columns("name"), 3));
  }

  @ParameterizedTest
  @MethodSource("rejected")
  void aRejectFileLoadsAgainWithThem(Case input) {
    db.execute("CREATE TABLE t (id int, name text, k text)");
    for (String value : List.of("", NULL, "a,%22b;%0A%09%5C %C3%BC")) {
      part("k=" + value + "/" + input.name(), input.text());
    }
    Loader loader = loader(input.source().apply(in())).into(input.table());
    loader.run();
    List<String> expected = all();
    db.execute("TRUNCATE t; ALTER TABLE t ADD CONSTRAINT closed CHECK (false)");
    Path bad = folder.resolve("bad-" + input.name());
    List<Path> files = lenient(loader).rejects(bad).run().rejects().files();
    assertThat(files).hasSize(input.files());
    db.execute("ALTER TABLE t DROP CONSTRAINT closed");
    files.forEach(file -> loader.from(input.source().apply(Source.of(file))).run());
    assertThat(all()).isEqualTo(expected);
    assertThat(db.value("SELECT count(DISTINCT k) FROM t WHERE k <> 'own'")).isEqualTo("2");
  }

  @Test
  void rejectsBelowFoldersSurviveAResumeButNoFailure() throws IOException {
    db.execute("CREATE TABLE t (n serial, id int, k int)");
    part("k=1/a.csv", "1\nx\n2\ny\n");
    part("k=2/a.csv", "3\nz\n");
    Loader loader = lenient(loader(in().header(false))).into(T.columns("id")).batchSize(1);
    failure(loader.maxErrors(1));
    assertThat(folder.resolve("bad.csv.d")).doesNotExist();
    failure(loader.commit(Commit.BATCH).maxErrors(1));
    assertThat(loader.commit(Commit.BATCH).run().rejects().files()).hasSize(2);
    assertThat(read("bad.csv.d/k=1/bad.csv") + read("bad.csv.d/k=2/bad.csv"))
        .isEqualTo("x\ny\nz\n");
    assertThat(failure(loader)).hasMessageContaining("bad.csv.d already exists");
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void rejectsThatGoToADeviceMakeNoFolders() throws IOException {
    db.execute("CREATE TABLE t (id int, k int)");
    part("k=1/a.csv", "1\nx\n");
    Files.createSymbolicLink(folder.resolve("bad.csv"), Path.of("/dev/null"));
    assertThat(lenient(loader(in())).into(T.columns("id")).run().rejected()).isEqualTo(1);
    assertThat(folder.resolve("bad.csv.d")).doesNotExist();
  }

  private Loader interrupted(UnaryOperator<Loader> first) {
    db.execute("CREATE TABLE t (id int CONSTRAINT stop CHECK (id <> 250), k int)");
    part("k=1/a.csv", "id\n" + lines(1, 200, Integer::toString));
    part("k=2/a.csv", "id\n" + lines(201, 400, Integer::toString));
    Loader loader = loader(in()).commit(Commit.BATCH).batchSize(10);
    failure(first.apply(loader));
    db.execute("ALTER TABLE t DROP CONSTRAINT stop");
    return loader;
  }

  private String totals() {
    return db.value("SELECT concat_ws(' ', count(*), count(DISTINCT id), sum(k)) FROM t");
  }

  @Test
  void aLoadResumesOnlyWithTheSameValues() {
    Loader loader = interrupted(first -> first);
    assertThat(failure(loader.into(T.ignore("k")))).hasMessageContaining("other values");
    loader.run();
    assertThat(totals()).isEqualTo("400 400 600");
  }

  /** Older versions wrote the ledger as this one does when it reads no folder. */
  @Test
  void aLoadThatBeganWithoutThemStops() {
    Loader loader = interrupted(first -> first.into(T.ignore("k")));
    assertThat(failure(loader)).hasMessageContainingAll("without reading k", "--ignore k");
    loader.into(T.ignore("k")).run();
    assertThat(totals()).isEqualTo("400 400");
  }

  @Test
  void aLoadThatBeganWithLeftoversLoadsNothingTwice() {
    Source named =
        Stream.of("_started_1", "k=1/a.csv", "k=2/a.csv")
            .map(name -> Source.of(part(name, "")))
            .reduce(Source::and)
            .orElseThrow();
    part("k=3/a.csv", "id\n");
    UnaryOperator<Loader> old = loader -> loader.into(T.ignore("k")).loadId("old");
    Loader loader = old.apply(interrupted(first -> old.apply(first).from(named)));
    db.execute("UPDATE sluice_state.ledger SET format = 1, inputs = '{}'");
    assertThat(failure(loader)).hasMessageContaining("another input in its place");
    loader.from(named).run();
    assertThat(totals()).isEqualTo("400 400");
  }
}
