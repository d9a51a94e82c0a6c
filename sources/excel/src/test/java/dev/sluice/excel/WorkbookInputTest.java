package dev.sluice.excel;

import static dev.sluice.excel.Xlsx.raw;
import static dev.sluice.excel.Xlsx.row;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.InputFile;
import dev.sluice.Source;
import dev.sluice.Table;
import dev.sluice.options.Format;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** How a workbook is recognised, which sheet is taken, and what is refused. */
class WorkbookInputTest extends WorkbookFixture {
  private static final String HEADER = row(1, "id");

  @BeforeEach
  void createTable() {
    db.execute("CREATE TABLE t (id int)");
  }

  private byte[] bytes(Xlsx workbook) throws IOException {
    return Files.readAllBytes(workbook.write(folder.resolve("book.xlsx")));
  }

  private static byte[] zip(String name, byte[] content) throws IOException {
    var bytes = new ByteArrayOutputStream();
    try (var zip = new ZipOutputStream(bytes)) {
      zip.putNextEntry(new ZipEntry(name));
      zip.write(content);
    }
    return bytes.toByteArray();
  }

  private Source file(String name, byte[] content) throws IOException {
    return Source.of(Files.write(folder.resolve(name), content));
  }

  private static Source stream(byte[] content) {
    return Source.of(new ByteArrayInputStream(content), "stream");
  }

  @Test
  void aWorkbookIsKnownByItsContentHoweverItArrives() throws IOException {
    byte[] book = bytes(Xlsx.of(HEADER, row(2, 1)));
    var gzipped = new ByteArrayOutputStream();
    try (var out = new GZIPOutputStream(gzipped)) {
      out.write(book);
    }
    for (byte[] content : List.of(book, zip("in.xlsx", book), gzipped.toByteArray())) {
      loader(file("data.csv", content)).run();
      loader(stream(content).sheet("Data")).run();
    }
    assertThat(rows()).hasSize(6).containsOnly("1");
  }

  @Test
  void aWorkbookFromElsewhereIsFetchedOnce() throws IOException {
    // Only the index is read twice, to tell a workbook from an archive of files.
    String noise = new Random(1).longs(200_000).mapToObj(Long::toHexString).collect(joining());
    byte[] book = bytes(Xlsx.of(HEADER, row(2, 1)).part("xl/noise.bin", noise));
    var fetched = new AtomicLong();
    var file =
        new InputFile() {
          @Override
          public String name() {
            return "far";
          }

          @Override
          public Optional<String> identity() {
            return Optional.of("far");
          }

          @Override
          public String version() {
            return "1";
          }

          @Override
          public OptionalLong size() {
            return OptionalLong.of(book.length);
          }

          @Override
          public InputStream open(long offset) {
            return new ByteArrayInputStream(book, (int) offset, book.length) {
              @Override
              public void close() {
                fetched.addAndGet(pos - offset);
              }
            };
          }
        };
    loader(Source.of(file)).into(Table.named("made").create()).run();
    assertThat(fetched.get()).isBetween((long) book.length, book.length * 11L / 10);
  }

  @Test
  void theOnlyVisibleSheetWithDataIsTaken() throws IOException {
    loader(
            new Xlsx()
                .sheet("Empty", row(1, raw("s='0'>")))
                .hidden("Lists", HEADER, row(2, 1))
                .sheet("Data", HEADER, row(2, 2)))
        .run();
    assertThat(rows()).containsExactly("2");
    assertThat(failure(loader(Xlsx.of().hidden("Lists", HEADER))))
        .contains("only on hidden sheets: \"Lists\" (2, hidden).");
    assertThat(loader(Xlsx.of()).run().counts().loaded()).isZero();
  }

  @Test
  void aSheetIsChosenByNameOrByTheNumberOfItsTab() throws IOException {
    Source source =
        source(
            new Xlsx()
                .hidden("Lists", HEADER, row(2, 30))
                .sheet("2", HEADER, row(2, 10))
                .sheet("Q 1", HEADER, row(2, 20)));
    assertThat(failure(loader(source)))
        .contains("has data on 2 sheets: \"2\" (1), \"Q 1\" (2).", "--sheet 2");
    assertThat(failure(loader(source.sheet("4"))))
        .contains("has no sheet \"4\".", "\"Lists\" (3, hidden)");
    for (Source chosen :
        List.of(source.sheet("2"), source.sheet(2), source.sheet("q 1"), source.sheet("3"))) {
      loader(chosen).run();
    }
    assertThat(rows()).containsExactly("10", "20", "20", "30");
  }

