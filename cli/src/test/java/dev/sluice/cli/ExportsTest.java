package dev.sluice.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs each command of docs/exports.md on the same two rows, as that system would write them. */
class ExportsTest extends InProcessFixture {
  static List<String> commands() throws IOException {
    return Files.readAllLines(Path.of("../docs/exports.md")).stream()
        .filter(line -> line.startsWith("| "))
        .skip(1)
        .map(line -> line.replaceFirst(".*\\| `sluice load (.*)` \\|", "$1").replace("\\|", "|"))
        .toList();
  }

  @ParameterizedTest
  @MethodSource("commands")
  void theCommandLoadsTheExport(String command) throws IOException {
    db.execute("CREATE TABLE parts (id int, name text, made timestamp, price numeric(8,2))");
    String[] words = command.split(" ", 2);

    Command.Outcome outcome =
        load(Files.write(folder.resolve(words[0]), bytesOf(words[0])), words[1]);

    assertThat(outcome.status()).as(outcome.err()).isZero();
    assertThat(db.rows("TABLE parts ORDER BY id"))
        .containsExactly("1|5\" tür, a\\b|2024-03-01 14:30:00|1200.50", "2|∅|∅|∅");
  }

  private static byte[] bytesOf(String file) {
    String text = textOf(file);
    return switch (file) {
      case "book.xlsx" -> TinyWorkbook.of(text);
      case "wide.dat", "unicode.txt" -> ("\uFEFF" + text).getBytes(UTF_16LE);
      case "excel.csv" -> text.getBytes(ISO_8859_1);
      default -> text.getBytes(UTF_8);
    };
  }

  /** The name, which holds a quote, a comma and a backslash, is put in by one of four spellings. */
  private static String textOf(String file) {
    String text =
        switch (file) {
          case "copy.txt" -> "1\tESCAPED\tTIME\t1200.50\n2\t\\N\t\\N\t\\N\n";
          case "copy.csv" -> "id,name,made,price\n1,DOUBLED,TIME,1200.50\n2,,,\n";
          case "unaligned.txt" -> "id|name|made|price\n1|BARE|TIME|1200.50\n2|||\n(2 rows)\n";
          case "outfile.txt" -> "1\tESCAPED\tTIME\t1200.50\n2\t\\N\t0000-00-00 00:00:00\t\\N\n";
          case "outfile.csv" -> "\"1\",STRING,\"TIME\",\"1200.50\"\n\"2\",\\N,\\N,\\N\n";
          case "batch.tsv" ->
              "id\tname\tmade\tprice\n1\tESCAPED\tTIME\t1200.50\n2\tNULL\tNULL\tNULL\n";
          case "bcp.dat" -> "1\tBARE\0\tTIME.000\t1200.50\r\n2\t\t\t\r\n";
          case "wide.dat" -> "1~|~BARE~|~TIME.000~|~1200.50\r\n2~|~~|~~|~\r\n";
          case "sqlcmd.txt" ->
              "id;name;made;price\r\n--;----;----;-----\r\n1;BARE;TIME.000;1200.50\r\n2;NULL;NULL;NULL\r\n\r\n(2 rows affected)\r\n";
          case "developer.csv" ->
              "\"ID\",\"NAME\",\"MADE\",\"PRICE\"\n1,DOUBLED,01-MAR-24 02.30.00.000000000 PM,1200.5\n2,,,\n";
          case "spool.lst" -> "\n  1 BARE   01.03.24 14:30:00   1200.5\n  2\n\n";
          case "sqlite.txt" -> "1|BARE|TIME|1200.5\n2|||\n";
          case "mongo.json" ->
              """
              {"_id":{"$oid":"65a1f0c2e4b0a1b2c3d4e5f6"},"id":1,"name":STRING,"made":{"$date":"2024-03-01T14:30:00Z"},"price":{"$numberDecimal":"1200.50"}}
              {"_id":{"$oid":"65a1f0c2e4b0a1b2c3d4e5f7"},"id":2,"name":null}
              """;
          case "r.csv" ->
              "\"\",\"id\",\"name\",\"made\",\"price\"\n\"1\",1,DOUBLED,TIME,1200.5\n\"2\",2,NA,NA,NA\n";
          case "r.txt" ->
              "\"id\" \"name\" \"made\" \"price\"\n\"1\" 1 \"5\\\" tür, a\\b\" \"TIME\" 1200.5\n\"2\" 2 NA NA NA\n";
          case "pandas.csv" -> ",id,name,made,price\n0,1.0,DOUBLED,TIME,1200.5\n1,2.0,,,\n";
          case "pandas.json" ->
              """
              [{"id":1,"name":STRING,"made":1709303400000,"price":1200.5},{"id":2,"name":null,"made":null,"price":null}]\
              """;
          case "page.json" ->
              """
              {"meta":{"count":2},"data":[{"id":1,"name":STRING,"made":"2024-03-01T14:30:00","cost":{"amount":"1200.50","currency":"EUR"}},
              {"id":2,"cost":null}],"next":null}
              """;
          case "map.geojson" ->
              """
              {"type":"FeatureCollection","features":[
              {"type":"Feature","id":1,"properties":{"name":STRING,"made":"TIME","price":1200.5},"geometry":{"type":"Point","coordinates":[1,2]}},
              {"type":"Feature","id":2,"properties":{},"geometry":null}
              ]}
              """;
          case "book.xlsx" -> "id\tname\tmade\tprice\n1\tBARE\tTIME\t1200.5\n2\n";
          case "excel.csv" ->
              "id;name;made;price\r\n1;DOUBLED;01.03.2024 14:30;1.200,50\r\n2;;;\r\n";
          case "unicode.txt" ->
              "id\tname\tmade\tprice\r\n1\tDOUBLED\t3/1/2024 14:30\t1200.5\r\n2\t\t\t\r\n";
          case "report.csv" ->
              "Parts by price\n\nID,Name,Made,Price\n1,DOUBLED,TIME,\"$1,200.50\"\n2,,,\n\nGrand total: 2\nConfidential\n";
          default -> throw new AssertionError("The page has a row with no input: " + file);
        };
    return text.replace("TIME", "2024-03-01 14:30:00")
        .replace("BARE", "5\" tür, a\\b")
        .replace("ESCAPED", "5\" tür, a\\\\b")
        .replace("DOUBLED", "\"5\"\" tür, a\\b\"")
        .replace("STRING", "\"5\\\" tür, a\\\\b\"");
  }
}
