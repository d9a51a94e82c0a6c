package dev.sluice.spi;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * The answer to a request for bytes: a range of one version of a file, or else the whole file.
 *
 * @param body the bytes. Closing it early drops the connection, and does not wait for the rest
 * @param offset where they begin in the file, which may be before the place that was asked for
 * @param length how many were promised
 * @param size that of the whole file
 * @param version a text that changes whenever the bytes do. It is given only with a size, and only
 *     by a server that can send any range
 * @param notice what the user should know of this answer
 */
public record Transfer(
    InputStream body,
    long offset,
    OptionalLong length,
    OptionalLong size,
    Optional<String> version,
    Optional<String> notice)
    implements Closeable {

  /** Returns a range of a version. */
  public static Transfer ofRange(
      InputStream body, long offset, long length, long size, String version) {
    return new Transfer(
        body,
        offset,
        OptionalLong.of(length),
        OptionalLong.of(size),
        Optional.of(version),
        Optional.empty());
  }

  /** Returns the whole of a file that has no ranges, or no version to hold them to. */
  public static Transfer ofWhole(InputStream body, OptionalLong size) {
    return new Transfer(body, 0, size, size, Optional.empty(), Optional.empty());
  }

  public Transfer withNotice(String text) {
    return new Transfer(body, offset, length, size, version, Optional.of(text));
  }

  @Override
  public void close() throws IOException {
    body.close();
  }
}
