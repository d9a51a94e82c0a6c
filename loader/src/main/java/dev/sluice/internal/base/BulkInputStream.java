package dev.sluice.internal.base;

import java.io.IOException;
import java.io.InputStream;

/** A stream that is written for reads of many bytes. */
public abstract class BulkInputStream extends InputStream {
  @Override
  public abstract int read(byte[] into, int at, int most) throws IOException;

  @Override
  public final int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
  }
}
