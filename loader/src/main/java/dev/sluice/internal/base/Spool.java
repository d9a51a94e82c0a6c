package dev.sluice.internal.base;

import java.io.Closeable;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * A temporary file that only its owner can read. It is unlinked at once where the system allows, so
 * that a kill leaves nothing behind. It uses no channel, which an interrupt would close.
 */
public final class Spool implements Closeable {
  private final File name;
  private final RandomAccessFile file;

  public Spool(@Nullable Path folder) throws IOException {
    name =
        (folder == null
                ? Files.createTempFile("sluice", ".spool")
                : Files.createTempFile(folder, ".sluice", ".spool"))
            .toFile();
    file = new RandomAccessFile(name, "rw");
    name.delete();
  }

  /** All writing comes before any reading. */
  public OutputStream appender() throws IOException {
    return new FileOutputStream(file.getFD());
  }

  /** Writes at an offset. Unlike {@link #appender}, this may go on between reads. */
  public void write(long offset, byte[] bytes, int length) throws IOException {
    synchronized (file) {
      file.seek(offset);
      file.write(bytes, 0, length);
    }
  }

  public long size() throws IOException {
    return file.length();
  }

  /** Returns an independent stream from the start. Closing it leaves the spool open. */
  public InputStream open() {
    return open(0);
  }

  public InputStream open(long offset) {
    return new BulkInputStream() {
      private long position = offset;

      @Override
      public int read(byte[] into, int at, int most) throws IOException {
        synchronized (file) {
          file.seek(position);
          int count = file.read(into, at, most);
          position += Math.max(count, 0);
          return count;
        }
      }
    };
  }

  @Override
  public void close() {
    try {
      file.close();
      name.delete();
    } catch (IOException e) {
      LoggerFactory.getLogger(Spool.class).debug("Could not close a spool", e);
    }
  }
}
