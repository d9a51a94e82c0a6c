package dev.sluice.parquet;

import static dev.hardwood.metadata.LogicalType.TimeUnit.NANOS;
import static dev.hardwood.metadata.RepetitionType.OPTIONAL;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hardwood.metadata.LogicalType;
import dev.hardwood.metadata.PhysicalType;
import dev.hardwood.schema.FileSchema;
import dev.hardwood.writer.ColumnEncoding;
import dev.hardwood.writer.WriterConfig;
import dev.sluice.Loader;
import dev.sluice.Source;
import dev.sluice.Table;
import dev.sluice.options.Commit;
import dev.sluice.options.ExtraFields;
import dev.sluice.options.Method;
import dev.sluice.options.Mode;
import dev.sluice.report.LoadReport;
import dev.sluice.report.Reject;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Parquet with the settings of a table and a load. */
class ParquetLoadTest extends ParquetFixture {
  private static String oneLongName(int id) {
    return id == 700 ? "long name" : "ok";
  }

  private static FileSchema.Builder with(String name, PhysicalType type) {
    return schema().primitive(name, type, OPTIONAL);
  }

  @Test
  void readsWhatOnlyOtherWritersMake() {
    loader(Source.resource("dev/sluice/parquet/int96-brotli.parquet")).into(T.create()).run();
    assertThat(columns()).isEqualTo("id bigint, at timestamp with time zone, nothing text");
    assertThat(rows())
        .containsExactly(
            "1|1500-03-01 12:00:00+00|∅", "2|∅|∅", "3|2024-03-31 01:30:00.123456+00|∅");

    db.execute("DROP TABLE t");
    loader(Source.resource("dev/sluice/parquet/dictionary-overflow.parquet"))
        .into(T.create())
        .run();
    assertThat(db.value("SELECT count(*) FROM t WHERE name = 'name ' || id / 2")).isEqualTo("300");
  }

  @ParameterizedTest
  @EnumSource(Method.class)
  void aBadRowIsNamedByFileAndRow(Method method) throws IOException {
    db.execute("CREATE TABLE t (id int, name varchar(2))");
    writeNames("in/a.parquet", 1000, _ -> "ok");
    writeNames("in/b.parquet", 1000, ParquetLoadTest::oneLongName);

    assertThat(failure(loader(folder.resolve("in")).method(method).batchSize(90).workers(3)))
        .contains("b.parquet, row 700, column name: \"long name\"");
    assertThat(rows()).isEmpty();
  }

  @Test
  void aRowThatOnlyTheMergeRefusesIsNamedTooAndLoadsAgain() throws IOException {
    db.execute("CREATE TABLE t (id int PRIMARY KEY, name text); INSERT INTO t VALUES (700, 'old')");
    Path rejects = folder.resolve("rejects.jsonl");
    List<Reject> heard = new CopyOnWriteArrayList<>();

    LoadReport report =
        loader(writeNames("a.parquet", 1000, ParquetLoadTest::oneLongName))
            .maxErrors(1)
            .rejects(rejects)
            .onReject(heard::add)
            .run();

    assertThat(heard).extracting(Reject::place).containsExactly("row 700");
    assertThat(report.rejects().examples()).extracting(Reject::place).containsExactly("row 700");
    assertThat(rejects).hasContent("{\"id\":700,\"name\":\"long name\"}");
    loader(rejects).into(T.mode(Mode.UPSERT)).run();
    assertThat(db.value("SELECT count(*), min(name) FROM t")).isEqualTo("1000|long name");
  }

  @Test
  void aValueThatItsColumnWouldChangeIsSetAside() throws IOException {
    db.execute("CREATE TABLE t (n int, price numeric(5,1))");
    FileSchema schema =
        with("n", PhysicalType.DOUBLE)
            .primitive("price", LogicalType.decimal(9, 2), OPTIONAL)
            .build();
    List<String> prices = List.of("1.50", "1.50", "1.55");
    Path file =
        write(
            "a.parquet",
            schema,
            smallPages(),
            3,
            (row, index) ->
                row.setDouble("n", index == 1 ? 2.5 : 2.0)
                    .setDecimal("price", new BigDecimal(prices.get(index))));
    List<Reject> heard = new CopyOnWriteArrayList<>();

    loader(file).maxErrors(2).onReject(heard::add).run();

    assertThat(rows()).containsExactly("2|1.5");
    assertThat(heard)
        .extracting(Reject::toString)
        .containsExactly(
            file + ", row 2, column n: 2.5 would be changed to fit integer.",
            file + ", row 3, column price: 1.55 would be changed to fit numeric(5,1).");

    loader(file).into(T.mode(Mode.REPLACE).set("n", "ceil(n)").set("price", "price")).run();
    assertThat(rows()).containsExactly("2|1.5", "2|1.6", "3|1.5");
  }

