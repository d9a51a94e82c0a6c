package dev.sluice.rows;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** A collection, as it stood when the source was made. */
final class ListSource<T> implements RecordSource {
  private final List<T> records;
  private final RowMapping<T> mapping;

  ListSource(Collection<? extends T> records, RowMapping<T> mapping) {
    this.records = new ArrayList<>(records);
    this.mapping = mapping;
  }

  @Override
  public String name() {
    return "records";
  }

  @Override
  public List<Field> fields() {
    return ComponentTypes.fieldsOf(mapping);
  }

  @Override
  public void read(Reader next) throws InterruptedException {
    for (int from = 0; from < records.size(); ) {
      int to = (int) Math.min((long) from + next.batchSize(), records.size());
      if (!next.accept(Batch.of(records.subList(from, to), mapping.values()))) {
        return;
      }
      from = to;
    }
  }

  @Override
  public boolean isRereadable() {
    return true;
  }

  @Override
  public OptionalLong size() {
    return OptionalLong.of(records.size());
  }

  @Override
  public Optional<Object> recordAt(long index) {
    return Optional.ofNullable(records.get((int) index));
  }
}
