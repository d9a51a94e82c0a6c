package dev.sluice.sink;

import org.jspecify.annotations.Nullable;

/** The root of every exception that Sluice throws. */
public class SluiceException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Creates an exception with a message meant for the user. */
  public SluiceException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
