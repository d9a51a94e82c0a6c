package dev.sluice.internal.input;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Spool;
import dev.sluice.report.FailureKind;
import java.io.FileInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import org.jspecify.annotations.Nullable;

/**
 * A source of bytes.
 *
 * @param name what messages call it
 * @param identity what tells it apart from run to run, or null for a stream
 * @param size its size before decompression, or -1
 * @param rereadable whether it can be opened more than once
 * @param version what is checked after reading, so that two versions are never mixed
 */
public record Input(
    String name,
    @Nullable String identity,
    long size,
    boolean rereadable,
    Opener opener,
    Version version) {

  /** Opens the bytes. */
  public interface Opener {
    InputStream open() throws IOException;

    /** Opens {@code length} bytes from an offset, or fewer if the input ends first. */
    default InputStream open(long offset, long length) throws IOException {
      return Slice.skipping(open(), offset, length);
    }

    /** Says whether opening at an offset spares reading the bytes before it. */
    default boolean isSeekable() {
      return false;
    }

    /** A pass is about to read all of these bytes, and then those of the next inputs. */
    default void fetchAhead() {}
  }

  /** Opens the bytes at any offset, as cheaply as at their start. */
  public interface Seeker extends Opener {
    @Override
    InputStream open(long offset, long length) throws IOException;

    @Override
    default InputStream open() throws IOException {
      return open(0, Long.MAX_VALUE);
    }

    @Override
    default boolean isSeekable() {
      return true;
    }
  }

  /** The state of the bytes that the load began with. */
  public interface Version {
    /** Throws if they have changed. */
    void requireCurrent();

    /**
     * Returns a text that a later run finds again only if the bytes are the same, or an empty one.
     */
    default String stamp() {
      return "";
    }

    static Version stamped(String stamp, Runnable check) {
      return new Version() {
        @Override
        public void requireCurrent() {
          check.run();
        }

        @Override
        public String stamp() {
          return stamp;
        }
      };
    }
  }

  /** Makes an input whose bytes cannot change. */
  public Input(
      String name, @Nullable String identity, long size, boolean rereadable, Opener opener) {
    this(name, identity, size, rereadable, opener, () -> {});
  }

  /**
   * Opens {@code length} bytes from an offset, or fewer if the input ends first. Any thread may,
   * and several at once. The caller checks the {@link #version} after reading.
   */
  public InputStream open(long offset, long length) throws IOException {
    return opener.open(offset, length);
  }

  /** Says whether its end tells nothing of why it ended, as that of a download does. */
  public boolean isPipe() {
    return !rereadable && identity == null;
  }

  /** Says whether the size is known, and {@link #open} costs no more at an offset than at 0. */
  public boolean isSeekable() {
    return rereadable && size >= 0 && opener.isSeekable();
  }

  public static Input of(String name, Path file) throws IOException {
    if (!Files.exists(file)) {
      throw new NoSuchFileException(name);
    }
    BasicFileAttributes found = Files.readAttributes(file, BasicFileAttributes.class);
    return found.isRegularFile()
        ? new Input(
            name,
            file.toRealPath().toString(),
            found.size(),
            true,
            (Seeker) (offset, length) -> Slice.of(file, offset, length),
            new FileVersion(name, file, found))
        : new Input(name, null, -1, false, () -> new FileInputStream(file.toFile()));
  }

  /** Asks for a text that changes whenever the bytes do. */
  public interface Tagger {
    String tag() throws IOException;
  }

  /** Makes an input that can be read again for as long as its tag stays the same. */
  public static Input versioned(
      String name, @Nullable String identity, long size, Opener opener, Tagger tagger)
      throws IOException {
    String planned = tagger.tag();
    return new Input(
        name,
        identity,
        size,
        true,
        opener,
        Version.stamped(
            planned,
            () -> {
              try {
                if (!tagger.tag().equals(planned)) {
                  throw new Failure(
                      FailureKind.IO,
                      name + " changed while it was being loaded.",
                      "Run this again once nothing writes to it.",
                      null);
                }
              } catch (IOException e) {
                throw Failure.of("Cannot read " + name, e);
              }
            }));
  }

  /** Makes an input of a finished spool, which the caller closes. */
  public static Input of(String name, Spool copy) throws IOException {
    Seeker ranges = (offset, length) -> Slice.of(copy.open(offset), length);
    return new Input(name, null, copy.size(), true, ranges);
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
