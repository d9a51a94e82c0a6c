package dev.sluice.internal.objects;

import dev.sluice.rows.Field;
import java.util.List;
import java.util.Map;

/**
 * An input of typed records. Inputs with equal schemas share a layout.
 *
 * @param name what messages call it
 */
public record TypedInput(String name, Schema schema) {
  /**
   * The fields of every record.
   *
   * @param constants the names of the further fields that a file's folders give
   * @param unreadable why a field cannot be read, by its index
   * @param isFile whether it is a file, of which only the wanted fields are read
   */
  public record Schema(
      List<Field> fields,
      List<String> constants,
      Map<Integer, String> unreadable,
      boolean isFile) {}

  static TypedInput ofObjects(String name, List<Field> fields) {
    return new TypedInput(name, new Schema(fields, List.of(), Map.of(), false));
  }
}
