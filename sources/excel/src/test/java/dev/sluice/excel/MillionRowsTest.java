package dev.sluice.excel;

import static dev.sluice.excel.Xlsx.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Loader;
import dev.sluice.Source;
import dev.sluice.Table;
import dev.sluice.connect.ConnectionSettings;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Neither a sheet's rows nor its shared strings need the heap. */
class MillionRowsTest extends WorkbookFixture {
  private static final int ROWS = 1_000_000;

  /** The load, in a JVM of its own. */
  static final class Load {
    public static void main(String[] arguments) {
      Loader.using(ConnectionSettings.resolve(arguments[0]))
          .from(Source.of(Path.of(arguments[1])))
          .into(Table.named("t"))
          .run();
    }
  }

  @Test
  void aMillionRowsWithMoreTextThanTheHeapHoldsLoadIn128Megabytes() throws Exception {
    db.execute("CREATE UNLOGGED TABLE t (id int, note text, day date)");
    String padding = "x".repeat(140);
    Path book =
        new Xlsx()
            .uncompressed()
            .format("=14")
            .strings(out -> {
              for (int index = 0; index < ROWS; index++) {
                out.write("<si><t>" + index + padding + "</t></si>");
              }
            })
            .sheet(
                "Data",
                "visible",
                out -> {
                  out.write(row(1, "id", "note", "day"));
                  for (int row = 0; row < ROWS; row++) {
                    // Each text is used once, in no order.
                    long index = row * 7919L % ROWS;
                    out.write(
                        "<row><c><v>"
                            + index
                            + "</v></c><c t='s'><v>"
                            + index
                            + "</v></c><c s='1'><v>45351</v></c></row>");
                  }
                })
            .write(folder.resolve("large.xlsx"));

    Path output = folder.resolve("output");
    Process load =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx128m",
                "-cp",
                System.getProperty("java.class.path"),
                Load.class.getName(),
                db.uri(),
                book.toString())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    try {
      assertThat(load.waitFor()).as(Files.readString(output)).isZero();
    } finally {
      load.destroyForcibly();
    }
    assertThat(
            db.value(
                "SELECT count(*) FROM t WHERE note = id || repeat('x', 140) AND day = '2024-02-29'"))
        .isEqualTo(Integer.toString(ROWS));
  }
}
