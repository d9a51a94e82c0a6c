package dev.sluice.internal.input;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Message;
import dev.sluice.internal.base.Swar;
import dev.sluice.internal.base.Words;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** A sliding view of an input: the bytes from {@code start} to {@code end} are read and unused. */
public final class Window implements Closeable {
  private static final long MOMENT_NANOS = 10_000_000;

  /** The JDK reads through a buffer of its own, which at this size stays in the cache. */
  private static final int LARGEST_READ = 1 << 18;

  private static final int SKIP_BYTES = 1 << 16;

  /** Throws if the load should stop. Called between reads. */
  public interface Checkpoint {
    void check();
  }

  /** Makes other bytes of a window's. */
  public interface Filter {
    /** Reads as a {@link ByteSource} does. A fault in the bytes is the exception's cause. */
    int read(byte[] into, int at, int most) throws IOException;
  }

  private ByteSource source;
  private final AtomicLong consumed;
  private final String name;
  private final Input.Version version;
  private final Checkpoint checkpoint;
  private byte[] bytes = new byte[Swar.SLACK];
  private int start;
  private int end;
  private long offset;
  private long line = 1;
  private boolean ended;
  private @Nullable IOException failure;

  private Window(ByteSource source, AtomicLong consumed, Input input, Checkpoint checkpoint) {
    this(source, consumed, input.name(), input.version(), checkpoint);
  }

  private Window(
      ByteSource source,
      AtomicLong consumed,
      String name,
      Input.Version version,
      Checkpoint checkpoint) {
    this.source = source;
    this.consumed = consumed;
    this.name = name;
    this.version = version;
    this.checkpoint = checkpoint;
  }

  /** Opens the text of a workbook's sheet. */
  static Window open(Input workbook, SheetText sheet, Checkpoint checkpoint) {
    var consumed = new AtomicLong();
    return new Window(sheet.open(consumed), consumed, workbook, checkpoint);
  }

  /** An office document goes to {@code documents} before the window ends, with no bytes. */
  static Window open(
      Input input,
      @Nullable Charset charset,
      Consumer<ZipEntries> documents,
      Checkpoint checkpoint) {
    var consumed = new AtomicLong();
    try {
      ByteSource source =
          input.rereadable()
              ? Text.open(input, charset, consumed, documents)
              : Pump.ofPipe(() -> Text.open(input, charset, consumed, documents));
      return new Window(source, consumed, input, checkpoint);
    } catch (IOException e) {
      input.version().requireCurrent();
      throw Failure.of("Cannot read " + input.name(), e);
    }
  }

  /** Returns a window on what the filter makes of this one, which closes with it. */
  public Window through(Filter filter) {
    var filtered =
        new ByteSource() {
          @Override
          public int read(byte[] into, int at, int most) throws IOException {
            return filter.read(into, at, most);
          }

          @Override
          public Encoding encoding() {
            return source.encoding();
          }

          @Override
          public void close() throws IOException {
            source.close();
          }
        };
    var window = new Window(filtered, consumed, name, version, checkpoint);
    window.line = line;
    return window;
  }

  /** Opens a file of text, which a thread of its own reads as far ahead as there are chunks. */
  static Window openAhead(
      Input input, @Nullable Charset charset, Pump.Chunks chunks, Checkpoint checkpoint) {
    var consumed = new AtomicLong();
    Pump pump = Pump.ofFile(() -> Text.open(input, charset, consumed, ZipEntries::close), chunks);
    return new Window(pump, consumed, input, checkpoint);
  }

  public byte[] bytes() {
    return bytes;
  }

  public int start() {
    return start;
  }

  public int available() {
    return end - start;
  }

  /** Says whether the available bytes are the input's last. */
  public boolean ended() {
    return ended;
  }

  /** Says whether the next read will fail. */
  public boolean isBroken() {
    return failure != null;
  }

  /** Returns the position of {@code start} in the decoded input. */
  public long offset() {
    return offset;
  }

