package dev.sluice.internal.objects;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Message;
import dev.sluice.internal.base.RecordError;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.catalog.Column;
import dev.sluice.internal.mapping.ColumnMatcher;
import dev.sluice.internal.mapping.FieldBinder;
import dev.sluice.internal.mapping.FolderMatcher;
import dev.sluice.internal.mapping.SentField;
import dev.sluice.internal.mapping.TableSettings;
import dev.sluice.internal.plan.Compatibility;
import dev.sluice.internal.value.PgType;
import dev.sluice.rows.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * An input's fields, matched to the table.
 *
 * @param fields those that a batch writes, in order; a slot's field is an index into these
 * @param read the index in the schema of each that comes from the input itself
 * @param constants the names of the rest, which come from its folders
 * @param provided the columns that get a value
 */
public record TypedLayout(
    List<Field> fields,
    List<Integer> read,
    List<String> constants,
    List<SentField> slots,
    Set<String> provided,
    boolean isFile) {
  private static final String JSON = "jsonb";

  /** Returns what the fields are called, which --columns may say. */
  public static List<String> namesOf(List<Field> fields, TableSettings settings) {
    Compatibility.refuse(
        !settings.columns.isEmpty() && settings.columns.size() != fields.size(),
        Message.of(
            "--columns must name each of the %s of a record.",
            Words.count(fields.size(), "field")));
    return settings.columns.isEmpty()
        ? fields.stream().map(Field::name).toList()
        : settings.columns;
  }

  static TypedLayout of(TypedInput input, FieldBinder binder) {
    try {
      return bind(input.schema(), binder);
    } catch (RecordError e) {
      throw new Failure(input.name() + ": " + e.getMessage(), Message.from(e.wayOut()).sentence());
    }
  }

  private static TypedLayout bind(TypedInput.Schema schema, FieldBinder binder) {
    List<Field> all = new ArrayList<>(schema.fields());
    List<String> names = new ArrayList<>(namesOf(all, binder.settings()));
    int own = all.size();
    for (String constant : schema.constants()) {
      if (takes(constant, names, binder)) {
        all.add(Field.named(constant));
        names.add(constant);
      }
    }
    List<SentField> sent = slotsOf(names, binder);
    List<Integer> written =
        schema.isFile()
            ? sent.stream().map(SentField::field).toList()
            : IntStream.range(0, own).boxed().toList();
    for (int field : written) {
      String why = schema.unreadable().get(field);
      if (why != null) {
        throw RecordError.malformed(
            "the field " + Words.quoted(names.get(field)) + " " + why + ".",
            Message.of("Use --ignore %s to leave it out", names.get(field)));
      }
    }
    List<SentField> slots = new ArrayList<>();
    for (SentField slot : sent) {
      int index = schema.isFile() ? slots.size() : slot.field();
      slots.add(typed(slot, index, all.get(slot.field()), binder));
    }
    return new TypedLayout(
        written.stream().map(all::get).toList(),
        written.stream().filter(field -> field < own).toList(),
        written.stream().filter(field -> field >= own).map(names::get).toList(),
        slots,
        binder.providedBy(slots),
        schema.isFile());
  }

  /** A file's own field wins over a folder's, and a folder's needs no column. */
  private static boolean takes(String constant, List<String> names, FieldBinder binder) {
    ColumnMatcher matcher = binder.matcher();
    if (matcher.isIgnored(constant) || ColumnMatcher.find(names, constant) != null) {
      return false;
    }
    var folders = new FolderMatcher(binder);
    Column column = folders.columnFor(constant);
    if (column != null) {
      return names.stream()
          .noneMatch(name -> !matcher.isIgnored(name) && column.equals(matcher.of(name)));
    } else if (binder.transform().nameOf(constant) != null) {
      return true;
    }
    folders.passOver(constant);
    return false;
  }

  private static List<SentField> slotsOf(List<String> names, FieldBinder binder) {
    IntFunction<RecordError> unmatched =
        field -> binder.matcher().unmatched("field", names.get(field));
    FieldBinder.Bound bound = binder.bind(names, names.size(), unmatched);
    if (!bound.unnamed().isEmpty()) {
      throw unmatched.apply(bound.unnamed().get(0));
    } else if (bound.slots().stream().map(SentField::field).distinct().count()
        < bound.slots().size()) {
      throw RecordError.malformed(
          "SQL must call a field that has a column by the column's name.", "");
    }
    return bound.slots();
  }

  /**
   * A field that only SQL reads has its own type there, unless the user gave another. Text for a
   * computed column is read as that column's type where the SQL needs it.
   */
  private static SentField typed(SentField slot, int index, Field field, FieldBinder binder) {
    String own = field.type().orElse("text");
    boolean computed = binder.table().column(slot.name()).isPresent();
    boolean keepsOwn =
        slot.column() == null
            && field.type().isPresent()
            && !(computed && (own.equals("text") || own.equals(slot.cast())))
            && !binder.transform().rawFields().contains(slot.name())
            && !binder.hasChosenType(slot.name());
    return keepsOwn
        ? SentField.input(slot.name(), PgType.TEXT, index, own)
        : new SentField(slot.name(), slot.type(), index, slot.column(), slot.cast());
  }

  /** Returns the type whose syntax the slot's nested values are spelled in. */
  PgType spelledAs(SentField slot) {
    PgType type = slot.type();
    boolean nested = isFile && fields.get(slot.field()).type().orElse("").equals(JSON);
    return slot.cast().equals(JSON) || (nested && type.element() == null) ? PgType.JSONB : type;
  }

  /** Returns the layout that sends nothing but this column's own field. */
  TypedLayout only(String column) {
    List<SentField> one =
        slots.stream().filter(slot -> slot.column() != null && slot.name().equals(column)).toList();
    return new TypedLayout(fields, read, constants, one, provided, isFile);
  }
}
