package dev.sluice.options;

import dev.sluice.sink.SluiceException;

/** A setting is out of range, or does not go with another. Nothing was done. */
public final class OptionException extends SluiceException {
  private static final long serialVersionUID = 2L;

  private final Wording.Text text;

  /** Creates an exception whose message is the same in every wording. */
  public OptionException(String message) {
    this(wording -> message, Wording.METHODS);
  }

  /** Creates an exception whose message names the setting, by default by its method. */
  public OptionException(Wording.Text text) {
    this(text, Wording.METHODS);
  }

  private OptionException(Wording.Text text, Wording wording) {
    super(text.in(wording), null);
    this.text = text;
  }

  /** Returns the same exception with its message in another wording. */
  public OptionException withWording(Wording wording) {
    var copy = new OptionException(text, wording);
    copy.setStackTrace(getStackTrace());
    return copy;
  }
}
