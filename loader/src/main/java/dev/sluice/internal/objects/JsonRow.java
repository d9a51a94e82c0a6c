package dev.sluice.internal.objects;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.internal.mapping.SentField;
import dev.sluice.rows.Field;
import dev.sluice.rows.RowBuilder;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes a record as a line of JSON that loads again. One thread at a time. */
final class JsonRow implements RowBuilder {
  private final List<Field> fields;
  private final Set<Integer> holdJson;
  private final boolean sorted;
  private final Map<String, @Nullable Object> values = new LinkedHashMap<>();
  private int next;

  private JsonRow(List<Field> fields, Set<Integer> holdJson, boolean sorted) {
    this.fields = fields;
    this.holdJson = holdJson;
    this.sorted = sorted;
  }

  /** A string that is bound for a json column is JSON text, and so is not quoted again. */
  static JsonRow forRejects(List<Field> fields, List<SentField> sent) {
    return new JsonRow(
        fields,
        sent.stream()
            .filter(one -> one.type().isJson())
            .map(SentField::field)
            .collect(Collectors.toSet()),
        false);
  }

  static JsonRow forChecksums(List<Field> fields) {
    return new JsonRow(fields, Set.of(), true);
  }

  byte[] of(ObjectBatch batch, int record) {
    values.clear();
    next = 0;
    batch.write(record, this);
    return (JavaJson.of(values, sorted) + "\n").getBytes(UTF_8);
  }

  @Override
  public RowBuilder add(@Nullable Object value) {
    if (JavaSpelling.unwrap(value) instanceof String text) {
      return plain(holdJson.contains(next) ? JavaJson.embedded(text) : text);
    } else if (next < fields.size()) {
      String name = fields.get(next++).name();
      values.put(name, value);
      try {
        JavaJson.of(Collections.singletonList(value));
      } catch (JavaSpelling.Unspellable e) {
        // The encoder refuses such a value, unless its field is ignored.
        values.remove(name);
      }
    }
    return this;
  }

  private RowBuilder plain(@Nullable Object value) {
    if (next < fields.size()) {
      values.put(fields.get(next++).name(), value);
    }
    return this;
  }

  @Override
  public RowBuilder addNull() {
    return plain(null);
  }

  @Override
  public RowBuilder addLong(long value) {
    return plain(value);
  }

  @Override
  public RowBuilder addDouble(double value) {
    return plain(value);
  }

  @Override
  public RowBuilder addFloat(float value) {
    return plain(value);
  }

  @Override
  public RowBuilder addBoolean(boolean value) {
    return plain(value);
  }

  @Override
  public RowBuilder addDecimal(long unscaled, int scale) {
    return plain(BigDecimal.valueOf(unscaled, scale));
  }

  @Override
  public RowBuilder addDate(long epochDay) {
    return plain(LocalDate.ofEpochDay(epochDay));
  }

  @Override
  public RowBuilder addInstant(long epochMicros) {
    return plain(ValueWriter.instant(epochMicros));
  }

  @Override
  public RowBuilder addLocalDateTime(long epochMicros) {
    return plain(LocalDateTime.ofInstant(ValueWriter.instant(epochMicros), ZoneOffset.UTC));
  }

  @Override
  public RowBuilder addUtf8(byte[] text) {
    return add(new String(text, UTF_8));
  }
}
