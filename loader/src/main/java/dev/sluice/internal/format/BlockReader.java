package dev.sluice.internal.format;

import static java.util.Objects.requireNonNull;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Message;
import dev.sluice.internal.base.RecordError;
import dev.sluice.internal.base.Swar;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.input.Lines;
import dev.sluice.internal.input.ReadSettings;
import dev.sluice.internal.input.Window;
import dev.sluice.internal.report.Reports;
import dev.sluice.internal.source.Span;
import java.io.Closeable;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Cuts documents into blocks of whole records, in reused buffers. */
public final class BlockReader implements Closeable {
  /** A record is held as read, unescaped and encoded at once, and its buffer grows by doubling. */
  private static final int HEAP_SHARE = 6;

  private static final int LOOK_AHEAD_BYTES = 1 << 17;

  public record Limits(int records, int bytes, long flushNanos) {}

  private record Open(
      Document document,
      Window window,
      RecordScanner scanner,
      Block sample,
      RecordScreen screen,
      long dataStart) {
    long offset() {
      return window.offset() - dataStart;
    }

    Lock lock() {
      return document.backlog().window;
    }

    /** The origin of a block that is only looked at. */
    Block.Origin here() {
      return new Block.Origin(document.index(), 0, offset(), window.line(), 0);
    }
  }

  private final Limits limits;
  private final Queue<Block> spare = new ConcurrentLinkedQueue<>();
  private final Deque<Span> committed = new ArrayDeque<>();
  private final List<Backlog> backlogs = new CopyOnWriteArrayList<>();
  private final boolean limited;
  private boolean byPlace;
  private long rowsLeft;
  private long sequence;
  private long ordinal;
  private final AtomicLong consumedBefore = new AtomicLong();
  private volatile @Nullable Open open;

  public BlockReader(Limits limits, long mostRows) {
    this.limits = limits;
    this.rowsLeft = mostRows;
    this.limited = mostRows != Long.MAX_VALUE;
  }

  /** Says whether a committed span may be of another input, which had this one's place. */
  public BlockReader knowingInputsByPlace(boolean only) {
    byPlace = only;
    return this;
  }

  static int largestRecord(ReadSettings settings) {
    return (int) Math.min(settings.maxRecordBytes, Runtime.getRuntime().maxMemory() / HEAP_SHARE);
  }

  /** Moves on to a document, whose committed spans will be checked and passed over. */
  public void open(Document document, List<Span> committedSpans) {
    Open previous = open;
    close();
    committedSpans.stream()
        .filter(span -> span.document() == document.index())
        .sorted(Comparator.comparingLong(Span::offset))
        .forEach(committed::add);
    Window window = document.openData();
    if (previous != null) {
      window.moveTo(atLeast(previous.window().bytes(), window.available()));
    }
    Block sample = sampleOf(document, window);
    var opened =
        new Open(
            document,
            window,
            document.dialect().scanner(),
            sample,
            RecordScreen.appliesTo(document)
                ? RecordScreen.of(document, sample)
                : RecordScreen.NONE,
            window.offset());
    open = opened;
    if (!document.isRereadable()) {
      backlogs.add(document.backlog());
      document.backlog().continueWith(visitor -> lookAhead(opened, visitor));
    }
  }

  /** A stream's window still holds the bytes that its dialect was judged from. */
  private static Block sampleOf(Document document, Window window) {
    var sample = new Block();
    if (!RecordScreen.appliesTo(document) && !document.dialect().isSheet()) {
      return sample;
    }
    while (document.isRereadable()
        && window.available() < RecordScreen.SAMPLE_BYTES
        && !window.ended()
        && !window.isBroken()) {
      window.fill(RecordScreen.SAMPLE_BYTES);
    }
    sample.setOrigin(new Block.Origin(document.index(), 0, 0, window.line(), 0));
    copyRecords(window, document.dialect().scanner(), sample, Sample.MOST_ROWS);
    return sample;
  }

  /** Returns the first records of an open sheet or delimited text, whatever a block's size. */
  public Block sample() {
    return requireNonNull(open).sample();
  }

  /** Gives the block the records at hand, or returns false if the first has no end. */
  private static boolean copyRecords(Window window, RecordScanner scanner, Block block, int most) {
    int from = window.start();
    try {
      scanner.scan(window.bytes(), from, from + window.available(), window.ended(), block, most);
    } catch (RecordError e) {
      // The reader meets it again, and reports it in its turn.
      return false;
    }
    block.setBytes(Arrays.copyOfRange(window.bytes(), from, from + block.length() + Swar.SLACK));
    return true;
  }

