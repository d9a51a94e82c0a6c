package dev.sluice.internal.input;

import dev.sluice.internal.base.BulkInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/** The first bytes of a stream, which is closed with it. */
public final class Slice extends BulkInputStream {
  private final InputStream stream;
  private long left;

  private Slice(InputStream stream, long length) {
    this.stream = stream;
    this.left = length;
  }

  public static InputStream of(InputStream stream, long length) {
    return length == Long.MAX_VALUE ? stream : new Slice(stream, length);
  }

  /** Each slice has a channel of its own, so an interrupt closes no other reader's. */
  static InputStream of(Path file, long offset, long length) throws IOException {
    if (offset == 0) {
      return of(Files.newInputStream(file), length);
    }
    SeekableByteChannel channel = Files.newByteChannel(file);
    try {
      return of(Channels.newInputStream(channel.position(offset)), length);
    } catch (IOException | RuntimeException e) {
      channel.close();
      throw e;
    }
  }

  /** Reads its way to the offset, since not every stream's skip can be trusted. */
  static InputStream skipping(InputStream stream, long offset, long length) throws IOException {
    try {
      new Slice(stream, offset).transferTo(OutputStream.nullOutputStream());
      return of(stream, length);
    } catch (IOException | RuntimeException e) {
      stream.close();
      throw e;
    }
  }

  @Override
  public int read(byte[] into, int at, int most) throws IOException {
    if (most == 0) {
      return 0;
    }
    int count = left == 0 ? -1 : stream.read(into, at, (int) Math.min(most, left));
    left -= Math.max(count, 0);
    return count;
  }

  @Override
  public void close() throws IOException {
    stream.close();
  }
}
