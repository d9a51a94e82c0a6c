package dev.sluice.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.base.RecordError;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;

/** Strings are unescaped, and refused, as Jackson does it. */
class JsonStringsTest {
  private static final String BAD = "bad";
  private static final String[] PIECES =
      ("a é 😀 \\n \\b \\f \\r \\t \\/ \\\\ \\\" \\u0041 \\u007f \\u0080 \\u07FF \\u0800 \\uffff \\ud83d\\ude00"
              + " \\udbff\\udfff \\ud83d \\ude00 \\u12 \\x \\é \\ \t \"")
          .split(" ");

  @Test
  void agreesWithJackson() {
    var random = new Random(1);
    var factory = new JsonFactory();
    var splitter = new JsonSplitter(new OpenKeys(), List.of());
    for (int round = 0; round < 20_000; round++) {
      var record = new StringBuilder("{\"k\":\"");
      random.ints(random.nextInt(5), 0, PIECES.length).forEach(at -> record.append(PIECES[at]));
      String json = record + "\"}";
      assertThat(split(splitter, json)).as(json).isEqualTo(parsed(factory, json));
    }
  }

  private static String split(JsonSplitter splitter, String json) {
    Bytes bytes = Bytes.of(json);
    var fields = new Fields();
    try {
      splitter.split(bytes.array(), 0, bytes.size(), fields);
      return fields.text(0);
    } catch (RecordError e) {
      return BAD;
    }
  }

  private static String parsed(JsonFactory factory, String json) {
    try (JsonParser parser = factory.createParser(ObjectReadContext.empty(), json)) {
      parser.nextToken();
      parser.nextValue();
      String text = parser.getString();
      parser.nextToken();
      return UTF_8.newEncoder().canEncode(text) ? text : BAD;
    } catch (JacksonException e) {
      return BAD;
    }
  }
}
