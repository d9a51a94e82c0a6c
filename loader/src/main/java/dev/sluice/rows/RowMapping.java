package dev.sluice.rows;

import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * How objects of one type become rows.
 *
 * @param columns the columns, matched to the table's despite case and punctuation
 * @param values adds one value for each column; it may be called twice for an object
 * @param <T> the type of the objects
 */
public record RowMapping<T>(List<String> columns, BiConsumer<T, RowBuilder> values) {
  /** Copies the list of columns. */
  public RowMapping {
    columns = List.copyOf(columns);
  }

  /**
   * Maps each component of a record to the column of the same name: {@code tripId} to {@code
   * trip_id}.
   */
  public static <R extends Record> RowMapping<R> of(Class<R> type) {
    RecordComponent[] components = type.getRecordComponents();
    return new RowMapping<>(
        Arrays.stream(components).map(RecordComponent::getName).toList(),
        new RecordValues<>(components));
  }
}
