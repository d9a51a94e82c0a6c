package dev.sluice.internal.reject;

import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** A file that only grows, and that can be cut back to a point at which it was marked. */
final class MarkedFile implements Closeable {
  private final Path path;
  private final FileChannel channel;
  private final OutputStream out;
  private final CRC32C checksum = new CRC32C();
  private long length;
  private long syncedLength;

  MarkedFile(Path path) throws IOException {
    this.path = path;
    channel = FileChannel.open(path, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    out = new BufferedOutputStream(Channels.newOutputStream(channel));
  }

  static Path pathOf(String mark) {
    return Path.of(mark.split(" ", 3)[2]);
  }

  /** Reopens a file at its mark, or returns null if it no longer begins as it did then. */
  static @Nullable MarkedFile restore(String mark) throws IOException {
    String[] parts = mark.split(" ", 3);
    long length = Long.parseLong(parts[0]);
    Path path = pathOf(mark);
    if (length > 0 && (!Files.isRegularFile(path) || Files.size(path) < length)) {
      return null;
    }
    var file = new MarkedFile(path);
    try (InputStream in =
        length == 0 ? InputStream.nullInputStream() : Files.newInputStream(path)) {
      for (long left = length; left > 0; left -= 1 << 16) {
        file.checksum.update(in.readNBytes((int) Math.min(left, 1 << 16)));
      }
    }
    if (file.checksum.getValue() != Long.parseLong(parts[1])) {
      file.close();
      return null;
    }
    file.length = length;
    file.syncedLength = length;
    if (Files.isRegularFile(path)) {
      file.channel.truncate(length).position(length);
    }
    return file;
  }

  Path path() {
    return path;
  }

  boolean isEmpty() {
    return length == 0;
  }

  boolean startsWith(byte[] prefix) throws IOException {
    try (InputStream in = Files.newInputStream(path)) {
      return Arrays.equals(in.readNBytes(prefix.length), prefix);
    }
  }

  void write(byte[] bytes) throws IOException {
    out.write(bytes);
    checksum.update(bytes);
    length += bytes.length;
  }

  /** Makes the content durable, and returns a mark for {@link #restore}. */
  String mark() throws IOException {
    if (length > syncedLength) {
      out.flush();
      if (Files.isRegularFile(path)) {
        channel.force(false);
      }
      syncedLength = length;
    }
    return length + " " + checksum.getValue() + " " + path.toAbsolutePath();
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
