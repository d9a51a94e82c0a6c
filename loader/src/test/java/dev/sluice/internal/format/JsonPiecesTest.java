package dev.sluice.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.input.Input;
import dev.sluice.internal.input.ReadSettings;
import dev.sluice.internal.input.RecordsPath;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** JSON is read the same wherever its pieces end. */
class JsonPiecesTest {
  private static final List<String> CHARACTERS =
      List.of("a", "long text", "{", "]", "|", "\\\"", "\\\\", "ۻݝ", "¢", ",");

  private static String value(Random random, int depth) {
    int count = random.nextInt(5);
    return switch (random.nextInt(depth > 0 ? 4 : 2)) {
      case 0 -> "-12.5";
      case 1 -> string(random);
      case 2 ->
          Stream.generate(() -> value(random, depth - 1))
              .limit(count)
              .collect(joining(",", "[", "]"));
      default ->
          Stream.generate(() -> string(random) + ": " + value(random, depth - 1))
              .limit(count)
              .collect(joining(",\n", "{", "}"));
    };
  }

  private static String string(Random random) {
    return random
        .ints(random.nextInt(6), 0, CHARACTERS.size())
        .mapToObj(CHARACTERS::get)
        .collect(joining("", "\"", "\""));
  }

  @Test
  void findsTheEndOfAValue() {
    var random = new Random(1);
    var brackets = new JsonBrackets();
    for (int round = 0; round < 5_000; round++) {
      String value = value(random, 3);
      Bytes text = Bytes.of(value + ",{\"next\":[]}");
      brackets.reset();
      int end = JsonBrackets.UNFINISHED;
      for (int from = 0, to; end == JsonBrackets.UNFINISHED && from < text.size(); from = to) {
        to = Math.min(from + 1 + random.nextInt(40), text.size());
        end = brackets.end(text.array(), from, to);
      }
      assertThat(end).as(value).isEqualTo(value.getBytes(UTF_8).length);
    }
  }

  @Test
  void findsRecordsAndTheirLines() {
    String document =
        "{\"é[\\\"\":[true,-1.5e3,null],\r\n\"dätä\":\r\n[{\"a\":\r\n\"\\\\\"},\r\n\r\n12 ,\"]\"],\"n\":10}\r\n{\"dätä\":[{}]}";
    var settings = new ReadSettings();
    settings.records = RecordsPath.of("dätä");
    for (int before = 0; before <= document.getBytes(UTF_8).length; before++) {
      String padded = " ".repeat(JsonRecordFilter.PIECE_BYTES - before) + document;
      assertThat(records(padded.getBytes(UTF_8), settings))
          .as("with %s bytes in the first piece", before)
          .containsExactly("3 {\"a\":\r\n\"\\\\\"}", "6 12", "6 \"]\"", "7 {}");
    }
  }

  private static List<String> records(byte[] text, ReadSettings settings) {
    var input = new Input("in", null, text.length, true, () -> new ByteArrayInputStream(text));
    List<String> records = new ArrayList<>();
    try (var document = new Document(0, input, settings, () -> {}, false)) {
      Block block = document.sniff(null);
      for (int record = 0; record < block.count(); record++) {
        records.add(block.line(record) + " " + new String(block.original(record), UTF_8));
      }
    }
    return records;
  }
}
