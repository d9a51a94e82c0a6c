package dev.sluice.internal.input;

import java.io.Closeable;
import java.io.IOException;

/** UTF-8 bytes that may be slow to come. */
public interface ByteSource extends Closeable {
  /** Returns the count read, -1 at the end, or 0 if a stream has had nothing for a moment. */
  int read(byte[] into, int at, int most) throws IOException;

  /** Known once a read has returned something. */
  Encoding encoding();
}
