package dev.sluice.internal.table;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.internal.base.Message;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.catalog.TableName;
import dev.sluice.internal.db.Sql;
import dev.sluice.internal.mapping.ColumnMatcher;
import dev.sluice.internal.mapping.TableSettings;
import dev.sluice.options.OptionException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The table that --create makes.
 *
 * @param types each column's type, in order
 * @param map the fields whose columns cannot be found by name alone
 */
public record NewTable(Map<String, String> types, Map<String, String> map) {
  /**
   * Returns a table with these columns for the fields, and one more for each that only SQL fills.
   */
  public static NewTable completed(
      Map<String, String> types,
      Map<String, String> map,
      TableSettings settings,
      List<String> fields) {
    Map<String, String> all = new LinkedHashMap<>(types);
    for (String column : settings.set.keySet()) {
      if (ColumnMatcher.find(all.keySet(), column) == null) {
        all.put(column, requireNonNullElse(chosenType(settings, column, column), "text"));
      }
    }
    List<String> names = Stream.concat(all.keySet().stream(), fields.stream()).toList();
    for (String typed : settings.types.keySet()) {
      if (ColumnMatcher.find(names, typed) == null
          && ColumnMatcher.find(settings.ignore, typed) == null) {
        throw new OptionException(
            Message.of(
                "--type names %s, which is not one of: %s.",
                Words.quoted(typed), String.join(", ", all.keySet())));
      }
    }
    return new NewTable(all, map);
  }

  /** Returns the type that the user gave for a column or its field, or null. */
  public static @Nullable String chosenType(TableSettings settings, String column, String field) {
    String exact = settings.types.containsKey(column) ? column : field;
    String name =
        settings.types.containsKey(exact)
            ? exact
            : ColumnMatcher.find(settings.types.keySet(), column);
    return name == null ? null : settings.types.get(name);
  }

  /** Returns the DDL. A load by key needs that key, so it becomes the primary key. */
  public String ddl(TableName name, List<String> key) {
    List<String> lines = new ArrayList<>();
    types.forEach((column, type) -> lines.add(Sql.name(column) + " " + type));
    if (!key.isEmpty()) {
      List<String> columns =
          key.stream()
              .map(part -> requireNonNullElse(ColumnMatcher.find(types.keySet(), part), part))
              .toList();
      lines.add("PRIMARY KEY (" + Sql.names(columns) + ")");
    }
    return "CREATE TABLE " + name.sql() + " (\n  " + String.join(",\n  ", lines) + "\n)";
  }
}
