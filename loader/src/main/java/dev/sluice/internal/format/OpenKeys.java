package dev.sluice.internal.format;

import dev.sluice.internal.base.RecordError;
import dev.sluice.internal.base.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Gives each new key the next field, for reading JSON that no table describes. */
public final class OpenKeys implements JsonKeys {
  private final Map<String, Integer> fields = new HashMap<>();
  private final List<String> names = new ArrayList<>();
  private final JsonPaths paths;
  private final Predicate<String> opened;

  public OpenKeys() {
    this(JsonPaths.NONE);
  }

  public OpenKeys(JsonPaths paths) {
    this(paths, _ -> false);
  }

  /** In place of each key that is {@code opened}, the keys inside it get fields. */
  public OpenKeys(JsonPaths paths, Predicate<String> opened) {
    this.paths = paths;
    this.opened = opened;
  }

  @Override
  public JsonPaths paths() {
    return paths;
  }

  public List<String> names() {
    return names;
  }

  @Override
  public int width() {
    return names.size();
  }

  @Override
  public int fieldOf(String key) {
    Integer field = fields.get(key);
    if (field != null) {
      return field;
    } else if (opened.test(key)) {
      return OPENED;
    } else if (names.size() == Fields.MOST) {
      throw RecordError.malformed(
          "there are more than " + Words.count(Fields.MOST, "key") + ".", "");
    }
    fields.put(key, names.size());
    names.add(key);
    return names.size() - 1;
  }

  @Override
  public Form form(int field) {
    return Form.PLAIN;
  }
}
