package dev.sluice.internal.objects;

import dev.sluice.internal.source.RecordBatch;
import dev.sluice.internal.source.Span;
import dev.sluice.rows.Field;
import dev.sluice.spi.ValueSink;
import java.util.List;

/** Typed records that follow each other in one input. */
public interface TypedBatch extends RecordBatch {
  /** Returns the index of its input. */
  int input();

  /** Returns the index of its first record in that input. */
  long first();

  /** Returns the index of its first record in the whole load. */
  long ordinal();

  /** Does the work that the reader left to the worker. It may be called again. */
  default void decode() {}

  /** Adds one value for each field of the input's layout. */
  void write(int record, ValueSink row);

  /** Returns its checkpoint, given those fields. */
  Span span(List<Field> fields);
}
