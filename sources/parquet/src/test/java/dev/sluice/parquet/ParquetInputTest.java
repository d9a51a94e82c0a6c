package dev.sluice.parquet;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.hardwood.writer.Compression;
import dev.sluice.InputFile;
import dev.sluice.Source;
import dev.sluice.options.Commit;
import dev.sluice.report.FailureKind;
import dev.sluice.report.LoadException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnCryptoMetaData;
import org.apache.parquet.format.EncryptionWithFooterKey;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Util;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Where the bytes come from, and what may be wrong with them. */
class ParquetInputTest extends ParquetFixture {
  private Path file;
  private byte[] bytes;

  @BeforeEach
  void writeFile() throws IOException {
    db.execute("CREATE TABLE t (id int, name text)");
    file = writeNames("no-extension", 1000, id -> "name " + id);
    bytes = Files.readAllBytes(file);
  }

  private void assertLoaded(int times) {
    assertThat(db.value("SELECT count(*) FROM t WHERE name = 'name ' || id"))
        .isEqualTo(String.valueOf(times * 1000));
  }

  private static Source stream(byte[] content) {
    return Source.of(new ByteArrayInputStream(content), "stdin");
  }

  @Test
  void isKnownByItsContentInAStreamACompressedFileOrAZip() throws IOException {
    Path gzip = folder.resolve("a.gz");
    try (var out = new GZIPOutputStream(Files.newOutputStream(gzip))) {
      out.write(bytes);
    }
    Path zip = folder.resolve("a.zip");
    try (var out = new ZipOutputStream(Files.newOutputStream(zip))) {
      for (String name : List.of("one", "two")) {
        out.putNextEntry(new ZipEntry(name));
        out.write(bytes);
      }
    }

    loader(stream(bytes).and(Source.of(gzip)).and(Source.of(zip)).and(stream(bytes))).run();
    loader(stream(Files.readAllBytes(gzip))).commit(Commit.BATCH).run();
    assertLoaded(6);

    db.execute("DROP TABLE t");
    loader(stream(bytes)).into(T.create()).run();
    assertLoaded(1);
  }

  @Test
  void textThatBeginsWithTheMagicIsText() {
    loader(stream("PAR1,PARE\n1,2\n".getBytes(US_ASCII)).header(true))
        .into(T.columns("id", "name"))
        .run();

    assertThat(rows()).containsExactly("1|2");
  }

  @Test
  void aMixWithTextIsRefusedByName() throws IOException {
    Source text = Source.of(Files.writeString(folder.resolve("more.jsonl"), "{\"id\": 1}\n"));

    assertThat(failure(loader(Source.of(file).and(text))))
        .contains("more.jsonl is not a Parquet file");
    assertThat(failure(loader(text.and(Source.of(file)))))
        .contains("no-extension is a Parquet file");
    assertThat(rows()).isEmpty();
  }

  @Test
  void aRemoteFileIsReadInOneRangeForEachRowGroup() {
    List<Long> offsets = new CopyOnWriteArrayList<>();
    InputFile remote =
        new InputFile() {
          @Override
          public String name() {
            return "remote";
          }

          @Override
          public Optional<String> identity() {
            return Optional.empty();
          }

          @Override
          public String version() {
            return "1";
          }

          @Override
          public OptionalLong size() {
            return OptionalLong.of(bytes.length);
          }

          @Override
          public InputStream open(long offset) {
            offsets.add(offset);
            return new ByteArrayInputStream(bytes, (int) offset, bytes.length);
          }
        };

    loader(Source.of(remote)).run();

    assertLoaded(1);
    assertThat(offsets).filteredOn(offset -> offset > 0 && offset < footerStart()).hasSize(3);
  }

  @Test
  void aCutFileSaysSo() {
    for (int length : List.of(5, 11, 500, bytes.length - 1)) {
      assertThat(failure(loader(stream(Arrays.copyOf(bytes, length))))).contains("is cut off");
    }
  }

  @Test
  void aPageThatFailsItsChecksumSaysSoUnlessItsColumnIsNotRead() throws IOException {
    Path plain =
        write(
            "plain",
            ID_AND_NAME,
            smallPages().compression(Compression.uncompressed()),
            1000,
            (row, index) -> row.setInt("id", index).setString("name", "name " + index));
    byte[] content = Files.readAllBytes(plain);
    content[new String(content, US_ASCII).indexOf("name 555")] = 'N';
    Files.write(plain, content);

    assertThat(failure(loader(plain))).contains("damaged in the column name", "checksum");
    assertThat(rows()).isEmpty();

    assertThat(loader(plain).into(T.ignore("name")).run().loaded()).isEqualTo(1000);
  }

  @Test
  void anEncryptedFileOrColumnSaysSo() throws IOException {
    byte[] oneColumn =
        withFooter(footer -> {
          ColumnChunk name = footer.row_groups.getLast().columns.getLast();
          name.crypto_metadata =
              ColumnCryptoMetaData.ENCRYPTION_WITH_FOOTER_KEY(new EncryptionWithFooterKey());
        });
    assertThat(failure(loader(stream(oneColumn)))).contains("\"name\" is encrypted", "--ignore");
    assertThat(loader(stream(oneColumn)).into(T.ignore("name")).run().loaded()).isEqualTo(1000);

    bytes[3] = 'E';
    bytes[bytes.length - 1] = 'E';
    assertThat(failure(loader(stream(bytes)))).contains("it is encrypted");
  }

  @Test
  void rowsThatTheFooterMiscountsAreNotLost() throws IOException {
    for (int more : List.of(-1, 1)) {
      byte[] wrong =
          withFooter(footer -> {
            footer.num_rows += more;
            footer.row_groups.getFirst().num_rows += more;
          });
      assertThat(failure(loader(stream(wrong)))).contains("damaged", "values than rows");
    }
  }

  /** These pages have no checksums, so the decoders meet the damage themselves. */
  @Test
  void anyDamageIsReportedAsSuch() throws IOException {
    byte[] sound;
    try (InputStream in = getClass().getResourceAsStream("dictionary-overflow.parquet")) {
      sound = requireNonNull(in).readAllBytes();
    }
    var random = new Random(1);
    for (int round = 0; round < Integer.getInteger("sluice.rounds", 60); round++) {
      byte[] damaged = sound.clone();
      damaged[random.nextInt(8, damaged.length)] = (byte) random.nextInt();
      LoadException failure =
          catchThrowableOfType(LoadException.class, loader(stream(damaged))::run);
      if (failure != null) {
        assertThat(failure.kind())
            .as("round %s: %s", round, failure)
            .isIn(FailureKind.IO, FailureKind.BAD_ROW, FailureKind.REFUSED);
      }
    }
  }

  private int footerStart() {
    int end = bytes.length - 8;
    return end - LittleEndian.intAt(bytes, end);
  }

  private byte[] withFooter(Consumer<FileMetaData> change) throws IOException {
    int start = footerStart();
    FileMetaData footer =
        Util.readFileMetaData(new ByteArrayInputStream(bytes, start, bytes.length));
    change.accept(footer);
    var out = new ByteArrayOutputStream();
    out.write(bytes, 0, start);
    Util.writeFileMetaData(footer, out);
    out.write(
        ByteBuffer.allocate(8)
            .order(ByteOrder.LITTLE_ENDIAN)
            .putInt(out.size() - start)
            .put("PAR1".getBytes(US_ASCII))
            .array());
    return out.toByteArray();
  }
}
