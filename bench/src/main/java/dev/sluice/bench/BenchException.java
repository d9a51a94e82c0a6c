package dev.sluice.bench;

/** A failure whose message tells the user enough, with no stack trace. */
final class BenchException extends RuntimeException {
  private static final long serialVersionUID = 1;

  BenchException(String message) {
    super(message);
  }
}
