package dev.sluice.parquet;

import dev.sluice.spi.FileBytes;
import dev.sluice.spi.ValueSink;
import java.io.IOException;
import java.io.InputStream;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/** A column chunk's bytes: headers through a small buffer, and pages straight from the file. */
final class ChunkStream extends InputStream {
  private static final int BUFFER_BYTES = 1 << 12;

  private final FileBytes.Part part;
  private final long end;
  private final byte[] buffer = new byte[BUFFER_BYTES];
  private long filePosition;
  private int next;
  private int filled;

  /** A failure to read, which Thrift would pass off as a failure to parse. */
  private @Nullable Exception failure;

  ChunkStream(FileBytes.Part part, FileBytes.Range range) {
    this.part = part;
    filePosition = range.start();
    end = range.end();
  }

  PageHeader readHeader() throws IOException {
    try {
      return Util.readPageHeader(this);
    } catch (IOException | RuntimeException e) {
      switch (failure) {
        case IOException own -> throw own;
        case RuntimeException own -> throw own;
        case null, default -> {
          var damage = new Damage("a page's header is unreadable, or names an unknown encoding");
          damage.initCause(e);
          throw damage;
        }
      }
    }
  }

  /** Returns the next bytes, with spare ones after them. */
  byte[] readBody(int length, Buffers buffers) throws IOException {
    int buffered = Math.min(length, filled - next);
    Damage.check(
        length >= 0 && length - buffered <= end - filePosition, "a page lies outside its column");
    byte[] body = buffers.bytes.take(Math.addExact(length, ValueSink.SPARE_BYTES));
    System.arraycopy(buffer, next, body, 0, buffered);
    next += buffered;
    if (length > buffered) {
      part.read(filePosition, body, buffered, length - buffered);
      filePosition += length - buffered;
    }
    return body;
  }

  @Override
  public int read() throws IOException {
    return fill() ? Byte.toUnsignedInt(buffer[next++]) : -1;
  }

  @Override
  public int read(byte[] into, int at, int most) throws IOException {
    if (!fill()) {
      return -1;
    }
    int count = Math.min(most, filled - next);
    System.arraycopy(buffer, next, into, at, count);
    next += count;
    return count;
  }

  private boolean fill() throws IOException {
    if (next == filled && filePosition < end) {
      next = 0;
      filled = (int) Math.min(buffer.length, end - filePosition);
      try {
        part.read(filePosition, buffer, 0, filled);
      } catch (IOException | RuntimeException e) {
        failure = e;
        throw e;
      }
      filePosition += filled;
    }
    return next < filled;
  }
}
