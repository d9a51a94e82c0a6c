package dev.sluice.excel;

import static dev.sluice.excel.Xlsx.raw;
import static dev.sluice.excel.Xlsx.row;
import static dev.sluice.excel.Xlsx.styled;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Row;
import dev.sluice.Source;
import dev.sluice.sink.BufferedDataSink;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What each kind of cell is read as. No server takes part. */
class CellsTest {
  @TempDir Path folder;

  private List<String> read(Xlsx workbook) throws IOException {
    List<Row> rows = new CopyOnWriteArrayList<>();
    try (var sink = BufferedDataSink.<Row>builder(rows::addAll).workers(1).build()) {
      Source.of(workbook.write(folder.resolve("book.xlsx"))).header(false).rows().into(sink);
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
    return rows.stream()
        .flatMap(
            row -> IntStream.range(0, row.size()).mapToObj(field -> row.get(field).orElse("∅")))
        .toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          General                          | 0.30000000000000004    | 0.3
          General                          | 1.1000000000000001     | 1.1
          General                          | 7.0000000000000007E-2  | 0.07
          General                          | 1.2345678901234501E+17 | 123456789012345000
          General                          | 0.99999999999999989    | 1
          General                          | 12.0                   | 12
          General                          | -0                     | 0
          General                          | 1.5E+300               | 1.5E+300
          0.00                             | 1234.5678              | 1234.5678
          0%                               | 0.125                  | 0.125
          0.00E+00                         | 12                     | 12
          [Red]#,##0 "days";\\(0\\)        | -5                     | -5
          0.0 m                            | 5                      | 5
          [$USD-409] #,##0.00_)            | 5                      | 5
          @                                | 5                      | 5
          00000                            | 123                    | 00123
          000                              | 12345                  | 12345
          000                              | 1.5                    | 1.5
          000                              | -1                     | -1
          000\\-00\\-0000                  | 12345678               | 012-34-5678
          "INV-"0000                       | 12                     | INV-0012
          00" kg"                          | 5                      | 05
          0#" "##" "##                     | 12345                  | 01 23 45
          [<=99999]00000;00000\\-0000      | 2134                   | 02134
          [<=99999]00000;00000\\-0000      | 21341234               | 02134-1234
          =14                              | 45351                  | 2024-02-29
          =14                              | 45351.5                | 2024-02-29 12:00:00
          =31                              | 45351                  | 2024-02-29
          =22                              | 45351                  | 2024-02-29 00:00:00
          mmm                              | 1                      | 1900-01-01
          DD.MM.YY                         | 59                     | 1900-02-28
          [$-F800]dddd\\,\\ mmmm\\ dd      | 61                     | 1900-03-01
          d/m/yyyy;@                       | 2958465                | 9999-12-31
          yyyy-mm-dd h:mm                  | 45352.3784722222       | 2024-03-01 09:05:00
          yyyy-mm-dd h:mm                  | 45351.99999999999      | 2024-03-01 00:00:00
          yyyy-mm-dd hh:mm:ss.000          | 45351.00000142361      | 2024-02-29 00:00:00.123
          h:mm AM/PM                       | 0.75                   | 18:00:00
          h:mm                             | 0                      | 00:00:00
          h:mm                             | 45351.75               | 2024-02-29 18:00:00
          mm:ss.0                          | 0.001                  | 00:01:26.400
          [h]:mm                           | 1.1458333333333333     | 27:30:00
          [mm]:ss                          | -0.0625                | -01:30:00
          =46                              | 100                    | 2400:00:00
          """)
  void aNumberIsWhatItsFormatShows(String format, String stored, String expected)
      throws IOException {
    assertThat(read(Xlsx.of(row(1, styled(1, stored))).format(format))).containsExactly(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          <workbookPr date1904='1'/>                            | 0     | 1904-01-01
          <workbookPr date1904='true'/>                         | 43889 | 2024-02-29
          <fileVersion appName='Calc'/><workbookPr/>            | 60    | 1900-02-28
          <fileVersion appName='Calc'/><workbookPr/>            | -363  | 1899-01-01
          <workbookPr date1904='false' dateCompatibility='0'/>  | 2     | 1900-01-01
          """)
  void aWorkbookSaysHowItCountsDays(String settings, String stored, String expected)
      throws IOException {
    assertThat(read(Xlsx.of(row(1, styled(1, stored))).format("=14").settings(settings)))
        .containsExactly(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "60,1900-02-29",
    "0,1900-01-00",
    "-3,-3",
    "NaN,NaN",
    "soon,soon",
    "2958466,2958466",
    "1E+300,1E+300"
  })
  void aDayThatNeverWasIsNoDate(String stored, String shown) {
    assertThatThrownBy(() -> read(Xlsx.of(row(1, 1, styled(1, stored))).format("=14")))
        .hasMessageContaining(
            "sheet Data, cell B1: the cell is shown as a date, but " + shown + " is none");
  }

  @ParameterizedTest
  @CsvSource({
    "=14,2024-02-29,2024-02-29",
    "=14,2024-02-29T00:00:00.000Z,2024-02-29",
    "=22,2024-02-29T23:59:59.99999999999998,2024-03-01 00:00:00",
    "=20,09:04:59.9999999999968,09:05:00",
    "=20,1899-12-30T09:05:00,09:05:00",
    "=46,PT27H30M,27:30:00",
    "=46,1900-01-01T03:30:00,27:30:00"
  })
  void strictWorkbooksSpellTheirDates(String format, String stored, String expected)
      throws IOException {
    assertThat(read(Xlsx.of(row(1, raw("s='1' t='d'><v>" + stored + "</v>"))).format(format)))
        .containsExactly(expected);
  }

  @Test
  void textComesInManyForms() throws IOException {
    Xlsx workbook =
        Xlsx.of(
                row(
                    1,
                    raw("t='s'><v>2</v>"),
                    raw("t='s'><v>0</v>"),
                    raw("t='s'><v>1</v>"),
                    "a_x000D_\nb\t\\n,\"",
                    "_x005F_x000D_ _xD83D__xDE00_ _xD83D_ _x0024_",
                    " &lt;<![CDATA[&]]>é ",
                    raw("t='str'><f>A1</f><v>made</v>"),
                    raw("t='str'><f>\"\"</f><v></v>"),
                    raw("><f>1-1</f><v>0</v>"),
                    true))
            .strings(out ->
                out.write(
                    "<si><r><rPr><b/></rPr><t>ri</t></r><r><t>ch</t></r></si><si><t/></si>"
                        + "<si><t>東京</t><rPh><t>トウキョウ</t></rPh></si>"));
    assertThat(read(workbook))
        .containsExactly(
            "東京",
            "rich",
            "∅",
            "a\r\nb\t\\n,\"",
            "_x000D_ 😀 _xD83D_ $",
            " <&é ",
            "made",
            "∅",
            "0",
            "TRUE");
  }

  @Test
  void namesMayHavePrefixesAndCellsNoReferences() throws IOException {
    String sheet =
        """
        \uFEFF<x:worksheet xmlns:x='http://purl.oclc.org/ooxml/spreadsheetml/main'><x:sheetData>
          <x:row><x:c><x:v>1</x:v></x:c><x:c/><x:c><x:v>3</x:v></x:c></x:row>
          <x:row/>
          <x:row><x:c r='B3'><x:v>5</x:v></x:c></x:row>
        </x:sheetData></x:worksheet>\
        """;
    assertThat(read(Xlsx.of().part("xl/sheet1.xml", sheet)))
        .containsExactly("1", "∅", "3", "∅", "5", "∅");
  }

  @Test
  void theParsersLimitsOnEntitiesDoNotCountAmpersands() throws IOException {
    Xlsx workbook =
        new Xlsx()
            .sheet(
                "Data",
                "visible",
                out -> {
                  for (int row = 1; row <= 200; row++) {
                    out.write(row(row, "&amp;".repeat(1000)));
                  }
                });
    assertThat(read(workbook)).hasSize(200);
  }

  @Test
  void aPagedBufferGivesBackWhatLeftItsMemory() throws IOException {
    var random = new Random(1);
    var whole = new ByteArrayOutputStream();
    try (var buffer = new PagedBuffer(3 << 12)) {
      for (int round = 0; round < 300; round++) {
        byte[] more = new byte[random.nextInt(1, 6000)];
        random.nextBytes(more);
        buffer.append(more);
        whole.write(more);
        int from = random.nextInt(whole.size());
        int length = Math.min(random.nextInt(9000), whole.size() - from);
        assertThat(buffer.read(from, length))
            .isEqualTo(Arrays.copyOfRange(whole.toByteArray(), from, from + length));
      }
    }
  }
}
