package dev.sluice.options;

import dev.sluice.sink.SluiceException;

/** A setting is out of range, or does not go with another. Nothing was done. */
public final class OptionException extends SluiceException {
  private static final long serialVersionUID = 1L;

  /** Creates an exception whose message names the setting. */
  public OptionException(String message) {
    super(message, null);
  }
}
