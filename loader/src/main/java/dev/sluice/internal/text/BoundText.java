package dev.sluice.internal.text;

import dev.sluice.internal.catalog.Column;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.encode.WireFormat;
import dev.sluice.internal.mapping.ColumnMatcher;
import dev.sluice.internal.mapping.SentField;
import dev.sluice.internal.mapping.Transform;
import dev.sluice.internal.source.BoundRecords;
import dev.sluice.internal.source.RecordEncoder;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Text inputs, each with its layout. */
record BoundText(Layouts layouts, int inputs, TableInfo table) implements BoundRecords {
  @Override
  public Transform transform() {
    return layouts.transform();
  }

  @Override
  public ColumnMatcher matcher() {
    return layouts.matcher();
  }

  @Override
  public void readAsText(Set<String> fields) {
    layouts.readAsText(fields);
  }

  @Override
  public List<SentField> slots() {
    return layouts.of(0).slots();
  }

  @Override
  public List<Provided> known() {
    return layouts.known().stream()
        .map(layout -> new Provided(layout.document().name(), layout.provided(), layout.sparse()))
        .toList();
  }

  @Override
  public Set<String> possible() {
    return layouts.known().size() == inputs
        ? layouts.provided()
        : table.loadable().stream().map(Column::name).collect(Collectors.toSet());
  }

  @Override
  public boolean isUniform() {
    return layouts.isUniform();
  }

  @Override
  public RecordEncoder encoder(WireFormat wire, int batchBytes) {
    return new BlockEncoder(layouts, wire, batchBytes);
  }
}
