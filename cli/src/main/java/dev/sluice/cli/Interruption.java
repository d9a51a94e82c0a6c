package dev.sluice.cli;

import dev.sluice.report.FailureKind;
import dev.sluice.sink.SluiceException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Turns Ctrl-C and SIGTERM into a cancellation, and lets the command say what is committed. */
final class Interruption {
  /**
   * Cancelling takes a second at most, unless a commit is under way or a server has to be stopped.
   */
  private static final long GRACE_SECONDS = 10;

  private final CountDownLatch finished = new CountDownLatch(1);
  private final Thread hook = new Thread(this::awaitCommand, "sluice-interruption");
  private final Terminal terminal;
  private volatile @Nullable SignalWitness witness;
  private volatile boolean requested;
  private volatile boolean working;
  private volatile long graceSeconds = GRACE_SECONDS;
  private volatile int status = Main.FAILED;

  Interruption(Terminal terminal) {
    this.terminal = terminal;
  }

  void listen() {
    Runtime.getRuntime().addShutdownHook(hook);
  }

  boolean isRequested() {
    return requested;
  }

  /** From here on there is something to roll back or stop. */
  void beginWork() {
    working = true;
    if (requested) {
      throw new CommandFailure.BeforeLoad(
          FailureKind.CANCELLED, "The load was cancelled.\nNothing was loaded.", null);
    }
  }

  /** From here on there is a server to stop, whose last checkpoint may take any time. */
  void beginServing() {
    graceSeconds = Long.MAX_VALUE;
    working = true;
  }

  /** To be called as early as can be: the witness sees only the signals that come after it. */
  void expectStreams() {
    if (witness == null) {
      witness = SignalWitness.start();
    }
  }

  /** Throws if the signal that ends this command may be what ended the stream. */
  void checkEndOfStream() {
    SignalWitness started = witness;
    if ((started != null && started.sawSignal()) || requested) {
      requested = true;
      throw new SluiceException("The load was cancelled.", null);
    }
  }

  private void awaitCommand() {
    requested = true;
    try {
      if (!working) {
        terminal.error("The load was cancelled.\nNothing was loaded.");
        // An ordinary exit lets the password prompt restore the terminal.
        return;
      } else if (!finished.await(graceSeconds, TimeUnit.SECONDS)) {
        terminal.error(
            "Stopped while waiting for the server. If it was committing, the rows may be in: check the table.");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    Runtime.getRuntime().halt(status);
  }

  void finish(int exitStatus) {
    status = exitStatus;
    SignalWitness started = witness;
    if (started != null) {
      started.close();
    }
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException e) {
      finished.countDown();
    }
  }
}
