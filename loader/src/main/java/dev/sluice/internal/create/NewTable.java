package dev.sluice.internal.create;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.internal.catalog.TableName;
import dev.sluice.internal.db.Sql;
import dev.sluice.internal.mapping.ColumnMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The table that --create makes.
 *
 * @param types each column's type, in order
 * @param map the fields whose columns cannot be found by name alone
 */
public record NewTable(Map<String, String> types, Map<String, String> map) {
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
