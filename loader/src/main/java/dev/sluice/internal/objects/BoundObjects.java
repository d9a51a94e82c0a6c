package dev.sluice.internal.objects;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Message;
import dev.sluice.internal.base.RecordError;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.encode.WireFormat;
import dev.sluice.internal.mapping.ColumnMatcher;
import dev.sluice.internal.mapping.FieldBinder;
import dev.sluice.internal.mapping.SentField;
import dev.sluice.internal.mapping.TableSettings;
import dev.sluice.internal.mapping.Transform;
import dev.sluice.internal.plan.Compatibility;
import dev.sluice.internal.source.BoundRecords;
import dev.sluice.internal.source.RecordEncoder;
import dev.sluice.internal.table.TargetTable;
import dev.sluice.rows.Field;
import dev.sluice.rows.RecordSource;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntFunction;

/** A source's fields, matched to the table. */
final class BoundObjects implements BoundRecords {
  private final RecordSource source;
  private final ObjectRejects rejects;
  private FieldBinder binder;
  private List<SentField> slots;

  BoundObjects(
      RecordSource source, TargetTable target, ObjectRejects rejects, Consumer<String> notices) {
    this.source = source;
    this.rejects = rejects;
    var matcher = new ColumnMatcher(target.info(), target.settings(), false);
    binder =
        new FieldBinder(
            target.info(),
            target.settings(),
            matcher,
            Transform.of(target.settings(), matcher),
            notices);
    slots = bind(source, binder);
  }

  static List<String> namesOf(List<Field> fields, TableSettings settings) {
    Compatibility.refuse(
        !settings.columns.isEmpty() && settings.columns.size() != fields.size(),
        Message.of(
            "--columns must name each of the %s of a record.",
            Words.count(fields.size(), "field")));
    return settings.columns.isEmpty()
        ? fields.stream().map(Field::name).toList()
        : settings.columns;
  }

  private static List<SentField> bind(RecordSource source, FieldBinder binder) {
    List<Field> fields = source.fields();
    List<String> names = namesOf(fields, binder.settings());
    IntFunction<RecordError> unmatched =
        field -> binder.matcher().unmatched("field", names.get(field));
    try {
      FieldBinder.Bound bound = binder.bind(names, names.size(), unmatched);
      if (!bound.unnamed().isEmpty()) {
        throw unmatched.apply(bound.unnamed().get(0));
      } else if (bound.slots().stream().map(SentField::field).distinct().count()
          < bound.slots().size()) {
        throw RecordError.malformed(
            "SQL must call a field that has a column by the column's name.", "");
      }
      return bound.slots().stream()
          .map(slot -> typed(slot, fields.get(slot.field()), binder))
          .toList();
    } catch (RecordError e) {
      throw new Failure(source.name() + ": " + e.getMessage(), Message.from(e.wayOut()).sentence());
    }
  }

  /** A field that only SQL reads has its own type there, unless the user gave another. */
  private static SentField typed(SentField slot, Field field, FieldBinder binder) {
    boolean untyped =
        binder.table().column(slot.name()).isEmpty()
            && ColumnMatcher.find(binder.settings().types.keySet(), slot.name()) == null;
    return untyped
        ? SentField.input(slot.name(), slot.type(), slot.field(), field.type().orElse(slot.cast()))
        : slot;
  }

  @Override
  public Transform transform() {
    return binder.transform();
  }

  @Override
  public void readAsText(Set<String> fields) {
    var transform = new Transform(transform().filter(), transform().assignments(), fields);
    binder =
        new FieldBinder(
            binder.table(), binder.settings(), binder.matcher(), transform, binder.notices());
    slots = bind(source, binder);
  }

  @Override
  public List<SentField> slots() {
    return slots;
  }

  @Override
  public List<Provided> known() {
    return List.of(new Provided(source.name(), possible()));
  }

  @Override
  public Set<String> possible() {
    return binder.providedBy(slots);
  }

  @Override
  public boolean isUniform() {
    return true;
  }

  @Override
  public RecordEncoder encoder(WireFormat wire, int batchBytes) {
    return new ObjectEncoder(source.fields(), slots, wire, rejects);
  }
}
