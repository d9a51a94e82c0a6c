package dev.sluice;

import dev.sluice.internal.input.Slice;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.OptionalLong;

/** Bytes from anywhere, for {@link Source#of(InputFile)}. They are read as a file's would be. */
public interface InputFile {
  /** Returns what messages call it. */
  String name();

  /**
   * Returns what tells it from any other file, from run to run, such as its address. With one, a
   * load that was cut short resumes.
   */
  Optional<String> identity();

  /**
   * Returns a text that changes whenever the bytes do, such as an entity tag. A load asks again and
   * again, and stops if the answer differs.
   */
  String version() throws IOException;

  /** Returns the size in bytes, if it is known. */
  OptionalLong size() throws IOException;

  /** Opens the bytes from an offset. A load does this more than once, and closes each stream. */
  InputStream open(long offset) throws IOException;

  /**
   * Opens {@code length} bytes from an offset, or fewer if the file ends first. Several threads may
   * do this at once. Override it if a store is better asked for an exact range.
   */
  default InputStream open(long offset, long length) throws IOException {
    return Slice.of(open(offset), length);
  }

  /**
   * Says whether opening at an offset spares reading the bytes before it. If not, a format that is
   * read in pieces, such as Parquet, is copied to a temporary file first.
   */
  default boolean isSeekable() throws IOException {
    return true;
  }
}
