package dev.sluice.internal.objects;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.internal.mapping.SentField;
import dev.sluice.rows.Field;
import dev.sluice.rows.RowBuilder;
import dev.sluice.spi.BoxingSink;
import java.time.temporal.Temporal;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes a record as a line of JSON that loads again. One thread at a time. */
final class JsonRow implements BoxingSink {
  private final List<Field> fields;
  private final @Nullable SentField[] slots;
  private final boolean sorted;
  private final Map<String, @Nullable Object> values = new LinkedHashMap<>();
  private int next;

  private JsonRow(List<Field> fields, List<SentField> sent, boolean sorted) {
    this.fields = fields;
    this.sorted = sorted;
    slots = new SentField[fields.size()];
    sent.forEach(slot -> slots[slot.field()] = slot);
  }

  static JsonRow forRejects(TypedLayout layout) {
    return new JsonRow(layout.fields(), layout.slots(), false);
  }

  static JsonRow forChecksums(List<Field> fields) {
    return new JsonRow(fields, List.of(), true);
  }

  byte[] of(TypedBatch batch, int record) {
    values.clear();
    next = 0;
    batch.write(record, this);
    return (JavaJson.of(values, sorted) + "\n").getBytes(UTF_8);
  }

  @Override
  public RowBuilder add(@Nullable Object value) {
    if (next < fields.size()) {
      SentField slot = slots[next];
      String name = fields.get(next++).name();
      values.put(name, slot == null ? value : asReadBack(value, slot));
      try {
        if (!isAlwaysSpelled(value)) {
          JavaJson.of(Collections.singletonList(value));
        }
      } catch (JavaSpelling.Unspellable e) {
        // The encoder refuses such a value, unless its field is ignored.
        values.remove(name);
      }
    }
    return this;
  }

  private static boolean isAlwaysSpelled(@Nullable Object value) {
    return switch (value) {
      case null -> true;
      case String _, Long _, Double _, Float _, Boolean _, Temporal _ -> true;
      default -> false;
    };
  }

  /** Returns what gives the slot the same value when it is read as JSON. */
  private static @Nullable Object asReadBack(@Nullable Object wrapped, SentField slot) {
    Object value = JavaSpelling.unwrap(wrapped);
    if (value instanceof byte[] bytes && JavaSpelling.readsBytesAsText(slot)) {
      value = textOrBytes(bytes);
    }
    return switch (value) {
      case String text when slot.type().scalar().isJson() -> JavaJson.embedded(text);
      case Float number when slot.type().scalar().receiver().equals("float8recv") ->
          number.doubleValue();
      case byte[] wkb when slot.type().scalar().isSpatial() ->
          JavaSpelling.of(wkb, slot.type().scalar());
      case Temporal time when slot.type().scalar().hasDate() && !hasPlainYear(time) ->
          JavaSpelling.scalar(time);
      case List<?> list when slot.type().element() != null ->
          list.stream().map(one -> one instanceof List ? one : asReadBack(one, slot)).toList();
      case null, default -> value;
    };
  }

  /** ISO 8601 and PostgreSQL differ on years that have a sign or a fifth digit. */
  private static boolean hasPlainYear(Temporal time) {
    String text = time.toString();
    return Character.isDigit(text.charAt(0)) && !text.startsWith("0000");
  }

  /** Bytes that are not text stay as they are, and are written in hex. */
  private static Object textOrBytes(byte[] bytes) {
    String text = new String(bytes, UTF_8);
    return Arrays.equals(text.getBytes(UTF_8), bytes) ? text : bytes;
  }

  @Override
  public RowBuilder addUtf8(byte[] text) {
    return add(sorted ? new String(text, UTF_8) : textOrBytes(text));
  }

  @Override
  public void addUtf8(byte[] text, int from, int to) {
    addUtf8(Arrays.copyOfRange(text, from, to));
  }

  @Override
  public void addInvalid(String problem, Object standIn) {
    add(standIn);
  }
}
