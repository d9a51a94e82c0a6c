package dev.sluice.internal.base;

import java.util.Deque;
import java.util.Objects;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Supplier;

/**
 * Lends each worker an object that is costly to make. There are never more than are in use at once.
 */
public final class Reusables<T> {
  private final Supplier<T> maker;
  private final Deque<T> free = new ConcurrentLinkedDeque<>();

  public Reusables(Supplier<T> maker) {
    this.maker = maker;
  }

  public T take() {
    return Objects.requireNonNullElseGet(free.pollFirst(), maker);
  }

  public void give(T used) {
    free.addFirst(used);
  }
}
