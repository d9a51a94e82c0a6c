package dev.sluice.internal.format;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.base.RecordError;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * Holds the shortcut for flat records to Jackson, which a leading tab makes take the same record.
 */
class FlatJsonTest {
  private static final List<String> VALUES =
      List.of(
          "1",
          "-0",
          "0.50",
          "12345678901.5",
          "1e3",
          "true",
          "false",
          "null",
          "\"\"",
          "\"é, }\"",
          "\"a\\n\"",
          "[1]",
          "{}");

  @Test
  void agreesWithJacksonOnValidAndDamagedRecords() {
    var random = new Random(3);
    var splitter = new JsonSplitter(new OpenKeys(), List.of());
    var flatKeys = new OpenKeys();
    var flat = new FlatJson(flatKeys);
    int shortcuts = 0;
    for (int round = 0; round < 30_000; round++) {
      String space = random.nextInt(4) == 0 ? " " : "";
      var record =
          new StringBuilder(
              IntStream.range(0, random.nextInt(4))
                  .mapToObj(key ->
                      "\"k"
                          + (key + random.nextInt(2))
                          + "\":"
                          + space
                          + VALUES.get(random.nextInt(VALUES.size())))
                  .collect(joining("," + space, "{", "}")));
      if (random.nextBoolean()) {
        int at = random.nextInt(record.length());
        record.replace(
            at,
            at + random.nextInt(2),
            random.nextInt(4) == 0
                ? ""
                : String.valueOf("{}\":,.-0e \\\tT".charAt(random.nextInt(13))));
      }
      String expected = outcome(splitter, "\t" + record);
      assertThat(outcome(splitter, record.toString())).as(record.toString()).isEqualTo(expected);
      Bytes bytes = Bytes.of(record.toString());
      var fields = new Fields();
      flatKeys.names().forEach(name -> fields.add(0, 0, Fields.ABSENT));
      shortcuts += flat.split(bytes.array(), 0, bytes.size(), fields) ? 1 : 0;
    }
    assertThat(shortcuts).isGreaterThan(3000);
  }

  @Test
  void tellsApartKeysThatDifferInOneByte() {
    for (int length = 1; length < 30; length++) {
      for (int at = 0; at < length; at++) {
        var splitter = new JsonSplitter(new OpenKeys(), List.of());
        var key = new StringBuilder("k".repeat(length));
        outcome(splitter, "{\"" + key + "\":1}");
        assertThat(outcome(splitter, "{\"" + key + "\":1}")).startsWith("0 ");
        key.setCharAt(at, 'j');
        assertThat(outcome(splitter, "{\"" + key + "\":1}")).startsWith("1 ");
      }
    }
  }

  @Test
  void refusesBytesThatAreNotUtf8InKeysAndValues() {
    var splitter = new JsonSplitter(new OpenKeys(), List.of());
    for (String damaged : List.of("{\"k\":\"?\"}", "{\"?\":1}", "{\"k\":1?}")) {
      Bytes bytes = Bytes.of(damaged);
      bytes.array()[damaged.indexOf('?')] = (byte) 0xE9;
      for (int round = 0; round < 2; round++) {
        assertThatThrownBy(() -> splitter.split(bytes.array(), 0, bytes.size(), new Fields()))
            .hasMessageContaining("0xE9");
      }
    }
  }

  private static String outcome(Splitter splitter, String record) {
    Bytes bytes = Bytes.of(record);
    var fields = new Fields();
    try {
      splitter.split(bytes.array(), 0, bytes.size(), fields);
    } catch (RecordError e) {
      return "malformed";
    }
    return IntStream.range(0, fields.count())
        .filter(field -> fields.kind(field) != Fields.ABSENT)
        .mapToObj(field ->
            field
                + " "
                + fields.kind(field)
                + " "
                + (fields.kind(field) == Fields.NULL ? "" : fields.text(field)))
        .collect(joining("|"));
  }
}