  @Test
  void aNumberThatIsOutOfItsColumnsRangeIsSetAside() throws IOException {
    db.execute("CREATE TABLE t (n smallint)");
    List<Long> values = List.of(-32_769L, -32_768L, 32_767L, 32_768L, 1L << 32);
    Path file =
        write(
            "a.parquet",
            with("n", PhysicalType.INT64).build(),
            smallPages(),
            values.size(),
            (row, index) -> row.setLong("n", values.get(index)));

    loader(file).maxErrors(3).onReject(_ -> {}).run();

    assertThat(rows()).containsExactly("-32768", "32767");
  }

  @ParameterizedTest
  @EnumSource(names = {"AUTO", "PLAIN"})
  void aFewBadStringsAmongManyAreSetAsideAndTheRestKept(ColumnEncoding encoding)
      throws IOException {
    db.execute("CREATE TABLE t (id int, name varchar(20))");
    Map<Integer, String> bad = Map.of(5, "a\0", 2500, "x".repeat(21), 4999, "x".repeat(20) + " ");
    Path file =
        write(
            "a.parquet",
            ID_AND_NAME,
            WriterConfig.builder().columnEncoding("name", encoding),
            9000,
            (row, id) -> {
              row.setInt("id", id);
              if (id % 7 != 0) {
                row.setString(
                    "name", bad.getOrDefault(id, (id < 3000 ? "é" : "e").repeat(id % 21)));
              }
            });
    List<Reject> heard = new CopyOnWriteArrayList<>();

    assertThat(failure(loader(file))).contains("row 6, column name", "NUL");
    loader(file).maxErrors(3).onReject(heard::add).run();

    assertThat(heard).extracting(Reject::line).containsExactly(6L, 2501L, 5000L);
    assertThat(
            db.value(
                """
                SELECT count(DISTINCT id), bool_and(name IS NOT DISTINCT FROM CASE WHEN id % 7 <> 0
                  THEN repeat(CASE WHEN id < 3000 THEN 'é' ELSE 'e' END, id % 21) END) FROM t
                """))
        .isEqualTo("8997|t");
  }

  @Test
  void nanosecondsAreRoundedWithANotice() throws IOException {
    Path file =
        writeRow(
            "a.parquet",
            schema().primitive("at", LogicalType.timestamp(true, NANOS), OPTIONAL),
            Instant.parse("2024-12-31T23:59:59.9999996Z"));

    loader(file).into(T.create()).run();

    assertThat(rows()).containsExactly("2025-01-01 00:00:00+00");
    assertThat(notices).anyMatch(notice -> notice.contains("nanoseconds in at are rounded"));
  }

  @Test
  void bytesThatAreNotMarkedAsTextLoadAsTextIfTheyAre() throws IOException {
    db.execute("CREATE TABLE t (name text)");
    List<byte[]> values = List.of("é".getBytes(UTF_8), new byte[] {-1}, new byte[] {'a', 0});
    Path file =
        write(
            "a.parquet",
            with("name", PhysicalType.BYTE_ARRAY).build(),
            smallPages(),
            3,
            (row, index) -> row.setBinary("name", values.get(index)));
    List<Reject> heard = new CopyOnWriteArrayList<>();

    loader(file).maxErrors(2).onReject(heard::add).run();

    assertThat(rows()).containsExactly("é");
    assertThat(heard).extracting(Reject::sqlState).containsExactly("22021", "22021");
  }

  @Test
  void aMapWithARepeatedKeyIsABadRow() throws IOException {
    FileSchema schema =
        schema()
            .map(
                "m",
                OPTIONAL,
                key -> key.primitive(LogicalType.string()),
                value -> value.primitive(PhysicalType.INT32, OPTIONAL))
            .build();
    Path file =
        write(
            "a.parquet",
            schema,
            smallPages(),
            1,
            (row, _) ->
                row.setMap(
                    "m",
                    map -> {
                      map.addStringKey("a").setValue(1);
                      map.addStringKey("a").setValue(2);
                    }));

    assertThat(failure(loader(file).into(T.create()))).contains("row 1, column m", "repeated");
  }

