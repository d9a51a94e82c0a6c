package dev.sluice.internal.input;

import dev.sluice.internal.base.Swar;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.util.Arrays;

/** A stream whose first bytes can be seen, without waiting for a slow one to send more. */
final class Lookahead extends PushbackInputStream {
  private static final int SIGNATURE_BYTES = 12;

  private final byte[] start;

  /** Stops looking at a line end, which no signature holds. */
  Lookahead(InputStream source) throws IOException {
    super(source, SIGNATURE_BYTES);
    byte[] seen = new byte[SIGNATURE_BYTES + Swar.SLACK];
    int length = 0;
    while (length < SIGNATURE_BYTES && Swar.find(seen, 0, length, Swar.LF) == length) {
      int count = source.read(seen, length, SIGNATURE_BYTES - length);
      if (count < 0) {
        break;
      }
      length += count;
    }
    start = Arrays.copyOf(seen, length);
    unread(start);
  }

  byte[] start() {
    return start;
  }

  boolean startsWith(byte[] prefix) {
    return start.length >= prefix.length
        && Arrays.equals(start, 0, prefix.length, prefix, 0, prefix.length);
  }

  /** Returns the bytes that were seen by themselves: going on to the source could block. */
  @Override
  public int read(byte[] into, int at, int most) throws IOException {
    return super.read(into, at, pos < buf.length ? Math.min(most, buf.length - pos) : most);
  }
}
