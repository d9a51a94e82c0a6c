package dev.sluice.internal.objects;

import dev.sluice.spi.FlatColumn;
import dev.sluice.spi.ValueSink;
import java.util.Optional;

/** A batch whose fields can be read one by one. */
public interface ColumnBatch extends TypedBatch {
  /** Adds one value. */
  void write(int record, int field, ValueSink row);

  /** Returns a field's values, if they have so plain a form. */
  Optional<FlatColumn> flat(int field);
}
