package dev.sluice.internal.columnar;

import static java.util.Objects.requireNonNull;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Message;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.create.FolderProfiles;
import dev.sluice.internal.mapping.Names;
import dev.sluice.internal.mapping.TableSettings;
import dev.sluice.internal.objects.RecordTable;
import dev.sluice.internal.objects.TypedLayout;
import dev.sluice.internal.table.NewTable;
import dev.sluice.rows.Field;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.function.Consumer;

/** Designs a table that holds the rows of every file, from their schemas alone. */
final class UnitedSchema {
  private static final int MOST_COLUMNS = 1600;

  /** A field, with each type that it has and the first file that has it so. */
  private record United(String name, String column, SequencedMap<String, String> fileByType) {
    String type() {
      String type = fileByType.isEmpty() ? "text" : fileByType.firstEntry().getKey();
      for (Map.Entry<String, String> other : fileByType.entrySet()) {
        type = CommonType.of(type, other.getKey()).orElseThrow(() -> conflict(other));
      }
      return type;
    }

    private Failure conflict(Map.Entry<String, String> other) {
      Map.Entry<String, String> first = fileByType.firstEntry();
      return new Failure(
          "The field %s is %s in %s, but %s in %s."
              .formatted(
                  Words.quoted(name),
                  first.getKey(),
                  first.getValue(),
                  other.getKey(),
                  other.getValue()),
          Message.of("Use --type %s=TYPE to choose.", column));
    }
  }

  private UnitedSchema() {}

  static NewTable design(
      List<ColumnarInput> inputs, TableSettings settings, Consumer<String> notices) {
    Map<String, United> byColumn = new LinkedHashMap<>();
    inputs.forEach(input -> add(input, settings, byColumn));
    FolderProfiles.types(inputs.stream().map(ColumnarInput::document).toList())
        .forEach((name, type) -> {
          String column = Names.clean(name);
          if (!column.isEmpty() && !byColumn.containsKey(column)) {
            byColumn.put(column, new United(name, column, new LinkedHashMap<>(Map.of(type, ""))));
          }
        });
    List<United> fields = List.copyOf(byColumn.values());
    NewTable table =
        RecordTable.design(
            fields.stream().map(United::name).toList(),
            List.copyOf(byColumn.keySet()),
            index -> fields.get(index).type(),
            settings);
    if (table.types().isEmpty() || table.types().size() > MOST_COLUMNS) {
      throw new Failure(
          "A table has 1 to %s, and the input has %s."
              .formatted(
                  Words.count(MOST_COLUMNS, "column"), Words.count(table.types().size(), "field")),
          "");
    }
    for (United field : fields) {
      if (!field.column().equals(field.name())
          && field.column().equals(table.map().get(field.name()))) {
        notices.accept(
            "The field %s becomes the column %s."
                .formatted(Words.quoted(field.name()), field.column()));
      }
    }
    // Each field finds the column that is named for it, even if its name is in the file twice.
    return new NewTable(table.types(), new HashMap<>(settings.map));
  }

  private static void add(ColumnarInput input, TableSettings settings, Map<String, United> all) {
    List<Field> fields = input.typed().schema().fields();
    List<String> names = TypedLayout.namesOf(fields, settings);
    List<String> columns = Names.distinct(names);
    for (int index = 0; index < names.size(); index++) {
      String column = columns.get(index);
      all.putIfAbsent(column, new United(names.get(index), column, new LinkedHashMap<>()));
      Map<String, String> types = requireNonNull(all.get(column)).fileByType();
      fields.get(index).type().ifPresent(type -> types.putIfAbsent(type, input.typed().name()));
    }
  }
}
