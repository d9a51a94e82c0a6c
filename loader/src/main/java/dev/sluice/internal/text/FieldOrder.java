package dev.sluice.internal.text;

import dev.sluice.internal.catalog.Column;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.mapping.ColumnMatcher;
import dev.sluice.internal.mapping.TableSettings;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What the fields of a record are, where no header says. */
record FieldOrder(List<Place> places) {
  record Place(String name, @Nullable Column column) {}

  /** Returns the listed columns, or else the table's. */
  static FieldOrder of(TableInfo table, TableSettings settings, ColumnMatcher matcher) {
    return new FieldOrder(
        settings.columns.isEmpty()
            ? table.columns().stream()
                .filter(column -> !column.generated())
                .map(column -> new Place(column.name(), column))
                .toList()
            : settings.columns.stream().map(name -> new Place(name, matcher.of(name))).toList());
  }

  /** Returns the order that has this many fields, or these but for a trailing delimiter. */
  static FieldOrder fitting(List<FieldOrder> orders, int width) {
    return IntStream.of(width, width - 1)
        .boxed()
        .flatMap(size -> orders.stream().filter(order -> order.size() == size))
        .findFirst()
        .orElse(orders.getFirst());
  }

  FieldOrder without(Predicate<Column> unwanted) {
    return new FieldOrder(
        places.stream()
            .filter(place -> place.column() == null || !unwanted.test(place.column()))
            .toList());
  }

  int size() {
    return places.size();
  }

  List<String> names() {
    return places.stream().map(Place::name).toList();
  }
}
