package dev.sluice.parquet;

import static dev.hardwood.metadata.RepetitionType.OPTIONAL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.hardwood.HardwoodContext;
import dev.hardwood.OutputFile;
import dev.hardwood.metadata.LogicalType;
import dev.hardwood.metadata.PhysicalType;
import dev.hardwood.schema.FileSchema;
import dev.hardwood.writer.ParquetFileWriter;
import dev.hardwood.writer.RowWriter;
import dev.hardwood.writer.StructBuilder;
import dev.hardwood.writer.WriterConfig;
import dev.sluice.Loader;
import dev.sluice.Source;
import dev.sluice.Table;
import dev.sluice.options.Wording;
import dev.sluice.report.LoadException;
import dev.sluice.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntFunction;
import java.util.function.ObjIntConsumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A database, and files that Hardwood writes. */
abstract class ParquetFixture {
  static final Table T = Table.named("t");

  static final FileSchema ID_AND_NAME =
      schema()
          .primitive("id", PhysicalType.INT32, OPTIONAL)
          .primitive("name", LogicalType.string(), OPTIONAL)
          .build();

  @TempDir Path folder;
  TestDatabase db;
  final List<String> notices = new CopyOnWriteArrayList<>();

  @BeforeEach
  final void createDatabase() {
    db = TestDatabase.create();
  }

  @AfterEach
  final void dropDatabase() {
    db.close();
  }

  static FileSchema.Builder schema() {
    return FileSchema.builder("schema");
  }

  /** Several pages and row groups, even for a few rows. */
  static WriterConfig.Builder smallPages() {
    return WriterConfig.builder().pageTargetRows(70).rowGroupTargetRows(400);
  }

  Path write(
      String name,
      FileSchema schema,
      WriterConfig.Builder config,
      int rows,
      ObjIntConsumer<StructBuilder> values)
      throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    Files.deleteIfExists(file);
    try (HardwoodContext context = HardwoodContext.create(0);
        var writer =
            ParquetFileWriter.create(OutputFile.of(file), schema, context, config.build())) {
      RowWriter out = writer.rowWriter();
      for (int row = 0; row < rows; row++) {
        int index = row;
        out.writeRow(fields -> values.accept(fields, index));
      }
    }
    return file;
  }

  /** Writes one row, with a value for each field. */
  Path writeRow(String name, FileSchema.Builder schema, Object... values) throws IOException {
    return write(
        name,
        schema.build(),
        smallPages(),
        1,
        (row, _) -> {
          for (int field = 0; field < values.length; field++) {
            row.setValue(field, values[field]);
          }
        });
  }

  /** Writes ids from 1, each with its name. */
  Path writeNames(String name, int rows, IntFunction<String> names) throws IOException {
    return write(
        name,
        ID_AND_NAME,
        smallPages(),
        rows,
        (row, index) -> row.setInt("id", index + 1).setString("name", names.apply(index + 1)));
  }

  Loader loader(Source source) {
    return Loader.using(db.dataSource())
        .from(source)
        .into(T)
        .onNotice(notices::add)
        .wording(Wording.FLAGS);
  }

  Loader loader(Path file) {
    return loader(Source.of(file));
  }

  List<String> rows() {
    return db.rows("SELECT * FROM t ORDER BY t");
  }

  String columns() {
    return db.value(
        """
        SELECT string_agg(attname || ' ' || format_type(atttypid, atttypmod), ', ' ORDER BY attnum)
        FROM pg_attribute WHERE attrelid = 't'::regclass AND attnum > 0
        """);
  }

  static String failure(Loader loader) {
    LoadException failure = catchThrowableOfType(LoadException.class, loader::run);
    assertThat(failure).as("the load's failure").isNotNull();
    return failure.getMessage();
  }
}
