package dev.sluice;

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
}
