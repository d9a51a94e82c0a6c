package dev.sluice.internal.input;

import java.io.FileInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A source of bytes.
 *
 * @param name what messages call it
 * @param identity what tells it apart from run to run, or null for a stream
 * @param size its size before decompression, or -1
 * @param rereadable whether it can be opened more than once
 */
public record Input(
    String name, @Nullable String identity, long size, boolean rereadable, Opener opener) {

  /** Opens the bytes. */
  public interface Opener {
    InputStream open() throws IOException;

    /** Lets go of whatever is kept from one opening to the next. */
    default void release() {}
  }

  public static Input of(String name, Path file) throws IOException {
    boolean regular = Files.isRegularFile(file);
    if (!regular && !Files.exists(file)) {
      throw new NoSuchFileException(name);
    }
    return regular
        ? new Input(
            name,
            file.toRealPath().toString(),
            Files.size(file),
            true,
            () -> Files.newInputStream(file))
        : new Input(name, null, -1, false, () -> new FileInputStream(file.toFile()));
  }

  /** The caller's stream stays open. */
  public static Input of(String name, InputStream stream) {
    return new Input(
        name,
        null,
        -1,
        false,
        () ->
            new FilterInputStream(stream) {
              @Override
              public void close() {}
            });
  }
}
