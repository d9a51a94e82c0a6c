package dev.sluice.cli;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Tells at once whether the process group has had a fatal signal.
 *
 * <p>Ctrl-C also kills the producer of a pipe, and the JVM hears of a signal only some threads
 * later, so the end of input can come first. The witness is a child process in the same group that
 * echoes bytes. Once the signal is sent, the kernel lets it echo no more.
 */
final class SignalWitness implements AutoCloseable {
  private static final long FALLBACK_WAIT_NANOS = 250_000_000;
  private static final Pattern PENDING_SIGNALS = Pattern.compile("ShdPnd:\\s*(\\p{XDigit}+)");
  private static final int SIGQUIT = 3;

  private final @Nullable Process echo;

  private SignalWitness(@Nullable Process echo) {
    this.echo = echo;
  }

  static SignalWitness start() {
    try {
      return new SignalWitness(new ProcessBuilder("cat").redirectError(Redirect.DISCARD).start());
    } catch (IOException e) {
      return new SignalWitness(null);
    }
  }

  synchronized boolean sawSignal() {
    if (echo == null) {
      // As on Windows. All that is left is to give the JVM's own handler time.
      LockSupport.parkNanos(FALLBACK_WAIT_NANOS);
      return false;
    }
    try {
      echo.getOutputStream().write('\n');
      echo.getOutputStream().flush();
      return echo.getInputStream().read() < 0 || hasPendingQuit(echo);
    } catch (IOException e) {
      return true;
    }
  }

  /** A child may start with SIGQUIT (Ctrl-\) blocked, and so survives it. */
  private static boolean hasPendingQuit(Process process) {
    try {
      Path status = Path.of("/proc", Long.toString(process.pid()), "status");
      Matcher pending = PENDING_SIGNALS.matcher(Files.readString(status));
      return pending.find() && new BigInteger(pending.group(1), 16).testBit(SIGQUIT - 1);
    } catch (IOException e) {
      return false; // Only Linux tells.
    }
  }

  /** A JVM with a living child takes 0.3 s longer to exit. */
  @Override
  public void close() {
    if (echo != null) {
      echo.destroyForcibly();
    }
  }
}
