package dev.sluice.excel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.sluice.Loader;
import dev.sluice.Source;
import dev.sluice.Table;
import dev.sluice.options.Wording;
import dev.sluice.report.LoadException;
import dev.sluice.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A scratch database and folder for each test, and short ways to load into its table "t". */
abstract class WorkbookFixture {
  static final Table T = Table.named("t");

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

  Source source(Xlsx workbook) throws IOException {
    return Source.of(workbook.write(folder.resolve("book.xlsx")));
  }

  Loader loader(Source source) {
    return Loader.using(db.dataSource())
        .from(source)
        .into(T)
        .onNotice(notices::add)
        .wording(Wording.FLAGS);
  }

  Loader loader(Xlsx workbook) throws IOException {
    return loader(source(workbook));
  }

  List<String> rows() {
    return db.rows("SELECT * FROM t ORDER BY t");
  }

  static String failure(Loader loader) {
    LoadException failure = catchThrowableOfType(LoadException.class, loader::run);
    assertThat(failure).as("the load's failure").isNotNull();
    return failure.getMessage();
  }
}
