package dev.sluice.rows;

import dev.sluice.sink.SluiceException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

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
    MethodHandle[] accessors =
        Arrays.stream(components).map(RowMapping::accessor).toArray(MethodHandle[]::new);
    return new RowMapping<>(
        Arrays.stream(components).map(RecordComponent::getName).toList(),
        (record, row) -> {
          for (MethodHandle accessor : accessors) {
            row.add(read(accessor, record));
          }
        });
  }

  private static MethodHandle accessor(RecordComponent component) {
    try {
      java.lang.reflect.Method method = component.getAccessor();
      method.trySetAccessible();
      return MethodHandles.publicLookup()
          .unreflect(method)
          .asType(MethodType.methodType(Object.class, Object.class));
    } catch (IllegalAccessException e) {
      throw new SluiceException(
          component.getDeclaringRecord().getName()
              + " must be public, or in a package that is open to dev.sluice.",
          e);
    }
  }

  private static @Nullable Object read(MethodHandle accessor, Object record) {
    try {
      return (Object) accessor.invokeExact(record);
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable e) {
      throw new SluiceException("Could not read a record's component.", e);
    }
  }
}
