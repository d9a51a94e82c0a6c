package dev.sluice.rows;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.function.BiConsumer;

/** A batch of objects. */
record ListBatch<T>(List<? extends T> records, BiConsumer<T, RowBuilder> values)
    implements RecordSource.Batch {
  @Override
  public int size() {
    return records.size();
  }

  @Override
  public void write(int record, RowBuilder row) {
    values.accept(record(record), row);
  }

  @Override
  public T record(int record) {
    return requireNonNull(records.get(record), "A record is null.");
  }
}
