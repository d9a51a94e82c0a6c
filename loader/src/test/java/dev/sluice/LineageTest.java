package dev.sluice;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.options.Method;
import dev.sluice.options.Mode;
import dev.sluice.report.LoadReport;
import dev.sluice.rows.RowMapping;
import java.io.ByteArrayInputStream;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LineageTest extends LoadFixture {
  private static final Table PLACED = T.set("source", "_file").set("line", "_line");

  @BeforeEach
  void createTable() {
    db.execute("CREATE TABLE t (id int PRIMARY KEY, source text, line int)");
  }

  private static Source named(String name, String text) {
    return Source.of(new ByteArrayInputStream(text.getBytes(UTF_8)), name);
  }

  @ParameterizedTest
  @EnumSource(Mode.class)
  void thePlaceGoesByCopyLikeAnyColumn(Mode mode) {
    Source source =
        named("a.csv", "id,source\n7,\"x\ny\"\n\n8,z\n")
            .and(named("b.jsonl", "{\"id\":9,\"line\":0}\n"));

    LoadReport report = loader(source).into(PLACED.mode(mode)).batchSize(1).run();

    assertThat(rows()).containsExactly("7|a.csv|2", "8|a.csv|5", "9|b.jsonl|1");
    assertThat(report.plan().orElseThrow().method()).isEqualTo(Method.COPY);
  }

  @Test
  void aFileWithNoHeaderNeedsNoFieldForThePlace() {
    db.execute("DROP TABLE t; CREATE TABLE t (source text, line int, id int)");

    loader(named("a.csv", "7\n8\n")).into(PLACED).run();

    assertThat(rows()).containsExactly("a.csv|1|7", "a.csv|2|8");
  }

  @Test
  void sqlReadsThePlace() {
    lenient(loader(named("day-3.csv", "id\n7\n8\nx\n1e1\n 0x10\n9\n")))
        .into(
            T.set("source", "upper(_file)")
                .set("line", "_line * 10")
                .where("_line NOT IN (3, 5, 6)"))
        .run();

    assertThat(rows()).containsExactly("7|DAY-3.CSV|20", "9|DAY-3.CSV|70");
  }

  @Test
  void anObjectsLineIsItsNumber() {
    record Item(int id) {}

    loader(Source.of(List.of(new Item(7), new Item(8)), RowMapping.of(Item.class)))
        .into(PLACED)
        .batchSize(1)
        .run();

    assertThat(db.rows("SELECT id, line FROM t ORDER BY 1")).containsExactly("7|1", "8|2");
  }

  @Test
  void aFieldOfThatNameIsAmbiguous() {
    db.execute("ALTER TABLE t ADD _file text");
    Loader loader = loader(named("a.csv", "id,_file\n1,own\n"));

    assertThat(failure(loader.into(T.set("_file", "_file"))))
        .hasMessageContaining("--ignore _file");
    loader(named("a.csv", "id,_file\n1,own\n"))
        .into(T.set("_file", "_file").map("_file", "source"))
        .run();

    assertThat(rows()).containsExactly("1|own|∅|a.csv");
  }
}
