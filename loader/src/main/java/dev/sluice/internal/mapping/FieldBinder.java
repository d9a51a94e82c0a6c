package dev.sluice.internal.mapping;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.internal.base.Message;
import dev.sluice.internal.base.RecordError;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.catalog.Column;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.value.PgType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Works out what is sent for named fields: a column's value, one that only SQL reads, or nothing.
 */
public record FieldBinder(
    TableInfo table,
    TableSettings settings,
    ColumnMatcher matcher,
    Transform transform,
    Consumer<String> notices) {
  /**
   * The fields of one input.
   *
   * @param unnamed those with no name, which go nowhere
   */
  public record Bound(List<SentField> slots, List<Integer> unnamed) {}

  /**
   * Binds {@code width} fields, of which the first have these names.
   *
   * @param unmatched gives the fault of the field at an index, if it is the only one that has no
   *     column, or if none has one
   * @throws RecordError if they do not fit the table
   */
  public Bound bind(List<String> names, int width, IntFunction<RecordError> unmatched) {
    matcher.meet(names);
    List<Integer> unknown = new ArrayList<>();
    List<String> created = Names.distinct(names);
    Map<String, SentField> slots = new LinkedHashMap<>();
    List<Integer> unnamed = new ArrayList<>();
    for (int field = 0; field < width; field++) {
      String name = field < names.size() ? names.get(field) : "";
      boolean ignored = matcher.isIgnored(name);
      Column column =
          ignored || field >= names.size() ? null : matcher.of(name, created.get(field));
      String inSql = transform.nameOf(name);
      if (!ignored
          && transform.reserves(name)
          && ColumnMatcher.findField(settings.map.keySet(), name) == null) {
        throw Transform.clash(name);
      } else if (column != null && transform.takesPlace(column)) {
        continue;
      } else if (column != null && column.generated()) {
        notices.accept("The server computes " + column.name() + ", so its field is not loaded.");
      } else if (column != null && !column.loadable()) {
        throw RecordError.malformed(
            ColumnMatcher.whyNotLoadable(column), Message.of("Use --ignore to leave it out"));
      } else if (column != null && slots.put(column.name(), forColumn(column, field)) != null) {
        throw RecordError.malformed(
            "two fields, the second named "
                + Words.quoted(name)
                + ", are for the column "
                + column.name()
                + ".",
            Message.of("Use --map, or name every field with --columns"));
      } else if (column == null && name.isBlank() && !ignored && !matcher.passesOver(name)) {
        unnamed.add(field);
      } else if (column == null && !ignored && inSql == null && !matcher.passesOver(name)) {
        unknown.add(field);
      } else if (column != null) {
        matcher.bind(name, column);
      }
      if (inSql != null && (column == null || table.column(inSql).isEmpty())) {
        slots.putIfAbsent(inSql, forSql(inSql, field));
      }
    }
    if (!unknown.isEmpty()) {
      throw unknown.size() == 1 || slots.isEmpty()
          ? unmatched.apply(unknown.getFirst())
          : matcher.unmatched("field", unknown.stream().map(names::get).toList());
    } else if (slots.isEmpty()) {
      throw RecordError.malformed("no field is left to load.", "");
    }
    return new Bound(List.copyOf(slots.values()), unnamed);
  }

  public SentField forColumn(Column column, int field) {
    if (!transform.assignments().containsKey(column.name())) {
      return SentField.of(column, field);
    } else if (transform.rawFields().contains(column.name()) || typeFor(column.name()) != null) {
      return forSql(column.name(), field);
    }
    return SentField.input(
        column.name(), column.type().unconstrained(), field, column.type().names().bare());
  }

  public SentField forSql(String name, int field) {
    return SentField.input(name, PgType.TEXT, field, requireNonNullElse(typeFor(name), "text"));
  }

  /** Says whether the user gave the type that this field has in SQL. */
  public boolean hasChosenType(String name) {
    return typeFor(name) != null;
  }

  private @Nullable String typeFor(String name) {
    return settings.create && table.column(name).isPresent()
        ? null
        : settings.types.get(
            requireNonNullElse(ColumnMatcher.find(settings.types.keySet(), name), ""));
  }

  /** Returns the columns that get a value from these slots or from SQL. */
  public Set<String> providedBy(List<SentField> slots) {
    Set<String> provided = new HashSet<>(transform.computed());
    slots.stream().filter(slot -> slot.column() != null).forEach(slot -> provided.add(slot.name()));
    return provided;
  }
}
