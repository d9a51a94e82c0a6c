package dev.sluice.testing;

import dev.sluice.testing.FaultProxy.Action;
import dev.sluice.testing.FaultProxy.Step;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/** A proxy's armed faults, and the count of the steps that its connections have taken. */
final class Faults {
  record Fault(Step step, long dueAt, Runnable beforehand, Action action, CountDownLatch fired) {}

  private final Map<Step, Long> taken = new EnumMap<>(Step.class);
  private final List<Fault> armed = new ArrayList<>();
  private volatile @Nullable Throwable failure;

  synchronized CountDownLatch arm(Step step, int occurrence, Runnable beforehand, Action action) {
    if (occurrence < 1) {
      throw new IllegalArgumentException("Occurrences count from 1, got " + occurrence);
    }
    long dueAt = taken.getOrDefault(step, 0L) + occurrence;
    var fault = new Fault(step, dueAt, beforehand, action, new CountDownLatch(1));
    armed.add(fault);
    return fault.fired();
  }

  /** Counts a step, and returns the fault that is due at it. */
  synchronized @Nullable Fault take(Step step) {
    long count = taken.merge(step, 1L, Long::sum);
    for (int i = 0; i < armed.size(); i++) {
      if (armed.get(i).step() == step && armed.get(i).dueAt() <= count) {
        return armed.remove(i);
      }
    }
    return null;
  }

  void fire(Fault fault, ProxiedConnection connection) {
    connection.stall();
    try {
      fault.beforehand().run();
    } catch (RuntimeException | AssertionError e) {
      failure = e;
    }
    if (fault.action() == Action.CUT) {
      connection.cut();
    }
    fault.fired().countDown();
  }

  void throwIfAnActionFailed() {
    if (failure != null) {
      throw new IllegalStateException("A fault's action failed", failure);
    }
  }
}
