package dev.sluice.internal.objects;

import dev.sluice.spi.FlatColumn;
import dev.sluice.spi.ValueSink;
import java.util.Optional;

/** A batch of a file, whose fields can be read one by one. */
public interface ColumnBatch extends TypedBatch {
  /** Adds a field's value for each record from {@code from} up to {@code to}. */
  void write(int field, int from, int to, ValueSink values);

  /** Returns a field's values, if they have so plain a form. */
  Optional<FlatColumn> flat(int field);
}
