package dev.sluice.internal.remote;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Words;
import dev.sluice.report.FailureKind;
import dev.sluice.spi.StoreException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Network work on a thread of its own, which is tried again until it stops making progress.
 *
 * <p>No other thread touches a socket, so each can be cancelled at once. Whoever waits for the task
 * also times it, since silence matters only then. The monitor guards what a subclass hands over.
 */
abstract class RetryingTask {
  private static final long POLL_MILLIS = 50;
  private static final long LONGEST_PAUSE_MILLIS = 30_000;
  private static final Duration LONGEST_ASKED_PAUSE = Duration.ofMinutes(2);

  final Transfers transfers;
  final String name;

  private final long silenceSeconds = Long.getLong("sluice.transfer.timeout", 30);
  private final int mostTries = Integer.getInteger("sluice.transfer.tries", 7);
  private final long firstPauseMillis =
      Math.clamp(Long.getLong("sluice.transfer.pause", 250), 1, LONGEST_PAUSE_MILLIS);
  private @Nullable Thread thread;
  private @Nullable Throwable failure;
  private long lastHeard = System.nanoTime();
  private int tries;
  private boolean attempting;
  private boolean patient;
  private boolean silenced;
  private boolean done;
  private boolean closed;

  RetryingTask(Transfers transfers, String name) {
    this.transfers = transfers;
    this.name = name;
  }

  /** Does what is left of the work. */
  abstract void attempt() throws IOException, InterruptedException;

  final synchronized void start() {
    thread = transfers.start(this::run);
  }

  private void run() {
    Throwable thrown = null;
    try {
      boolean first = true;
      for (IOException e = tryOnce(); e != null; e = tryOnce(), first = false) {
        long pause = pauseAfter(e);
        if (first) {
          transfers.notice("Trying " + name + " again: " + Words.sentence(reason(e)));
        }
        Thread.sleep(pause);
      }
    } catch (Throwable e) {
      thrown = e;
    }
    synchronized (this) {
      failure = thrown;
      done = true;
      notifyAll();
    }
  }

  /** Returns why the attempt failed, or null. */
  private @Nullable IOException tryOnce() throws InterruptedException {
    begin();
    IOException broken = null;
    try {
      attempt();
    } catch (IOException e) {
      broken = e;
    } catch (InterruptedException e) {
      broken = new IOException(e);
    }
    return end() && broken != null
        ? new SocketTimeoutException(
            "the server sent nothing for " + Words.count(silenceSeconds, "second"))
        : broken;
  }

  private synchronized void begin() throws InterruptedException {
    requireOpen();
    attempting = true;
    tries++;
    heard();
  }

  /** Says whether a waiter cut the attempt short. */
  private synchronized boolean end() throws InterruptedException {
    attempting = false;
    Thread.interrupted();
    requireOpen();
    boolean cutShort = silenced;
    silenced = false;
    return cutShort;
  }

  final synchronized void requireOpen() throws InterruptedException {
    if (closed || transfers.isClosed()) {
      throw new InterruptedException();
    }
  }

  /** Throws the failure if no other try is due. */
  private synchronized long pauseAfter(IOException e) throws IOException {
    Duration asked = e instanceof StoreException refusal ? refusal.pause() : Duration.ZERO;
    if (tries >= mostTries || !isPassing(e)) {
      throw e;
    } else if (asked.compareTo(LONGEST_ASKED_PAUSE) > 0) {
      throw StoreException.refused(
          reason(e),
          "It asks to be tried again in " + Words.count(asked.toMinutes(), "minute") + ".");
    }
    long usual = Math.min(firstPauseMillis << Math.clamp(tries - 1, 0, 16), LONGEST_PAUSE_MILLIS);
    // Files that fail together should not come back together.
    return Math.max(asked.toMillis(), ThreadLocalRandom.current().nextLong(usual * 3 / 4, usual));
  }

  private boolean isPassing(IOException e) {
    return switch (e) {
      case StoreException refusal -> refusal.kind() == StoreException.Kind.BUSY;
      case UnknownHostException _, ConnectException _, NoRouteToHostException _ ->
          transfers.hasHadAnswer();
      default -> !isAboutCertificate(e);
    };
  }

  private static boolean isAboutCertificate(@Nullable Throwable e) {
    return e != null && (e instanceof CertificateException || isAboutCertificate(e.getCause()));
  }

  private static String reason(IOException e) {
    if (e instanceof UnknownHostException) {
      return "the host " + e.getMessage() + " is unknown";
    } else if (isAboutCertificate(e)) {
      return "the server's certificate is not trusted (" + innermost(e).getMessage() + ")";
    }
    return requireNonNullElse(e.getMessage(), "the connection was lost");
  }

  private static Throwable innermost(Throwable e) {
    return e.getCause() == null ? e : innermost(e.getCause());
  }

  /** The server has sent something. */
  final synchronized void heard() {
    lastHeard = System.nanoTime();
  }

  /** The work is further than ever, so the tries so far no longer count. */
  final synchronized void progressed() {
    heard();
    tries = 0;
    notifyAll();
  }

  /** From now on the server may be silent for as long as it likes. */
  final synchronized void bePatient() {
    patient = true;
  }

  /** Waits until the condition holds, or the work is done. Throws if it fails first. */
  final void await(BooleanSupplier condition) {
    long since = System.nanoTime();
    while (!poll(condition, since)) {
      transfers.check();
    }
  }

  @SuppressWarnings("WaitNotInLoop") // The caller's loop runs the checkpoint outside the monitor.
  private synchronized boolean poll(BooleanSupplier condition, long since) {
    if (condition.getAsBoolean() || (done && failure == null)) {
      return true;
    } else if (done) {
      transfers.check();
      throw describe(requireNonNull(failure));
    }
    long now = System.nanoTime();
    long silence = Math.min(now - since, now - lastHeard);
    if (attempting && !patient && silence > TimeUnit.SECONDS.toNanos(silenceSeconds)) {
      silenced = true;
      requireNonNull(thread).interrupt();
    }
    try {
      wait(POLL_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return false;
  }

  private synchronized Failure describe(Throwable thrown) {
    return switch (thrown) {
      case Error error -> throw error;
      case StoreException e when e.kind() == StoreException.Kind.CHANGED ->
          Failure.ofInput(
              name + " changed while it was being loaded.",
              "Run this again once nothing writes to it.");
      case IOException e ->
          new Failure("Cannot read " + name + ": " + Words.sentence(reason(e)), wayOut(e), e);
      default -> new Failure(FailureKind.IO, "Cannot read " + name + ": " + thrown, "", thrown);
    };
  }

  private synchronized String wayOut(IOException e) {
    if (isAboutCertificate(e)) {
      return "If it is the right one, put it in a store that -Djavax.net.ssl.trustStore names.";
    } else if (e instanceof StoreException refusal && !isPassing(e)) {
      return refusal.wayOut();
    }
    String advice =
        e instanceof SocketTimeoutException
            ? " If it is only slow, allow it more seconds with -Dsluice.transfer.timeout."
            : "";
    return ((tries > 1 ? "Gave up after " + tries + " tries." : "") + advice).strip();
  }

  /** Gives up on the work, and does not wait for its thread. */
  synchronized void close() {
    closed = true;
    if (thread != null && !done) {
      thread.interrupt();
    }
  }
}