  public long line() {
    return line;
  }

  /** Returns the bytes taken from the input before decompression. */
  public long consumed() {
    return consumed.get();
  }

  public Encoding encoding() {
    return source.encoding();
  }

  /** Reads until {@code wanted} bytes are available, the input ends, or a moment has passed. */
  public void fill(int wanted) {
    checkpoint.check();
    if (available() >= wanted || ended) {
      return;
    } else if (failure != null) {
      throw describe(failure);
    }
    makeRoom(wanted);
    long deadline = System.nanoTime() + MOMENT_NANOS;
    try {
      while (available() < wanted && !ended && System.nanoTime() - deadline < 0) {
        int count = source.read(bytes, end, Math.min(start + wanted - end, LARGEST_READ));
        ended = count < 0;
        end += Math.max(count, 0);
      }
    } catch (IOException e) {
      // What came before the fault is still good, and the next call reports it.
      failure = e;
    }
    // Afterwards, so that no byte of another version is ever used.
    version.requireCurrent();
  }

  public void fillWholly(int wanted) {
    while (available() < wanted && !ended) {
      fill(wanted);
    }
  }

  private Failure describe(IOException e) {
    long at = line + Lines.count(bytes, start, end);
    if (e.getCause() instanceof Failure fault) {
      return fault;
    } else if (e instanceof CharacterCodingException) {
      return new Failure(
          Words.place(name, at) + ": these bytes are not valid " + encoding().charset() + ".",
          Message.of("Name the file's real encoding with --encoding."),
          e);
    }
    boolean cutOff = e instanceof EOFException || encoding().compressed();
    return Failure.of(
        cutOff
            ? name + " is cut off or damaged near line " + Words.count(at)
            : "Cannot read " + name,
        e);
  }

  private void makeRoom(int wanted) {
    if (wanted > bytes.length - Swar.SLACK - start) {
      moveTo(wanted > bytes.length - Swar.SLACK ? new byte[wanted + Swar.SLACK] : bytes);
    }
  }

  /** Goes on in another array, which must hold what is available, and gives up the present one. */
  public void moveTo(byte[] next) {
    System.arraycopy(bytes, start, next, 0, available());
    bytes = next;
    end -= start;
    start = 0;
  }

  public void advance(int count, long lines) {
    start += count;
    offset += count;
    line += lines;
  }

  public void skipLines(long count) {
    long last = line + count;
    while (line < last && (available() > 0 || !ended)) {
      int at = Swar.find(bytes, start, end, Swar.LF, Swar.CR);
      int next = at == end ? -1 : Lines.after(bytes, at, end, ended);
      if (next >= 0) {
        advance(next - start, 1);
      } else {
        advance(at - start, 0);
        fill(SKIP_BYTES);
      }
    }
  }

  /** Ends this many lines before the input does, and shows them once they are known. */
  void skipLast(int lines, Consumer<List<String>> footer) {
    source = new FooterCutter(source, Arrays.copyOfRange(bytes, start, end), lines, footer);
    end = start;
    ended = false;
  }

  public void transferTo(OutputStream out) throws IOException {
    while (available() > 0 || !ended) {
      out.write(bytes, start, available());
      advance(available(), 0);
      fill(4 * SKIP_BYTES);
    }
  }

  /** Passes the next bytes to the consumer in pieces, and returns how many there were. */
  public long drain(long count, Consumer<ByteBuffer> consumer) {
    long left = count;
    while (left > 0 && (available() > 0 || !ended)) {
      fill(available() > 0 ? 0 : 4 * SKIP_BYTES);
      int piece = (int) Math.min(left, available());
      consumer.accept(ByteBuffer.wrap(bytes, start, piece));
      advance(piece, 0);
      left -= piece;
    }
    return count - left;
  }

  @Override
  public void close() {
    try {
      source.close();
    } catch (IOException e) {
      LoggerFactory.getLogger(Window.class).debug("Could not close {}", name, e);
    }
  }
}