  @Test
  void sqlSeesEachFieldWithItsOwnType() throws IOException {
    db.execute("CREATE TABLE t (at timestamptz, city text, whole text)");
    FileSchema schema =
        with("at", PhysicalType.INT64)
            .struct(
                "ship", OPTIONAL, ship -> ship.primitive("city", LogicalType.string(), OPTIONAL))
            .struct("whole", OPTIONAL, whole -> whole.primitive("n", PhysicalType.INT32, OPTIONAL))
            .build();
    Path file =
        write(
            "a.parquet",
            schema,
            smallPages(),
            2,
            (row, index) ->
                row.setLong("at", index)
                    .setStruct("ship", ship -> ship.setString("city", "Oslo"))
                    .setStruct("whole", whole -> whole.setInt("n", 7)));

    loader(file)
        .into(T.set("at", "to_timestamp(at)").set("city", "ship ->> 'city'").where("at > 0"))
        .run();

    assertThat(rows()).containsExactly("1970-01-01 00:00:01+00|Oslo|{\"n\":7}");
  }

  @Test
  void createUnitesTheSchemas() throws IOException {
    writeRow(
        "in/a.parquet",
        with("Id", PhysicalType.INT32)
            .primitive("price", LogicalType.decimal(9, 2), OPTIONAL)
            .primitive("x", PhysicalType.FLOAT, OPTIONAL),
        1,
        new BigDecimal("1.25"),
        0.5f);
    writeRow(
        "in/b.parquet",
        with("x", PhysicalType.DOUBLE)
            .primitive("id", PhysicalType.INT64, OPTIONAL)
            .primitive("price", LogicalType.decimal(5, 4), OPTIONAL)
            .primitive("new", PhysicalType.BOOLEAN, OPTIONAL),
        0.1,
        1L << 40,
        new BigDecimal("0.0001"),
        true);

    loader(folder.resolve("in")).into(T.create()).run();

    assertThat(columns())
        .isEqualTo("id bigint, price numeric(11,4), x double precision, new boolean");
    assertThat(rows()).containsExactly("1|1.2500|0.5|∅", "1099511627776|0.0001|0.1|t");
  }

  @Test
  void createAsksAboutTypesThatHaveNothingInCommon() throws IOException {
    writeRow("in/a.parquet", with("id", PhysicalType.INT32), 1);
    writeRow("in/b.parquet", schema().primitive("id", LogicalType.string(), OPTIONAL), "x");
    Loader loader = loader(folder.resolve("in"));

    assertThat(failure(loader.into(T.create()))).contains("integer in", "text in", "--type id=");

    loader.into(T.create().type("id", "text")).run();
    assertThat(rows()).containsExactly("1", "x");
  }

  @Test
  void anUpsertLeavesTheColumnsThatAFileLacks() throws IOException {
    db.execute("CREATE TABLE t (id int PRIMARY KEY, name text DEFAULT 'none')");
    db.execute("INSERT INTO t VALUES (1, 'old'), (2, 'old')");
    writeNames("in/a.parquet", 1, _ -> "new");
    writeRow("in/b.parquet", with("id", PhysicalType.INT32), 2);
    writeRow("in/c.parquet", with("id", PhysicalType.INT32), 3);

    loader(folder.resolve("in")).into(T.mode(Mode.UPSERT)).run();

    assertThat(rows()).containsExactly("1|new", "2|old", "3|none");
  }

  @Test
  void aSnapshotAddsAColumnAndSaysWhereEachRowCameFrom() throws IOException {
    db.execute(
        "CREATE TABLE t (id int PRIMARY KEY CHECK (id <> 3), line int); INSERT INTO t VALUES (1, 0), (9, 0)");
    Table table = T.mode(Mode.SYNC).extraFields(ExtraFields.ADD).set("line", "_line");

    loader(writeNames("a.parquet", 3, id -> "n" + id))
        .into(table)
        .maxErrors(1)
        .onReject(_ -> {})
        .run();

    assertThat(rows()).containsExactly("1|1|n1", "2|2|n2");
  }