  @Test
  void settingsThatDoNotApplyAreRefusedByName() throws IOException {
    Source book = source(Xlsx.of(HEADER));
    Map.of(
            "--delimiter", book.delimiter(';'),
            "--quote", book.unquoted(),
            "--escape", book.escape('\\'),
            "--encoding", book.encoding(ISO_8859_1),
            "--format", book.format(Format.CSV))
        .forEach((flag, source) ->
            assertThat(failure(loader(source)))
                .contains("is a workbook, to which " + flag + " does not apply."));
    byte[] text = "id\n1\n".getBytes(UTF_8);
    for (Source source : List.of(file("in.csv", text), stream(text))) {
      assertThat(failure(loader(source.sheet(1))))
          .contains("is not a workbook, so --sheet does not apply.");
    }
  }

  private static byte[] compoundFile(String stream) {
    return ByteBuffer.allocate(3 * 512)
        .order(ByteOrder.LITTLE_ENDIAN)
        .put(HexFormat.of().parseHex("d0cf11e0a1b11ae1"))
        .putShort(30, (short) 9)
        .putInt(48, 1)
        .put(2 * 512 + 128, stream.getBytes(UTF_16LE))
        .array();
  }

  @Test
  void otherOfficeDocumentsAreNamed() throws IOException {
    String binary =
        "<Relationships>"
            + Xlsx.relationship("r", "officeDocument", "xl/workbook.bin")
            + "</Relationships>";
    Map<String, byte[]> documents =
        Map.of(
            "(.xls)", compoundFile("Workbook"),
            "without the password", compoundFile("EncryptedPackage"),
            "(.ods)",
                zip("mimetype", "application/vnd.oasis.opendocument.spreadsheet".getBytes(UTF_8)),
            "(.xlsb)", bytes(Xlsx.of().part("_rels/.rels", binary)),
            "but no workbook", bytes(Xlsx.of().part("xl/book.xml", "<document/>")));
    for (Map.Entry<String, byte[]> document : documents.entrySet()) {
      for (Source source : List.of(file("in", document.getValue()), stream(document.getValue()))) {
        assertThat(failure(loader(source)))
            .contains(document.getKey())
            .containsIgnoringCase("save");
      }
    }
  }

  @Test
  void aDamagedWorkbookLoadsNothing() throws IOException {
    byte[] book = bytes(Xlsx.of(HEADER, row(2, 1)));
    assertThat(failure(loader(file("cut.xlsx", Arrays.copyOf(book, book.length - 40)))))
        .contains("cut off or damaged");
    int checksumInIndex = new String(book, ISO_8859_1).lastIndexOf("xl/sheet1.xml") - 30;
    book[checksumInIndex] ^= 1;
    assertThat(failure(loader(file("changed.xlsx", book)))).contains("wrong checksum");
    Map<String, String> faults =
        Map.of(
            "<row r='2'><c><v>1</c></row>",
            "xl/sheet1.xml is damaged",
            row(3, 1) + row(2, 1),
            "has the row 2 after the row 3",
            row(2_000_000_000, 1),
            "has the row 2000000000",
            "<row r='2'><c r='B2'/><c r='A2'/></row>",
            "cell A2 out of place",
            row(2, raw("t='s'><v>5</v>")),
            "lacks the text number 5",
            row(2, "x".repeat(5 << 20)),
            "a text of over 4 MB",
            "<!--" + "x".repeat(5 << 20) + "-->",
            "a text of over 4 MB");
    for (Map.Entry<String, String> fault : faults.entrySet()) {
      assertThat(failure(loader(Xlsx.of(HEADER, fault.getKey()).strings(out -> {}))))
          .contains("Cannot read the workbook", fault.getValue());
    }
    assertThat(rows()).isEmpty();
  }

  @Test
  void entitiesAreNeverRead() throws IOException {
    Path other = Files.writeString(folder.resolve("other.txt"), "7");
    String sheet =
        "<!DOCTYPE w [<!ENTITY e SYSTEM '%s'>]><worksheet><sheetData>%s</sheetData></worksheet>"
            .formatted(other.toUri(), HEADER + row(2, "&e;"));
    assertThat(failure(loader(Xlsx.of().part("xl/sheet1.xml", sheet)))).contains("has a DTD");
  }

  @Test
  void aPartThatUnpacksPastTheLimitIsRefusedUnread() throws IOException {
    byte[] book = bytes(Xlsx.of(HEADER, row(2, 1)));
    int sizeInIndex = new String(book, ISO_8859_1).lastIndexOf("xl/sheet1.xml") - 22;
    ByteBuffer.wrap(book).order(ByteOrder.LITTLE_ENDIAN).putInt(sizeInIndex, 1 << 30);
    assertThat(failure(loader(file("bomb.xlsx", book))))
        .contains("unpacks to more than 268,435,456 bytes", "as CSV");
  }

  @Test
  void soIsASheetThatRepeatsALongStringPastIt() throws IOException {
    Xlsx workbook =
        Xlsx.of(row(1, "name"), "<row><c t='s'><v>0</v></c></row>".repeat(10_000))
            .strings(out -> out.write("<si><t>" + "x".repeat(30_000) + "</t></si>"));
    assertThat(failure(loader(workbook).into(Table.named("made").create())))
        .contains("unpacks to more than");
  }
}
