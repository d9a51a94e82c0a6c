package dev.sluice.internal.input;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Message;
import dev.sluice.internal.base.Spool;
import dev.sluice.internal.base.Words;
import dev.sluice.spi.FileBytes;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Reads an input from its start, as often as it allows. A file is opened anew. A stream keeps its
 * first bytes here until it is read, and can be read again only from a copy. A workbook is opened
 * once, and then its sheet is read.
 */
public final class Replay implements Closeable {
  private final Input original;
  private final ReadSettings settings;
  private final Window.Checkpoint checkpoint;
  private final UnaryOperator<Window> filter;
  private volatile @Nullable Input copy;
  private volatile @Nullable SheetText sheet;
  private volatile List<String> footer = List.of();
  private @Nullable Spool spool;
  private @Nullable Window unread;

  /** Opened only to tell the format, and handed to the next reader so that this costs nothing. */
  private @Nullable Window glimpsed;

  /** Being decompressed before its turn, for the next reader. */
  private final AtomicReference<@Nullable Window> ahead = new AtomicReference<>();

  private Encoding encoding = Encoding.PLAIN;
  private boolean spent;

  /** Only what {@code filter} makes of a text is shown, or copied. */
  public Replay(
      Input original,
      ReadSettings settings,
      Window.Checkpoint checkpoint,
      UnaryOperator<Window> filter) {
    this.filter = filter;
    this.original = original;
    this.settings = settings;
    this.checkpoint = checkpoint;
  }

  /** Returns the size as stored, or -1. */
  public long size() {
    SheetText known = sheet;
    return known != null ? known.packedSize() : requireNonNullElse(copy, original).size();
  }

  /** Returns the sheet if the input is a workbook, which is known after a {@link #peek}. */
  public @Nullable SheetText sheet() {
    return sheet;
  }

  public boolean isRereadable() {
    return copy != null || sheet != null || original.rereadable();
  }

  /** Returns the last lines, which are left out. Known once the input has been read to its end. */
  public List<String> footer() {
    return footer;
  }

  /** Known after a {@link #peek}. */
  public Encoding encoding() {
    return encoding;
  }

  /** Shows the first bytes, as many as {@code fill} reads, without using them up. */
  public synchronized <R> R peek(Consumer<Window> fill, Function<Window, R> look) {
    Window held = unread;
    if (held != null) {
      return look.apply(held);
    }
    Window head = open();
    try {
      fill.accept(head);
      encoding = copy == null ? head.encoding() : encoding;
      if (!isRereadable() && head.ended()) {
        byte[] all =
            Arrays.copyOfRange(head.bytes(), head.start(), head.start() + head.available());
        copy =
            new Input(original.name(), null, all.length, true, () -> new ByteArrayInputStream(all));
      }
      unread = isRereadable() ? null : head;
      return look.apply(head);
    } finally {
      if (unread == null) {
        head.close();
      }
    }
  }

  /** Opens the input without the lines that are to be skipped. The caller closes the window. */
  public synchronized Window open() {
    Window early = glimpsed;
    if (early != null) {
      glimpsed = null;
      return early;
    }
    Window held = unread;
    Input stored = copy;
    if (held != null) {
      unread = null;
      return held;
    } else if (stored != null) {
      Window window = Window.open(stored, null, ZipEntries::close, checkpoint);
      window.advance(0, settings.skipLines);
      return window;
    }
    SheetText known = sheet;
    Window window = known == null ? openOriginal() : Window.open(original, known, checkpoint);
    try {
      int skipLast = requireNonNullElse(settings.skipLast, 0);
      if ((settings.skipLines > 0 || skipLast > 0) && !ParquetSignature.matches(window)) {
        window.skipLines(settings.skipLines);
        if (skipLast > 0) {
          window.skipLast(skipLast, lines -> footer = lines);
        }
      }
      return sheet == null ? filter.apply(window) : window;
    } catch (RuntimeException e) {
      window.close();
      throw e;
    }
  }

  /** Known after a {@link #peek}. */
  boolean isCompressedFile() {
    return original.rereadable() && sheet == null && encoding.compressed();
  }

  void beginAhead(Pump.Chunks chunks) {
    ahead.set(Window.openAhead(original, settings.encoding, chunks, checkpoint));
  }

  void dropAhead() {
    Window unused = ahead.getAndSet(null);
    if (unused != null) {
      unused.close();
    }
  }

  private Window openOriginal() {
    Window begun = ahead.getAndSet(null);
    if (begun != null) {
      return begun;
    } else if (spent) {
      throw new IllegalStateException(original.name() + " cannot be read twice.");
    }
    spent = !original.rereadable();
    var document = new AtomicReference<@Nullable ZipEntries>();
    Window window = Window.open(original, settings.encoding, document::set, checkpoint);
    try {
      // A stream is opened on a thread of its own.
      window.fillWholly(spent ? 1 : 0);
      if (document.get() == null && settings.sheet != null) {
        throw new Failure(
            Message.of("%s is not a workbook, so --sheet does not apply.", original.name()), "");
      }
    } catch (RuntimeException e) {
      window.close();
      throw e;
    }
    ZipEntries workbook = document.get();
    if (workbook == null) {
      return window;
    }
    window.close();
    SheetText chosen = SheetText.of(original, workbook, settings, checkpoint);
    sheet = chosen;
    return Window.open(original, chosen, checkpoint);
  }

  public synchronized boolean isParquet() {
    glimpsed = open();
    return ParquetSignature.matches(glimpsed);
  }

  /** Returns a Parquet file's bytes, or null if it is none. One that cannot seek is copied. */
  public synchronized @Nullable FileBytes parquetBytes() throws IOException {
    if (original.isSeekable() && ParquetSignature.matches(original)) {
      closeGlimpsed();
      return new InputBytes(original, original.version() instanceof FileVersion, checkpoint);
    }
    return isParquet() ? new InputBytes(store(), true, checkpoint) : null;
  }

  private void closeGlimpsed() {
    if (glimpsed != null) {
      glimpsed.close();
      glimpsed = null;
    }
  }

  /** Stores a stream in a temporary file, after a {@link #peek}. */
  public synchronized void makeRereadable() {
    if (!isRereadable()) {
      copy = store();
    }
  }

  private Input store() {
    try (Window stream = open()) {
      var stored = new Spool(null);
      spool = stored;
      stream.transferTo(stored.appender());
      return Input.of(original.name(), stored);
    } catch (IOException e) {
      throw new Failure(
          "Cannot keep a temporary copy of "
              + original.name()
              + ": "
              + Words.sentence(String.valueOf(e.getMessage())),
          "Give the input as a file, or set java.io.tmpdir to a folder with more room.",
          e);
    }
  }

  @Override
  public void close() {
    closeGlimpsed();
    if (unread != null) {
      unread.close();
    }
    if (spool != null) {
      spool.close();
    }
    SheetText known = sheet;
    if (known != null) {
      known.close();
    }
  }
}