  @Test
  void foldersGiveFields() throws IOException {
    writeNames("in/day=2024-01-01/name=folder/run=7/a.parquet", 1, _ -> "own");
    writeNames("in/day=__HIVE_DEFAULT_PARTITION__/name=folder/run=8/a.parquet", 1, _ -> "own");

    loader(folder.resolve("in")).into(T.create()).run();
    assertThat(columns()).isEqualTo("id integer, name text, day date, run bigint");
    assertThat(rows()).containsExactly("1|own|2024-01-01|7", "1|own|∅|8");

    db.execute("TRUNCATE t; ALTER TABLE t DROP run, ADD CHECK (day IS NULL)");
    Path rejects = folder.resolve("rejects.jsonl");
    loader(folder.resolve("in")).maxErrors(1).rejects(rejects).run();
    assertThat(rejects).hasContent("{\"id\":1,\"name\":\"own\",\"day\":\"2024-01-01\"}");
    assertThat(notices).anyMatch(notice -> notice.matches(".*\"run\".*passed over."));
  }

  @Test
  void resumesWithOtherBatchesButNotWithOtherRows() throws IOException {
    db.execute("CREATE TABLE t (id int, name varchar(2))");
    writeNames("in/a.parquet", 500, _ -> "ok");
    writeNames("in/b.parquet", 1000, ParquetLoadTest::oneLongName);
    Loader loader = loader(folder.resolve("in")).commit(Commit.BATCH);
    assertThat(failure(loader.batchSize(45))).contains("row 700");
    db.execute("ALTER TABLE t ALTER name TYPE text");

    writeNames("in/a.parquet", 500, id -> id == 250 ? "no" : "ok");
    assertThat(failure(loader)).contains("a.parquet has changed");

    writeNames("in/a.parquet", 500, _ -> "ok");
    loader.batchSize(33).run();
    assertThat(db.value("SELECT count(*), sum(id) FROM t")).isEqualTo("1500|625750");
    assertThat(notices).anyMatch(notice -> notice.startsWith("Resuming: 1,1"));
  }

  @Test
  void loadsOnSeveralConnectionsAndOnlyOnceForAnId() throws IOException {
    db.execute("CREATE TABLE t (id int, name text)");
    Loader loader =
        loader(writeNames("a.parquet", 5000, id -> "n" + id)).workers(3).batchSize(50).loadId("a");

    assertThat(loader.run().plan().orElseThrow().connections()).isEqualTo(3);
    loader.batchSize(999).run();

    assertThat(db.value("SELECT count(*), count(DISTINCT id) FROM t WHERE name = 'n' || id"))
        .isEqualTo("5000|5000");
  }

  @Test
  void aBatchIsBoundedByWhatItsDictionaryExpandsTo() throws IOException {
    db.execute("CREATE TABLE t (id int, name text)");
    String large = "x".repeat(20_000);
    Path file = writeNames("a.parquet", 400, id -> id > 210 ? large : "ok");

    LoadReport report = loader(file).batchBytes(100_000).run();

    assertThat(Files.size(file)).isLessThan(100_000);
    assertThat(report.traffic().bytes() / report.traffic().binaryBatches()).isLessThan(110_000);
  }

  @Test
  void limitDryRunAndTuneReadTheFirstRows() throws IOException {
    db.execute("CREATE TABLE t (id int, name text)");
    Source source = Source.of(writeNames("a.parquet", 1000, _ -> "ok"));

    assertThat(loader(source).dryRun().firstRows().rows()).hasSize(5);
    assertThat(loader(source).tune(Duration.ofSeconds(1)).sampleRows()).isPositive();
    loader(source.limit(450)).run();

    assertThat(db.value("SELECT count(*), max(id) FROM t")).isEqualTo("450|450");
  }

  @Test
  void refusesTheSettingsOfText() throws IOException {
    Source source = Source.of(writeNames("a.parquet", 1, _ -> "ok"));

    assertThatThrownBy(loader(source.delimiter(';'))::run).hasMessageContaining("delimiter");
    assertThatThrownBy(loader(source.skipLines(1))::run).hasMessageContaining("does not apply");
    assertThatThrownBy(loader(source.nulls("-"))::run).hasMessageContaining("does not apply");
  }
}
