package dev.sluice.internal.input;

import dev.sluice.spi.FileBytes;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/**
 * A seekable input, for a format that reads it in pieces.
 *
 * @param isLocal whether a small read is cheap
 */
record InputBytes(Input input, boolean isLocal, Window.Checkpoint checkpoint) implements FileBytes {
  /** The JDK reads through a buffer of its own, which at this size stays in the cache. */
  private static final int LARGEST_READ = 1 << 18;

  @Override
  public long size() {
    return input.size();
  }

  @Override
  public byte[] read(long offset, int length) throws IOException {
    byte[] bytes = new byte[length];
    readFully(input.open(offset, length), bytes, 0, length);
    return bytes;
  }

  /** Closes the stream. */
  static void readFully(InputStream stream, byte[] into, int at, int length) throws IOException {
    try (stream) {
      for (int done = 0; done < length; ) {
        int count = stream.read(into, at + done, Math.min(length - done, LARGEST_READ));
        if (count < 0) {
          throw new EOFException();
        }
        done += count;
      }
    }
  }

  @Override
  public Part fetch(List<Range> ranges) throws IOException {
    if (!isLocal) {
      return FetchedRanges.start(input, ranges, checkpoint);
    }
    return new Part() {
      @Override
      public void read(long offset, byte[] into, int at, int length) throws IOException {
        readFully(input.open(offset, length), into, at, length);
      }

      @Override
      public void close() {}
    };
  }
}