  /** Returns the bytes taken from all inputs so far, before decompression. */
  public long consumed() {
    Open current = open;
    return consumedBefore.get() + (current == null ? 0 : current.window().consumed());
  }

  public boolean reachedLimit() {
    return rowsLeft <= 0;
  }

  /** Returns the open document's next block, or null at its end. */
  public @Nullable Block next() {
    Open current = requireNonNull(open);
    current.lock().lock();
    try {
      return next(current);
    } finally {
      current.lock().unlock();
    }
  }

  private @Nullable Block next(Open current) {
    while (!committed.isEmpty() && committed.peek().offset() <= current.offset()) {
      passOver(current, committed.remove());
    }
    if (reachedLimit()) {
      return null;
    }
    Block block = Objects.requireNonNullElseGet(spare.poll(), Block::new);
    Window window = current.window();
    try {
      cut(current, block, committed.isEmpty() ? Long.MAX_VALUE : committed.peek().offset());
    } catch (RecordError e) {
      throw new Failure(e.at(current.document().name(), window.line()), e.wayOut());
    }
    if (block.count() == 0) {
      recycle(block);
      if (!committed.isEmpty()) {
        throw changed(current);
      }
      return null;
    }
    block.setOrigin(
        new Block.Origin(
            current.document().index(), sequence++, current.offset(), window.line(), ordinal));
    ordinal += block.count();
    detach(window, block);
    current.screen().tidy(block);
    current.screen().requireUnambiguous(block);
    rowsLeft -= limited ? countRows(current.document(), block) : 0;
    if (!current.document().isRereadable()) {
      current.document().backlog().add(block);
    }
    return block;
  }

  /** Reads a little more of a stream, and shows the records that no block has yet. */
  private boolean lookAhead(Open current, Predicate<Block> visitor) {
    Window window = current.window();
    window.fill((window.available() / LOOK_AHEAD_BYTES + 1) * LOOK_AHEAD_BYTES);
    RecordScanner scanner = current.document().dialect().scanner();
    if (current.offset() > 0) {
      scanner.skipped();
    }
    var block = new Block();
    int most = (int) Math.min(rowsLeft, Integer.MAX_VALUE);
    if (!copyRecords(window, scanner, block, most)) {
      return false;
    }
    block.setOrigin(current.here());
    current.screen().tidy(block);
    return visitor.test(block)
        && !window.ended()
        && block.count() < most
        && window.available() - block.length() <= largestRecord(current.document().settings());
  }

  /** Takes back a block that a worker has finished. */
  public void recycle(Block block) {
    backlogs.forEach(backlog -> backlog.remove(block));
    boolean outsize = block.isOutsize(limits.bytes());
    block.clear();
    if (outsize || block.bytes().length > 4L * limits.bytes() + Swar.SLACK) {
      block.setBytes(new byte[0]);
    }
    spare.add(block);
  }

  /** Finds the next records, none of which goes past the offset {@code end}. */
  private void cut(Open current, Block block, long end) {
    Window window = current.window();
    long untilCommitted = end - current.offset();
    int largest = largestRecord(current.document().settings());
    int most = (int) Math.min(limits.records(), rowsLeft);
    long wanted = Math.min(limits.bytes(), untilCommitted);
    long firstSeen = 0;
    int scanned = -1;
    while (true) {
      int reach = (int) Math.min(window.available(), wanted);
      boolean last = reach == untilCommitted || (window.ended() && reach == window.available());
      int before = block.count();
      if (reach > scanned || last) {
        current
            .scanner()
            .scan(window.bytes(), window.start(), window.start() + reach, last, block, most);
        scanned = reach;
      }
      if (block.count() > 0) {
        firstSeen = before == 0 ? System.nanoTime() : firstSeen;
        boolean due = System.nanoTime() - firstSeen >= limits.flushNanos();
        if (block.count() == most || reach == wanted || last || due) {
          break;
        }
      } else if (last) {
        return;
      } else if (reach == wanted) {
        if (wanted >= largest + 2L) {
          throw tooLong(current, window.line());
        }
        // A record larger than a batch travels alone.
        wanted = Math.min(Math.min(2 * wanted, largest + 2L), untilCommitted);
        most = 1;
      }
      // A worker may be waiting to look ahead in a slow stream.
      current.lock().unlock();
      current.lock().lock();
      window.fill((int) wanted);
    }
    for (int record = 0; block.length() > largest && record < block.count(); record++) {
      if (block.end(record) - block.start(record) > largest) {
        block.setOrigin(new Block.Origin(0, 0, 0, window.line(), 0));
        throw tooLong(current, block.line(record));
      }
    }
  }

