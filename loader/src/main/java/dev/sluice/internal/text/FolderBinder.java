package dev.sluice.internal.text;

import dev.sluice.internal.base.Words;
import dev.sluice.internal.catalog.Column;
import dev.sluice.internal.format.Document;
import dev.sluice.internal.mapping.ColumnMatcher;
import dev.sluice.internal.mapping.FieldBinder;
import dev.sluice.internal.mapping.FolderMatcher;
import dev.sluice.internal.mapping.SentField;
import dev.sluice.internal.text.FieldOrder.Place;
import dev.sluice.internal.text.Folders.Edges;
import dev.sluice.internal.text.Folders.Field;
import dev.sluice.internal.text.Folders.Sent;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out which of the fields in one input's folder names go to which columns. */
final class FolderBinder {
  private final FieldBinder fields;
  private final FolderMatcher matcher;
  private final Map<String, @Nullable String> values;

  /** This input's folder fields, and then those that only other inputs have. */
  private final Set<String> names;

  FolderBinder(FieldBinder fields, Document document, Set<String> ofAllInputs) {
    this.fields = fields;
    matcher = new FolderMatcher(fields);
    values = document.folderFields();
    names = new LinkedHashSet<>(values.keySet());
    names.addAll(ofAllInputs);
  }

  /** Returns the orders that a file without a header may have: it need not repeat its folders. */
  List<FieldOrder> orders(FieldOrder whole) {
    return names.isEmpty()
        ? List.of(whole)
        : Stream.of(whole, without(whole, values.keySet()), without(whole, names))
            .filter(order -> order.size() > 0)
            .toList();
  }

  private FieldOrder without(FieldOrder whole, Collection<String> folders) {
    return new FieldOrder(
        whole.places().stream().filter(place -> nameFor(place, folders) == null).toList());
  }

  private @Nullable String nameFor(Place place, Collection<String> folders) {
    return folders.stream()
        .filter(name ->
            place.column() == null
                ? name.equalsIgnoreCase(place.name())
                : place.column().equals(matcher.match(name)))
        .findFirst()
        .orElse(null);
  }

  /** Says whether the folders of any input have a field of this name. */
  boolean has(String name) {
    return ColumnMatcher.findField(names, name) != null;
  }

  /** Says whether the folders of any input have a field for this column. */
  boolean fills(Column column) {
    return names.stream().map(matcher::match).anyMatch(column::equals);
  }

  /**
   * Binds the fields that a delimited input lacks, as if they followed its own.
   *
   * @param own the names of its fields
   */
  List<Sent> after(List<String> own, List<SentField> slots, int width) {
    List<Sent> sent = new ArrayList<>();
    List<String> taken = new ArrayList<>(slots.stream().map(SentField::name).toList());
    int field = width;
    for (String name : names) {
      int before = sent.size();
      if (ColumnMatcher.findField(own, name) == null) {
        for (SentField slot : slotsFor(name, field)) {
          if (!taken.contains(slot.name())) {
            taken.add(slot.name());
            sent.add(sent(name, slot));
          }
        }
      }
      field += sent.size() > before ? 1 : 0;
    }
    return sent;
  }

  /** Binds the fields of a JSON input, and adds to its slots those that they lack. */
  List<Sent> among(List<SentField> slots) {
    List<Sent> sent = new ArrayList<>();
    for (String name : names) {
      for (SentField wanted : slotsFor(name, 0)) {
        int field = slots.stream().map(SentField::name).toList().indexOf(wanted.name());
        var slot =
            new SentField(
                wanted.name(),
                wanted.type(),
                field < 0 ? slots.size() : field,
                wanted.column(),
                wanted.cast());
        if (field < 0) {
          slots.add(slot);
        } else if (!values.containsKey(name)
            || sent.stream().anyMatch(other -> other.slot().field() == field)) {
          continue;
        } else {
          slots.set(field, slot);
        }
        sent.add(sent(name, slot));
      }
    }
    return sent;
  }

  private Sent sent(String name, SentField slot) {
    return new Sent(new Field(name, values.get(name)), slot);
  }

  /** Where only other inputs have the field, SQL sees NULL, and its column takes its default. */
  private List<SentField> slotsFor(String name, int field) {
    Column column = matcher.columnFor(name);
    String inSql = fields.transform().nameOf(name);
    List<SentField> slots = new ArrayList<>();
    if (column != null) {
      SentField slot = fields.forColumn(column, field);
      if (values.containsKey(name)) {
        slots.add(slot);
      } else if (fields.transform().nameOf(column.name()) != null) {
        slots.add(SentField.input(slot.name(), slot.type().unconstrained(), field, slot.cast()));
      }
    }
    if (inSql != null && (column == null || fields.table().column(inSql).isEmpty())) {
      slots.add(fields.forSql(inSql, field));
    }
    if (slots.isEmpty() && values.containsKey(name)) {
      matcher.passOver(name);
    }
    return slots;
  }

  /** Says which folder fields are read. */
  void announce(List<Sent> sent) {
    sent.stream()
        .map(one -> one.field().name())
        .filter(values::containsKey)
        .forEach(name ->
            fields.notices().accept("Reading " + Words.quoted(name) + " from the folder names."));
  }

  /** Where fields go by name, the values come first, which suits a record of any width. */
  Edges byName(List<Sent> sent) {
    return new Edges(
        sent.stream().map(Sent::field).distinct().filter(this::canBeWritten).toList(), List.of());
  }

  /** A NULL that is written out would take the place of the column's default. */
  private boolean canBeWritten(Field field) {
    Column column = matcher.match(field.name());
    return values.containsKey(field.name()) || column == null || column.defaultSql() == null;
  }

  /**
   * Returns the fields that make a record of the {@code given} order one of the {@code whole}, or
   * null unless they are at its ends, and are all that is sent.
   */
  @Nullable Edges byPlace(List<Sent> sent, FieldOrder whole, FieldOrder given, int width) {
    int first = Collections.indexOfSubList(whole.places(), given.places());
    if (first < 0) {
      return null;
    }
    List<Field> before = fieldsAt(whole.places().subList(0, first));
    List<Field> after = fieldsAt(whole.places().subList(first + given.size(), whole.size()));
    boolean fits =
        before.size() + given.size() + after.size() == whole.size()
            && (after.isEmpty() || width == given.size())
            && sent.stream()
                .allMatch(one -> before.contains(one.field()) || after.contains(one.field()));
    return fits ? new Edges(before, after) : null;
  }

  private List<Field> fieldsAt(List<Place> places) {
    return places.stream()
        .map(place -> nameFor(place, names))
        .filter(Objects::nonNull)
        .map(name -> new Field(name, values.get(name)))
        .filter(this::canBeWritten)
        .toList();
  }
}
