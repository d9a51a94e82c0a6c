package dev.sluice.internal.input;

import dev.sluice.internal.base.BulkInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.tukaani.xz.ArrayCache;
import org.tukaani.xz.XZInputStream;

/** Decompresses xz, and learns the size of the dictionary, which its writer chose. */
final class XzStream extends BulkInputStream {
  private final InputStream content;
  private long largestArray;

  XzStream(InputStream stored) throws IOException {
    content =
        new XZInputStream(
            stored,
            new ArrayCache() {
              @Override
              public byte[] getByteArray(int size, boolean fillWithZeros) {
                largestArray = Math.max(largestArray, size);
                return new byte[size];
              }
            });
  }

  /** Known after the first read. */
  long dictionaryBytes() {
    return largestArray;
  }

  @Override
  public int read(byte[] into, int at, int most) throws IOException {
    return content.read(into, at, most);
  }

  @Override
  public void close() throws IOException {
    content.close();
  }
}
