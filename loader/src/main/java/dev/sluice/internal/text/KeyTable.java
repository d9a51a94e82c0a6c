package dev.sluice.internal.text;

import dev.sluice.internal.catalog.Column;
import dev.sluice.internal.format.JsonKeys;
import dev.sluice.internal.format.JsonPaths;
import dev.sluice.internal.mapping.ColumnMatcher;
import dev.sluice.internal.mapping.SentField;
import dev.sluice.internal.mapping.Transform;
import dev.sluice.internal.value.PgType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The fields of JSON keys, for one worker. Each key is matched once and then remembered. */
final class KeyTable implements JsonKeys {
  private static final int MOST_REMEMBERED = 4096;

  private final List<SentField> slots;
  private final Form[] forms;
  private final ColumnMatcher matcher;
  private final Transform transform;
  private final JsonPaths paths;
  private final Map<String, Integer> known = new HashMap<>();

  KeyTable(List<SentField> slots, ColumnMatcher matcher, Transform transform, JsonPaths paths) {
    this.paths = paths;
    this.slots = slots;
    this.forms = slots.stream().map(slot -> formOf(slot.type())).toArray(Form[]::new);
    this.matcher = matcher;
    this.transform = transform;
  }

  private static Form formOf(PgType type) {
    PgType element = type.element();
    if (element != null) {
      return switch (formOf(element)) {
        case JSON -> Form.JSON_ARRAY;
        case BYTES -> Form.BYTES_ARRAY;
        default -> Form.ARRAY;
      };
    }
    return type.isJson()
        ? Form.JSON
        : type.receiver().equals("bytearecv") ? Form.BYTES : Form.PLAIN;
  }

  @Override
  public int width() {
    return forms.length;
  }

  @Override
  public Form form(int field) {
    return forms[field];
  }

  @Override
  public JsonPaths paths() {
    return paths;
  }

  /** Throws one fault for all of these keys that have no column. */
  void requireColumns(List<String> keys) {
    List<String> unknown = keys.stream().filter(key -> match(key) == null).toList();
    if (!unknown.isEmpty()) {
      throw matcher.unmatched("key", unknown);
    }
  }

  @Override
  public int fieldOf(String key) {
    Integer field = known.get(key);
    if (field == null) {
      field = match(key);
      if (field == null) {
        throw matcher.unmatched("key", key);
      } else if (known.size() < MOST_REMEMBERED) {
        known.put(key, field);
      }
    }
    return field;
  }

  private @Nullable Integer match(String key) {
    boolean ignored = matcher.isIgnored(key);
    Column column = ignored ? null : matcher.of(key);
    String name = column != null ? column.name() : transform.nameOf(key);
    if (column != null) {
      matcher.bind(key, column);
    }
    for (SentField slot : slots) {
      if (slot.name().equals(name) && !(ignored && slot.column() != null)) {
        return slot.field();
      }
    }
    if (!ignored && transform.reserves(key)) {
      throw Transform.clash(key);
    } else if (!ignored && column == null && paths.isParent(key)) {
      return OPENED;
    } else if (ignored
        || (column != null && (column.generated() || transform.takesPlace(column)))
        || matcher.passesOver(key)) {
      return IGNORED;
    }
    return null;
  }
}
