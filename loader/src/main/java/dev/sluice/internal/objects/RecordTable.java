package dev.sluice.internal.objects;

import static java.util.Objects.requireNonNull;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Message;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.mapping.ColumnMatcher;
import dev.sluice.internal.mapping.Names;
import dev.sluice.internal.mapping.TableSettings;
import dev.sluice.internal.table.NewTable;
import dev.sluice.rows.Field;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Designs a table from the types of a source's fields. */
final class RecordTable {
  private static final Pattern HUMP =
      Pattern.compile("(?<=[\\p{Ll}\\d])(?=\\p{Lu})|(?<=\\p{Lu})(?=\\p{Lu}\\p{Ll})");

  private RecordTable() {}

  static NewTable design(List<Field> fields, TableSettings settings, boolean hasVectors) {
    List<String> names = BoundObjects.namesOf(fields, settings);
    List<String> columns =
        Names.distinct(names.stream().map(name -> HUMP.matcher(name).replaceAll("_")).toList());
    Map<String, String> types = new LinkedHashMap<>();
    Map<String, String> map = new HashMap<>(settings.map);
    for (int index = 0; index < names.size(); index++) {
      String name = names.get(index);
      if (ColumnMatcher.findField(settings.ignore, name) == null) {
        String mapped = ColumnMatcher.findField(settings.map.keySet(), name);
        String column =
            mapped != null ? requireNonNull(settings.map.get(mapped)) : columns.get(index);
        Optional<String> own =
            fields
                .get(index)
                .type()
                .map(type -> type.equals("vector") && !hasVectors ? "real[]" : type);
        String type =
            Optional.ofNullable(NewTable.chosenType(settings, column, name))
                .or(() -> own)
                .orElse(null);
        if (type == null) {
          throw new Failure(
              "The SQL type of the field " + Words.quoted(name) + " is not known.",
              Message.of("Use --type %s=TYPE to give it.", column));
        }
        types.put(column, type);
        map.put(name, column);
      }
    }
    return NewTable.completed(types, map, settings, names);
  }
}
