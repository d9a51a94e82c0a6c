package dev.sluice.internal.input;

import java.io.InputStream;
import org.apache.commons.io.input.ProxyInputStream;

/** Runs a check before it reports the end of a stream, which says nothing of why it ended. */
public final class StreamEnd extends ProxyInputStream {
  private final Runnable check;

  private StreamEnd(InputStream stream, Runnable check) {
    super(stream);
    this.check = check;
  }

  public static Input checked(Input input, Runnable check) {
    return !input.isPipe()
        ? input
        : new Input(
            input.name(), null, -1, false, () -> new StreamEnd(input.opener().open(), check));
  }

  @Override
  protected void afterRead(int count) {
    if (count < 0) {
      check.run();
    }
  }
}
