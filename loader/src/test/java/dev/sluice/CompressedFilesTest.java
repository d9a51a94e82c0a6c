package dev.sluice;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.options.Commit;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Files that are decompressed before their turn load as if they were not. */
class CompressedFilesTest extends LoadFixture {
  private static final int ROWS = 2000;
  private static final List<String> FORMATS =
      List.of("gz", "zstd", "", "xz", "gz", "bzip2", "gz", "zstd");
  private static final String IN_ORDER = "SELECT count(*), bool_and(id = place) FROM t";

  @BeforeEach
  void createTable() {
    db.execute("CREATE TABLE t (place serial, id int, name text)");
  }

  /** The quick formats' files are longer than what each is sure to get room for. */
  private static byte[] part(int index) throws IOException {
    String format = FORMATS.get(index);
    String name = format.equals("gz") || format.equals("zstd") ? "x".repeat(1000) : "x";
    byte[] text =
        ("id,name\n" + lines(1, ROWS, n -> (index * ROWS + n) + "," + name)).getBytes(UTF_8);
    if (format.isEmpty()) {
      return text;
    }
    var bytes = new ByteArrayOutputStream();
    try (OutputStream out =
        new CompressorStreamFactory().createCompressorOutputStream(format, bytes)) {
      out.write(text);
    }
    return bytes.toByteArray();
  }

  private Source parts() throws IOException {
    Source all = Source.of(file("0", part(0)));
    for (int index = 1; index < FORMATS.size(); index++) {
      all = all.and(Source.of(file(Integer.toString(index), part(index))));
    }
    return all;
  }

  @Test
  void keepsTheirOrder() throws IOException {
    loader(parts()).workers(4).run();
    assertThat(db.value(IN_ORDER)).isEqualTo(FORMATS.size() * ROWS + "|t");
  }

  @Test
  void aCutFileIsReportedInItsTurnAndTheLoadResumes() throws IOException {
    Source source = parts();
    byte[] whole = part(4);
    file("4", Arrays.copyOf(whole, whole.length - 20));
    Loader loader = loader(source).workers(4).commit(Commit.BATCH).batchSize(500);

    assertThat(failure(loader)).hasMessageContaining("4 is cut off or damaged near line 1,");

    file("4", whole);
    loader.run();
    assertThat(db.value("SELECT count(*), count(DISTINCT id) FROM t")).isEqualTo("16000|16000");
  }
}
