package dev.sluice.rows;

import dev.sluice.sink.SluiceException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;

/** Adds a record's components through one method handle, which the JVM compiles with no boxing. */
final class RecordValues<R> implements BiConsumer<R, RowBuilder> {
  private static final MethodType STEP =
      MethodType.methodType(void.class, RowBuilder.class, Object.class);
  private static final Set<Class<?>> INTEGERS =
      Set.of(byte.class, short.class, int.class, long.class);
  private static final Map<Class<?>, String> ADDERS =
      Map.of(
          long.class,
          "addLong",
          double.class,
          "addDouble",
          float.class,
          "addFloat",
          boolean.class,
          "addBoolean");

  private final MethodHandle all;
  private final RecordComponent[] components;

  RecordValues(RecordComponent[] components) {
    this.components = components;
    all = inOrder(Arrays.stream(components).map(RecordValues::step).toList());
  }

  Type typeAt(int component) {
    return components[component].getGenericType();
  }

  /** A balanced tree, since the JVM inlines only so deep. */
  private static MethodHandle inOrder(List<MethodHandle> steps) {
    if (steps.size() < 2) {
      return steps.isEmpty() ? MethodHandles.empty(STEP) : steps.get(0);
    }
    int half = steps.size() / 2;
    return MethodHandles.foldArguments(
        inOrder(steps.subList(half, steps.size())), inOrder(steps.subList(0, half)));
  }

  private static MethodHandle step(RecordComponent component) {
    Class<?> widened = INTEGERS.contains(component.getType()) ? long.class : component.getType();
    Class<?> passed = ADDERS.containsKey(widened) ? widened : Object.class;
    try {
      java.lang.reflect.Method accessor = component.getAccessor();
      accessor.trySetAccessible();
      MethodHandle read =
          MethodHandles.publicLookup()
              .unreflect(accessor)
              .asType(MethodType.methodType(passed, Object.class));
      MethodHandle add =
          MethodHandles.lookup()
              .findVirtual(
                  RowBuilder.class,
                  ADDERS.getOrDefault(passed, "add"),
                  MethodType.methodType(RowBuilder.class, passed));
      return MethodHandles.filterArguments(add, 1, read).asType(STEP);
    } catch (ReflectiveOperationException e) {
      throw new SluiceException(
          component.getDeclaringRecord().getName()
              + " must be public, or in a package that is open to dev.sluice.",
          e);
    }
  }

  @Override
  public void accept(R record, RowBuilder row) {
    try {
      all.invokeExact(row, (Object) record);
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable e) {
      throw new SluiceException("Could not read a record's component.", e);
    }
  }
}
