package dev.sluice.internal.objects;

import dev.sluice.internal.base.RecordError;
import dev.sluice.internal.encode.WireFormat;
import dev.sluice.internal.mapping.ColumnMatcher;
import dev.sluice.internal.mapping.FieldBinder;
import dev.sluice.internal.mapping.SentField;
import dev.sluice.internal.mapping.Transform;
import dev.sluice.internal.source.BoundRecords;
import dev.sluice.internal.source.RecordEncoder;
import dev.sluice.internal.table.TargetTable;
import dev.sluice.report.Reject;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Inputs of typed records, each with its layout. */
public final class BoundTyped implements BoundRecords {
  /** Names the record that has a fault. */
  public interface Rejecter {
    Reject reject(TypedBatch batch, int record, RecordError fault);
  }

  private final List<TypedInput> inputs;
  private final Rejecter rejecter;
  private FieldBinder binder;
  private List<TypedLayout> layouts;

  public BoundTyped(
      List<TypedInput> inputs,
      TargetTable target,
      boolean strict,
      Rejecter rejecter,
      Consumer<String> notices) {
    this.inputs = inputs;
    this.rejecter = rejecter;
    var matcher = new ColumnMatcher(target.info(), target.settings(), strict);
    binder =
        new FieldBinder(
            target.info(),
            target.settings(),
            matcher,
            Transform.of(target.settings(), matcher),
            notices);
    layouts = bind(inputs, binder);
  }

  private static List<TypedLayout> bind(List<TypedInput> inputs, FieldBinder binder) {
    Map<TypedInput.Schema, TypedLayout> known = new HashMap<>();
    return inputs.stream()
        .map(input -> known.computeIfAbsent(input.schema(), _ -> TypedLayout.of(input, binder)))
        .toList();
  }

  public TypedLayout layout(int input) {
    return layouts.get(input);
  }

  @Override
  public Transform transform() {
    return binder.transform();
  }

  @Override
  public ColumnMatcher matcher() {
    return binder.matcher();
  }

  @Override
  public void readAsText(Set<String> fields) {
    var transform = transform().readingAsText(fields);
    binder =
        new FieldBinder(
            binder.table(), binder.settings(), binder.matcher(), transform, binder.notices());
    layouts = bind(inputs, binder);
  }

  @Override
  public List<SentField> slots() {
    return layout(0).slots();
  }

  @Override
  public List<Provided> known() {
    return IntStream.range(0, inputs.size())
        .mapToObj(input -> new Provided(inputs.get(input).name(), layout(input).provided(), false))
        .toList();
  }

  @Override
  public Set<String> possible() {
    return layouts.stream()
        .flatMap(layout -> layout.provided().stream())
        .collect(Collectors.toSet());
  }

  @Override
  public boolean isUniform() {
    return layouts.stream().allMatch(layout -> layout.provided().equals(layout(0).provided()));
  }

  @Override
  public RecordEncoder encoder(WireFormat wire, int batchBytes) {
    return new TypedEncoder(inputs, layouts, wire, rejecter, binder.notices());
  }
}
