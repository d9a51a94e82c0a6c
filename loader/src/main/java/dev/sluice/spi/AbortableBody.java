package dev.sluice.spi;

import java.io.IOException;
import java.io.InputStream;

/**
 * The body of a {@link Transfer}. Its connection serves another request only if it is read to its
 * end, and closing a client's own stream before that could wait for the rest.
 */
public class AbortableBody extends InputStream {
  private final InputStream stream;
  private final Runnable abort;
  private boolean ended;

  /** {@code abort} drops the connection. */
  public AbortableBody(InputStream stream, Runnable abort) {
    this.stream = stream;
    this.abort = abort;
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
  }

  @Override
  public int read(byte[] into, int at, int most) throws IOException {
    int count = stream.read(into, at, most);
    ended = count < 0;
    return count;
  }

  @Override
  public void close() throws IOException {
    if (ended) {
      stream.close();
    } else {
      abort.run();
    }
  }
}