  /** Gives the block its bytes by copying whichever is smaller: they, or what follows them. */
  private void detach(Window window, Block block) {
    byte[] read = window.bytes();
    int start = window.start();
    window.advance(block.length(), block.lines());
    if (start == 0 && window.available() <= block.length()) {
      window.moveTo(atLeast(block.bytes(), window.available()));
      block.setBytes(read);
    } else {
      block.setBytes(atLeast(block.bytes(), block.length()));
      System.arraycopy(read, start, block.bytes(), 0, block.length());
    }
  }

  private static byte[] atLeast(byte[] buffer, int length) {
    return buffer.length >= length + Swar.SLACK ? buffer : new byte[length + Swar.SLACK];
  }

  private static int countRows(Document document, Block block) {
    RecordCursor records = document.records(new OpenKeys());
    records.open(block);
    for (int rows = 0; ; rows++) {
      try {
        if (!records.next()) {
          return rows;
        }
      } catch (RecordError e) {
        // A malformed record counts as well.
      }
    }
  }

  private void passOver(Open current, Span span) {
    Window window = current.window();
    Dialect dialect = current.document().dialect();
    CRC32C checksum = dialect.newChecksum();
    boolean[] endsLine = {false};
    Consumer<ByteBuffer> check =
        piece -> {
          endsLine[0] =
              piece.hasRemaining() ? Lines.isBreak(piece.get(piece.limit() - 1)) : endsLine[0];
          checksum.update(piece);
        };
    boolean inPlace = span.offset() == current.offset();
    long end = span.offset() + span.length();
    long endLine = window.line() + span.lines();
    if (inPlace && !current.document().isRereadable()) {
      showCommitted(current, end, check);
    }
    window.drain(end - current.offset(), check);
    if (!inPlace || current.offset() != end || (int) checksum.getValue() != (int) span.checksum()) {
      throw changed(current);
    }
    if (!endsLine[0] && dialect.framing() == Dialect.Framing.LINES) {
      // The input ended here last time. If it has grown, it must go on with a new line.
      window.fillWholly(1);
      if (window.available() > 0 && !Lines.isBreak(window.bytes()[window.start()])) {
        throw changed(current);
      }
    }
    window.advance(0, endLine - window.line());
    rowsLeft -= limited ? span.rows() : 0;
    current.scanner().skipped();
  }

  /** A stream's committed records may say how later ones are meant, and pass by only now. */
  private void showCommitted(Open current, long end, Consumer<ByteBuffer> check) {
    Block block = Objects.requireNonNullElseGet(spare.poll(), Block::new);
    try {
      for (boolean wanted = true; wanted && current.offset() < end; block.clear()) {
        cut(current, block, end);
        block.setOrigin(current.here());
        detach(current.window(), block);
        check.accept(ByteBuffer.wrap(block.bytes(), 0, block.length()));
        current.screen().tidy(block);
        wanted = block.count() > 0 && current.document().backlog().showPassedOver(block);
      }
    } catch (RecordError e) {
      // The checksum says whether the input has changed.
    }
    recycle(block);
  }

  private Failure changed(Open current) {
    if (byPlace && !current.document().isStream()) {
      return Failure.ofInput(
          "%s has changed since part of it was committed, at or after line %s, or this load began with another input in its place."
              .formatted(current.document().name(), Words.count(current.window().line())),
          Message.of(
              "Restore the inputs and run this again; name each one if it began with files that are"
                  + " now passed over. Or delete the rows that it loaded, and use --restart."));
    }
    return Failure.ofInput(
        "%s has changed since part of it was committed, at or after line %s."
            .formatted(current.document().name(), Words.count(current.window().line())),
        Message.of(
            "Restore the input and run this again. Or delete the rows that it loaded, and use"
                + " --restart to load it from the beginning."));
  }

  private static Failure tooLong(Open current, long line) {
    ReadSettings settings = current.document().settings();
    int largest = largestRecord(settings);
    return new Failure(
        new Reports.Reject(
            current.document().name(),
            line,
            "",
            "54000",
            "the record that begins here is longer than " + Words.count(largest, "byte") + "."),
        largest < settings.maxRecordBytes
            ? current.scanner().runawayHint() + ", or give Java a larger heap with -Xmx."
            : Message.of("%s, or raise --max-record-bytes.", current.scanner().runawayHint()));
  }

  @Override
  public void close() {
    Open current = open;
    if (current != null) {
      open = null;
      if (!current.document().isRereadable()) {
        current.document().backlog().continueWith(Backlog.Rest.NONE);
      }
      consumedBefore.addAndGet(current.window().consumed());
      current.window().close();
    }
  }
}
