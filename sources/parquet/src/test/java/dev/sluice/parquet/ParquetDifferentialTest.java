package dev.sluice.parquet;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hardwood.metadata.PhysicalType;
import dev.hardwood.metadata.RepetitionType;
import dev.hardwood.schema.ColumnSchema;
import dev.hardwood.schema.FileSchema;
import dev.hardwood.writer.ColumnEncoding;
import dev.hardwood.writer.Compression;
import dev.hardwood.writer.DataPageVersion;
import dev.hardwood.writer.WriterConfig;
import dev.sluice.Loader;
import dev.sluice.options.Method;
import dev.sluice.parquet.RandomColumn.Cell;
import dev.sluice.report.LoadReport;
import java.io.StringReader;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.postgresql.PGConnection;

/** Random rows, written by Hardwood, are stored as the server's own COPY stores their CSV. */
class ParquetDifferentialTest extends ParquetFixture {
  private static final int ROWS = 300;
  private static final List<Compression> CODECS =
      List.of(
          Compression.uncompressed(),
          Compression.snappy(),
          Compression.gzip(),
          Compression.zstd(),
          Compression.lz4Raw());

  /** Ten seeds give each codec with each version of page. */
  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("sluice.rounds", 10));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void storesWhatTheServerMakesOfTheSameRowsAsCsv(int seed) throws Exception {
    var random = new Random(seed * 7919L);
    List<RandomColumn> columns = RandomColumn.all();
    List<List<Cell>> cells = columns.stream().map(column -> cells(column, random)).toList();
    Path file = write(columns, cells, seed, random);
    copy(columns, cells);

    Loader loader = loader(file).batchSize(1 + random.nextInt(ROWS)).workers(1 + random.nextInt(4));
    LoadReport report = loader.into(T.create()).run();
    assertSameRows();
    assertThat(report.traffic().textBatches()).isZero();

    if (seed % 4 == 3) {
      // An oid has no binary encoder, and so makes every value go as text.
      db.execute("TRUNCATE t; ALTER TABLE t ALTER id TYPE oid");
      assertThat(loader.run().traffic().textBatches()).isPositive();
      db.execute("ALTER TABLE t ALTER id TYPE int");
      assertSameRows();
    }

    db.execute("TRUNCATE t");
    loader.method(Method.INSERT).run();
    assertSameRows();

    // Every row is refused, and comes back from the reject file.
    db.execute("TRUNCATE t; ALTER TABLE t ADD CONSTRAINT never CHECK (id < 0)");
    Path rejects = folder.resolve("rejects.jsonl");
    loader.maxErrors(ROWS).rejects(rejects).run();
    db.execute("ALTER TABLE t DROP CONSTRAINT never");
    loader(rejects).run();
    assertSameRows();
  }

  /** Some columns repeat a few values, and so get dictionaries and runs. */
  private static List<Cell> cells(RandomColumn column, Random random) {
    double nulls = List.of(0.0, 0.0, 0.1, 0.1, 0.9, 1.0).get(random.nextInt(6));
    int distinct = List.of(1, 5, 40, ROWS, ROWS).get(random.nextInt(5));
    List<Cell> cells = new ArrayList<>();
    for (int row = 0; row < ROWS; row++) {
      Cell fresh = random.nextDouble() < nulls ? null : column.cells().apply(random);
      cells.add(row < distinct ? fresh : cells.get(random.nextInt(distinct)));
    }
    return cells;
  }

  private Path write(List<RandomColumn> columns, List<List<Cell>> cells, int seed, Random random)
      throws Exception {
    FileSchema.Builder builder =
        schema().primitive("id", PhysicalType.INT32, RepetitionType.REQUIRED);
    for (int column = 0; column < columns.size(); column++) {
      columns.get(column).declare().accept(builder, "c" + column);
    }
    FileSchema schema = builder.build();
    WriterConfig.Builder config =
        WriterConfig.builder()
            .compression(CODECS.get(seed % CODECS.size()))
            .dataPageVersion(seed % 2 == 0 ? DataPageVersion.V1 : DataPageVersion.V2)
            .pageTargetRows(1 + random.nextInt(ROWS))
            .pageTargetBytes(100 << random.nextInt(10))
            .rowGroupTargetRows(50 + random.nextInt(ROWS));
    for (ColumnSchema column : schema.getColumns()) {
      List<ColumnEncoding> encodings = encodingsFor(column);
      config.columnEncoding(
          column.fieldPath().toString(), encodings.get(random.nextInt(encodings.size())));
    }
    return write(
        "random.parquet",
        schema,
        config,
        ROWS,
        (row, index) -> {
          row.setInt("id", index);
          for (int column = 0; column < columns.size(); column++) {
            Cell cell = cells.get(column).get(index);
            if (cell != null) {
              cell.write().accept(row, "c" + column);
            }
          }
        });
  }

  private static List<ColumnEncoding> encodingsFor(ColumnSchema column) {
    List<ColumnEncoding> all =
        new ArrayList<>(List.of(ColumnEncoding.AUTO, ColumnEncoding.AUTO, ColumnEncoding.PLAIN));
    all.addAll(
        switch (column.type()) {
          case INT32, INT64 ->
              List.of(ColumnEncoding.DELTA_BINARY_PACKED, ColumnEncoding.BYTE_STREAM_SPLIT);
          case FLOAT, DOUBLE -> List.of(ColumnEncoding.BYTE_STREAM_SPLIT);
          case BYTE_ARRAY ->
              List.of(ColumnEncoding.DELTA_BYTE_ARRAY, ColumnEncoding.DELTA_LENGTH_BYTE_ARRAY);
          case FIXED_LEN_BYTE_ARRAY ->
              List.of(ColumnEncoding.DELTA_BYTE_ARRAY, ColumnEncoding.BYTE_STREAM_SPLIT);
          case BOOLEAN, INT96 -> List.of();
        });
    return all;
  }

  private void copy(List<RandomColumn> columns, List<List<Cell>> cells) throws Exception {
    db.execute(
        IntStream.range(0, columns.size())
            .mapToObj(column -> ", c" + column + " " + columns.get(column).sqlType())
            .collect(joining("", "CREATE TABLE expected (id int", ")")));
    var csv = new StringBuilder();
    for (int row = 0; row < ROWS; row++) {
      csv.append(row);
      for (List<Cell> column : cells) {
        Cell cell = column.get(row);
        csv.append(cell == null ? "," : ",\"" + cell.text().replace("\"", "\"\"") + '"');
      }
      csv.append('\n');
    }
    try (Connection connection = db.dataSource().getConnection()) {
      connection
          .unwrap(PGConnection.class)
          .getCopyAPI()
          .copyIn("COPY expected FROM STDIN (FORMAT csv)", new StringReader(csv.toString()));
    }
  }

  private void assertSameRows() {
    String types =
        "SELECT attname, atttypid::regtype, atttypmod FROM pg_attribute"
            + " WHERE attrelid = '%s'::regclass AND attnum > 0 ORDER BY attnum";
    assertThat(db.rows(types.formatted("t"))).isEqualTo(db.rows(types.formatted("expected")));
    assertThat(db.value("SELECT count(DISTINCT id), count(*) FROM t")).isEqualTo(ROWS + "|" + ROWS);
    assertThat(
            db.rows(
                """
                SELECT id, key, got.value, wanted.value
                FROM (SELECT id, to_json(t) AS ours, to_json(expected) AS theirs
                      FROM t JOIN expected USING (id)
                      WHERE t::text <> expected::text OFFSET 0) differing,
                  json_each_text(ours) got JOIN json_each_text(theirs) wanted USING (key)
                WHERE got.value IS DISTINCT FROM wanted.value LIMIT 5
                """))
        .isEmpty();
  }
}
