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
  record Fault(long dueAt, Runnable beforehand, Action action, CountDownLatch fired) {}

  /** The occurrences of one kind of event, and the faults that wait for them. */
  static final class Counter {
    private final List<Fault> armed = new ArrayList<>();
    private long taken;

    synchronized CountDownLatch arm(int occurrence, Runnable beforehand, Action action) {
      if (occurrence < 1) {
        throw new IllegalArgumentException("Occurrences count from 1, got " + occurrence);
      }
      var fault = new Fault(taken + occurrence, beforehand, action, new CountDownLatch(1));
      armed.add(fault);
      return fault.fired();
    }

    /** Counts an event, and returns the fault that is due at it. */
    synchronized @Nullable Fault take() {
      taken++;
      for (int i = 0; i < armed.size(); i++) {
        if (armed.get(i).dueAt() <= taken) {
          return armed.remove(i);
        }
      }
      return null;
    }

    synchronized long taken() {
      return taken;
    }
  }

  final Counter statementsAfterCopy = new Counter();
  final Counter pausedCommits = new Counter();
  volatile CountDownLatch copiesAwaited = new CountDownLatch(0);
  volatile boolean copyEnded;

  private final Map<Step, Counter> steps = new EnumMap<>(Step.class);
  private volatile @Nullable Throwable failure;

  synchronized Counter at(Step step) {
    return steps.computeIfAbsent(step, _ -> new Counter());
  }

  void fire(Fault fault, ProxiedConnection connection) {
    connection.stall();
    runAction(fault);
    if (fault.action() == Action.CUT) {
      connection.cut();
    }
    fault.fired().countDown();
  }

  void pauseIfDueAtCommit() {
    Fault pause = pausedCommits.take();
    if (pause != null) {
      runAction(pause);
    }
  }

  void awaitOtherCopies() throws InterruptedException {
    CountDownLatch awaited = copiesAwaited;
    awaited.countDown();
    awaited.await();
  }

  private void runAction(Fault fault) {
    try {
      fault.beforehand().run();
    } catch (RuntimeException | AssertionError e) {
      failure = e;
    }
  }

  void throwIfAnActionFailed() {
    if (failure != null) {
      throw new IllegalStateException("A fault's action failed", failure);
    }
  }
}
