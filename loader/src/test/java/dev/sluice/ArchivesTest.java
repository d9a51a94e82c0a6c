package dev.sluice;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HexFormat;
import java.util.zip.CRC32;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Archives as Windows, tapes and other tools write them. */
class ArchivesTest extends LoadFixture {
  private static final int STORED = 0;
  private static final int DEFLATE64 = 9;
  private static final int LZMA = 14;
  private static final byte[] ROWS = ("id\n" + "7\n".repeat(1001)).getBytes(UTF_8);

  /** Five literals and one match of 2,000 bytes, a length that plain Deflate cannot spell. */
  private static final byte[] ROWS_IN_DEFLATE64 = HexFormat.of().parseHex("cb4ce132e71a6d3e8000");

  @BeforeEach
  void createTable() {
    db.execute("CREATE TABLE t (id int)");
  }

  private static byte[] zip(int method, byte[] packed) throws IOException {
    var checksum = new CRC32();
    checksum.update(ROWS);
    var entry = new ZipArchiveEntry("in.csv");
    entry.setMethod(method);
    entry.setSize(ROWS.length);
    entry.setCompressedSize(packed.length);
    entry.setCrc(checksum.getValue());
    var bytes = new ByteArrayOutputStream();
    try (var out = new ZipArchiveOutputStream(bytes)) {
      out.addRawArchiveEntry(entry, new ByteArrayInputStream(packed));
    }
    return bytes.toByteArray();
  }

  @Test
  void readsDeflate64AndStoredEntries() throws IOException {
    byte[] archive = zip(DEFLATE64, ROWS_IN_DEFLATE64);
    loader(
            Source.of(file("a.zip", archive))
                .and(Source.of(new ByteArrayInputStream(archive), "stream"))
                .and(Source.of(file("b.zip", zip(STORED, ROWS)))))
        .run();
    assertThat(db.value("SELECT sum(id) FROM t")).isEqualTo(Integer.toString(3 * 7 * 1001));
  }

  @Test
  void namesAMethodThatItLacks() throws IOException {
    assertThat(failure(loader(Source.of(file("a.zip", zip(LZMA, ROWS))))))
        .hasMessageContainingAll("a.zip/in.csv", "method 14", "unpack it first");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void passesOverZerosButNotOverGarbage(boolean gzip) throws IOException {
    var bytes = new ByteArrayOutputStream();
    for (String member : new String[] {"id\n1\n", "", "2\n", "3\n"}) {
      try (OutputStream out =
          gzip ? new GZIPOutputStream(bytes) : new BZip2CompressorOutputStream(bytes)) {
        out.write(member.getBytes(UTF_8));
      }
      bytes.write(new byte[member.length() == 2 ? 70_001 : 0]);
    }
    loader(Source.of(file("padded", bytes.toByteArray()))).run();
    bytes.write("4\n".getBytes(UTF_8));
    assertThat(failure(loader(Source.of(file("garbage", bytes.toByteArray())))))
        .hasMessageContaining("damaged");
    assertThat(rows()).containsExactly("1", "2", "3");
  }
}
