package dev.sluice.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import dev.sluice.internal.input.Input;
import dev.sluice.internal.input.ReadSettings;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the scanner and splitter to FastCSV, wherever the batch boundaries fall. */
class CsvOracleTest {
  private static final List<String> PIECES =
      List.of(
          "a",
          "bc",
          "longer than a word",
          " ",
          "é",
          "日本",
          "\"",
          "\"\"",
          ",",
          ";",
          "\n",
          "\r\n",
          "\r",
          "\\",
          "\t",
          "\f\016",
          "");

  @Test
  void agreesOnFieldsAndLines() throws IOException {
    var random = new Random(1);
    for (int round = 0; round < 1500; round++) {
      char delimiter = ",;\t".charAt(random.nextInt(3));
      // Long enough for the scanner to map several stretches of a batch.
      boolean isLong = round % 100 == 0;
      List<String> records = generate(random, delimiter, isLong ? 400 : 1 + random.nextInt(12));
      String text = String.join("", records);
      List<String> expected = new ArrayList<>();
      try (var oracle =
          CsvReader.builder()
              .fieldSeparator(delimiter)
              .skipEmptyLines(false)
              .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
              .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
              .ofCsvRecord(text)) {
        for (CsvRecord record : oracle) {
          // FastCSV miscounts the lines of a field in which a CR is followed, later, by an LF.
          int line =
              String.join("", records.subList(0, expected.size())).split("\r\n|\r|\n", -1).length;
          expected.add(line + " " + record.getFields());
        }
      }
      var limits =
          new BlockReader.Limits(
              1 + random.nextInt(isLong ? 400 : 6),
              1 + random.nextInt(isLong ? 40_000 : 120),
              Long.MAX_VALUE);
      assertThat(read(text, String.valueOf(delimiter), '"', limits))
          .as("round %d: %s", round, text.replace("\r", "\\r").replace("\n", "\\n"))
          .isEqualTo(expected);
    }
  }

  @Test
  void readsBackWhatWasEscapedWithBackslashes() {
    var random = new Random(2);
    for (int round = 0; round < 500; round++) {
      List<String> expected = new ArrayList<>();
      var text = new StringBuilder();
      for (int record = 0; record < 5; record++) {
        List<String> values = Stream.generate(() -> value(random)).limit(4).toList();
        expected.add(text.toString().split("\r\n|\r|\n", -1).length + " " + values);
        text.append(
            values.stream()
                .map(value ->
                    value.isEmpty() ? "" : '"' + value.replaceAll("[\"\\\\]", "\\\\$0") + '"')
                .collect(joining(",", "", "\n")));
      }
      var limits =
          new BlockReader.Limits(1 + random.nextInt(6), 1 + random.nextInt(120), Long.MAX_VALUE);

      assertThat(read(text.toString(), ",", '\\', limits))
          .as("round %d", round)
          .isEqualTo(expected);
    }
  }

  @Test
  void readsALongDelimiterAsItReadsAShortOne() {
    var random = new Random(3);
    for (int round = 0; round < 300; round++) {
      // A quoted value may hold the delimiter, and any value a part of it.
      String delimiter = List.of("~|~", "::", "§", "<-a-very-long-one->").get(random.nextInt(4));
      String text = String.join("", generate(random, '^', 1 + random.nextInt(12)));
      String part = delimiter.length() > 1 ? delimiter.charAt(0) + "y" : "±";
      var limits =
          new BlockReader.Limits(1 + random.nextInt(6), 1 + random.nextInt(120), Long.MAX_VALUE);

      assertThat(read(text.replace(";", part).replace("^", delimiter), delimiter, '"', limits))
          .as("round %d", round)
          .isEqualTo(read(text.replace(";", part), "^", '"', limits));
    }
    var whole = new BlockReader.Limits(9, 99, Long.MAX_VALUE);
    assertThat(read("a:::\"b\nc::::\"d::\n\"\n", "::", '"', whole))
        .containsExactly("1 [a, :\"b]", "2 [c, , d::\n]");
  }

  /** Mostly short; now and then longer than the 64 bytes that are searched at once. */
  private static String value(Random random) {
    return random
        .ints(random.nextInt(random.nextInt(8) == 0 ? 60 : 5), 0, PIECES.size())
        .mapToObj(PIECES::get)
        .collect(joining());
  }

  private static List<String> generate(Random random, char delimiter, int count) {
    List<String> texts = new ArrayList<>();
    for (int records = count; records > 0; records--) {
      var record = new StringJoiner(String.valueOf(delimiter));
      boolean sparse = random.nextInt(10) == 0;
      for (int fields = 1 + random.nextInt(sparse ? 200 : 5); fields > 0; fields--) {
        String value = sparse && random.nextInt(20) > 0 ? "" : value(random);
        boolean needsQuotes =
            value.startsWith("\"")
                || value.chars().anyMatch(c -> c == delimiter || c == '\n' || c == '\r');
        record.add(
            needsQuotes || random.nextInt(sparse ? 50 : 4) == 0
                ? '"' + value.replace("\"", "\"\"") + '"'
                : value);
      }
      texts.add(
          (record.length() == 0 ? "\"\"" : record)
              + (records == 1 && random.nextBoolean()
                  ? ""
                  : List.of("\n", "\r\n", "\r").get(random.nextInt(3))));
    }
    return texts;
  }

  private static List<String> read(
      String text, String delimiter, char escape, BlockReader.Limits limits) {
    var settings = new ReadSettings();
    settings.strict = true;
    settings.header = false;
    settings.delimiter = delimiter;
    settings.escape = escape;
    List<String> found = new ArrayList<>();
    var fields = new Fields();
    try (var document =
            new Document(
                0,
                Input.of("text", new ByteArrayInputStream(text.getBytes(UTF_8))),
                settings,
                () -> {},
                false);
        var reader = new BlockReader(limits, Long.MAX_VALUE)) {
      document.sniff(null);
      Splitter splitter = document.dialect().splitter(settings, new OpenKeys());
      reader.open(document, List.of());
      for (Block block = reader.next(); block != null; block = reader.next()) {
        assertThat(block.count())
            .isBetween(1, block.length() > limits.bytes() ? 1 : limits.records());
        for (int record = 0; record < block.count(); record++) {
          splitter.split(block.bytes(), block.start(record), block.end(record), fields);
          found.add(
              block.line(record)
                  + " "
                  + IntStream.range(0, fields.count()).mapToObj(fields::text).toList());
        }
        reader.recycle(block);
      }
    }
    return found;
  }
}
