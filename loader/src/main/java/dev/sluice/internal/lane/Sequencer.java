package dev.sluice.internal.lane;

import java.util.function.BooleanSupplier;

/** Lets workers through one at a time, in the order of their batches. */
public final class Sequencer {
  private long next;
  private boolean abandoned;

  public Sequencer(long first) {
    next = first;
  }

  public synchronized void await(long sequence) throws InterruptedException {
    awaitUnless(sequence, () -> false);
  }

  /**
   * Returns false if the wait was given up. Whoever makes {@code givenUp} true calls {@link #wake}.
   */
  public synchronized boolean awaitUnless(long sequence, BooleanSupplier givenUp)
      throws InterruptedException {
    while (next != sequence && !givenUp.getAsBoolean()) {
      if (abandoned) {
        throw new InterruptedException();
      }
      wait();
    }
    return next == sequence;
  }

  public synchronized void pass() {
    next++;
    notifyAll();
  }

  public synchronized void wake() {
    notifyAll();
  }

  /** Ends every wait, now and later, since a turn will never be passed. */
  public synchronized void abandon() {
    abandoned = true;
    notifyAll();
  }
}
