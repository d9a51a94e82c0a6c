package dev.sluice;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compressed, encoded and many inputs. */
class InputsTest extends LoadFixture {
  @BeforeEach
  void createTable() {
    db.execute("CREATE TABLE t (id int, name text)");
  }

  private static byte[] compressed(String format, String... members) throws IOException {
    var all = new ByteArrayOutputStream();
    for (String member : members) {
      try (OutputStream out =
          new CompressorStreamFactory().createCompressorOutputStream(format, all)) {
        out.write(member.getBytes(UTF_8));
      }
    }
    return all.toByteArray();
  }

  private static byte[] zipped(String... namesAndTexts) throws IOException {
    var bytes = new ByteArrayOutputStream();
    try (var zip = new ZipOutputStream(bytes)) {
      for (int at = 0; at < namesAndTexts.length; at += 2) {
        zip.putNextEntry(new ZipEntry(namesAndTexts[at]));
        zip.write(namesAndTexts[at + 1].getBytes(UTF_8));
      }
    }
    return bytes.toByteArray();
  }

  @ParameterizedTest
  @ValueSource(strings = {"gz", "zstd", "bzip2", "xz"})
  void readsEveryMemberAndRefusesACutOffArchive(String format) throws IOException {
    byte[] whole = compressed(format, "id,name\n1,a\n", lines(2, 30_000, n -> n + ",b"));
    assertThat(loader(Source.of(file("no-extension", whole))).run().loaded()).isEqualTo(30_000);
    assertThat(loader(Source.of(new ByteArrayInputStream(whole), "pipe")).run().loaded())
        .isEqualTo(30_000);
    for (int missing : List.of(1, 20, whole.length / 2)) {
      assertThat(
              failure(
                  lenient(
                      loader(
                          Source.of(
                              file("cut.csv", Arrays.copyOf(whole, whole.length - missing)))))))
          .hasMessageContaining("cut.csv");
    }
    assertThat(db.value("SELECT count(*) FROM t")).isEqualTo("60000");
  }

  @Test
  void eachFileOfAZipHasItsOwnHeader() throws IOException {
    byte[] archive =
        zipped("a.csv", "id,name\n1,a", "__MACOSX/._a.csv", "junk", "b.csv", "name;id\nb;2\n");
    loader(Source.of(file("two.zip", archive))).run();
    loader(Source.of(new ByteArrayInputStream(zipped("c.csv", "id\n3\n")), "pipe")).run();
    assertThat(
            failure(
                loader(Source.of(file("cut.zip", Arrays.copyOf(archive, archive.length - 30))))))
        .hasMessageContaining("cut.zip");
    assertThat(rows()).containsExactly("1|a", "2|b", "3|∅");
  }

  @Test
  void loadsFoldersAndGlobsWithoutHiddenOrRejectFiles() throws IOException {
    Files.createDirectories(folder.resolve("data [1]/more"));
    file("data [1]/a.csv", "id,name\n1,a");
    file("data [1]/more/b.csv", "name,id\nb,2\n");
    file("data [1]/empty.csv", "");
    file("data [1]/.DS_Store", "junk");
    file("data [1]/a.rejects.csv", "id\nx\n");
    loader(Source.glob(folder.resolve("data [1]").toString())).run();
    loader(Source.glob(folder + "/**/b.csv")).run();
    assertThat(rows()).containsExactly("1|a", "2|b", "2|b");
    assertThat(failure(loader(Source.glob(folder + "/*.tsv")))).hasMessageContaining("No files");
    assertThat(failure(loader(Source.of(folder.resolve("gone.csv")))))
        .hasMessageContainingAll("gone.csv", "no such file");
    Source once = text("id\n1\n");
    assertThat(failure(loader(once.and(once)))).hasMessageContaining("twice");
  }

  @Test
  void honoursAByteOrderMarkAndGuessesNoEncoding() throws IOException {
    Charset western = Charset.forName("windows-1252");
    loader(Source.of(file("le.txt", "\uFEFFid\tname\r\n1\tZoë 😀\r\n".getBytes(UTF_16LE)))).run();
    Source legacy = Source.of(file("legacy.csv", "id,name\n2,Müller €\n".getBytes(western)));
    assertThat(failure(loader(legacy)))
        .hasMessageContainingAll("line 2", "column name", "--encoding");
    loader(legacy.encoding(western)).run();
    assertThat(rows()).containsExactly("1|Zoë 😀", "2|Müller €");

    byte[] unmapped =
        ("id,name\n" + lines(2, 20_000, n -> n + ",a") + "3,\u0081\n").getBytes(ISO_8859_1);
    assertThat(failure(loader(Source.of(file("odd.csv", unmapped)).encoding(western))))
        .hasMessageContainingAll("line 20,001", "--encoding");
    assertThat(failure(loader(Source.of(file("head.csv", "id,né\n".getBytes(western))))))
        .hasMessageContainingAll("line 1", "--encoding");
    assertThat(failure(loader(Source.of(file("bare.csv", "id,name\n".getBytes(UTF_16LE))))))
        .hasMessageContaining("--encoding");
  }

  @Test
  void rejectsKeepTheInputsEncoding() throws IOException {
    lenient(loader(Source.of(file("be.csv", "\uFEFFid,name\n1,a\nx,é\n".getBytes(UTF_16BE)))))
        .run();
    assertThat(folder.resolve("bad.csv"))
        .hasBinaryContent("\uFEFFid,name\nx,é\n".getBytes(UTF_16BE));
  }

  @Test
  void aFileWithTheSameHeaderMayStillBeWrittenDifferently() {
    db.execute("DROP TABLE t; CREATE TABLE t (a int, b numeric)");
    Source all =
        Stream.of(
                "a,b\n1,1.5\n",
                "a,b\n2,2.5\n",
                "a,b\n3,3.5,\n",
                "a,b\n4,\"4,5\"\n",
                "b,a\n5.5,5\n",
                "\nb,a\n6.5,6\n",
                "b,a\r\n7.5,7\r\n",
                "8,8.5\n")
            .map(this::text)
            .reduce(Source::and)
            .orElseThrow();

    loader(all).run();

    assertThat(rows())
        .isEqualTo(IntStream.rangeClosed(1, 8).mapToObj(n -> n + "|" + n + ".5").toList());
  }
}
