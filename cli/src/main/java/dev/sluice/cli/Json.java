package dev.sluice.cli;

import static java.util.Objects.requireNonNull;

import java.io.StringWriter;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonWriteFeature;

/** Writes maps, lists and plain values as one line of ASCII JSON. */
final class Json {
  private Json() {}

  /** Returns a map that keeps the order of these keys and values. */
  static Map<String, @Nullable Object> object(@Nullable Object... pairs) {
    Map<String, @Nullable Object> object = new LinkedHashMap<>();
    for (int at = 0; at < pairs.length; at += 2) {
      object.put((String) requireNonNull(pairs[at]), pairs[at + 1]);
    }
    return object;
  }

  static String text(Object value) {
    var text = new StringWriter();
    try (JsonGenerator json =
        JsonFactory.builder()
            .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
            .build()
            .createGenerator(ObjectWriteContext.empty(), text)) {
      write(json, value);
    }
    return text.toString();
  }

  private static void write(JsonGenerator json, @Nullable Object value) {
    switch (value) {
      case null -> json.writeNull();
      case Map<?, ?> map -> {
        json.writeStartObject();
        map.forEach((key, element) -> write(json.writeName(String.valueOf(key)), element));
        json.writeEndObject();
      }
      case Collection<?> elements -> {
        json.writeStartArray();
        elements.forEach(element -> write(json, element));
        json.writeEndArray();
      }
      case Optional<?> optional -> write(json, optional.orElse(null));
      case Duration time -> json.writeNumber(BigDecimal.valueOf(time.toMillis(), 3));
      case Enum<?> constant ->
          json.writeString(constant.name().toLowerCase(Locale.ROOT).replace('_', '-'));
      case Boolean truth -> json.writeBoolean(truth);
      case Double number -> json.writeNumber(number);
      case Number exact -> json.writeNumber(exact.toString());
      default -> json.writeString(value.toString());
    }
  }
}
