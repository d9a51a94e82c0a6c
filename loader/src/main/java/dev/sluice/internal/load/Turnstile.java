package dev.sluice.internal.load;

import java.util.function.BooleanSupplier;

/** Lets workers through one at a time, in the order of their batches. */
final class Turnstile {
  private long next;

  Turnstile(long first) {
    next = first;
  }

  synchronized void await(long sequence) throws InterruptedException {
    awaitUnless(sequence, () -> false);
  }

  /**
   * Returns false if the wait was given up. Whoever makes {@code givenUp} true calls {@link #wake}.
   */
  synchronized boolean awaitUnless(long sequence, BooleanSupplier givenUp)
      throws InterruptedException {
    while (next != sequence && !givenUp.getAsBoolean()) {
      wait();
    }
    return next == sequence;
  }

  synchronized void pass() {
    next++;
    notifyAll();
  }

  synchronized void wake() {
    notifyAll();
  }
}
