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
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Designs a table from the types of a source's fields. */
public final class RecordTable {
  private static final Pattern HUMP =
      Pattern.compile("(?<=[\\p{Ll}\\d])(?=\\p{Lu})|(?<=\\p{Lu})(?=\\p{Lu}\\p{Ll})");

  private RecordTable() {}

  static NewTable design(List<Field> fields, TableSettings settings, boolean hasVectors) {
    List<String> names = TypedLayout.namesOf(fields, settings);
    List<String> columns =
        Names.distinct(names.stream().map(name -> HUMP.matcher(name).replaceAll("_")).toList());
    List<Optional<String>> types =
        fields.stream()
            .map(field ->
                field.type().map(type -> type.equals("vector") && !hasVectors ? "real[]" : type))
            .toList();
    return design(names, columns, index -> types.get(index).orElse(null), settings);
  }

  /** {@code ownType} is asked only about the fields that the user gave no type. */
  public static NewTable design(
      List<String> names,
      List<String> columns,
      IntFunction<@Nullable String> ownType,
      TableSettings settings) {
    Map<String, String> types = new LinkedHashMap<>();
    Map<String, String> map = new HashMap<>(settings.map);
    List<String> ignored = ColumnMatcher.ignoredAmong(names, settings);
    for (int index = 0; index < names.size(); index++) {
      String name = names.get(index);
      if (ColumnMatcher.findField(ignored, name) == null) {
        String mapped = ColumnMatcher.findField(settings.map.keySet(), name);
        String column =
            mapped != null ? requireNonNull(settings.map.get(mapped)) : columns.get(index);
        String chosen = NewTable.chosenType(settings, column, name);
        String type = chosen != null ? chosen : ownType.apply(index);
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
