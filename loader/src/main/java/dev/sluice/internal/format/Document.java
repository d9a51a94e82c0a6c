package dev.sluice.internal.format;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Fault;
import dev.sluice.internal.base.Swar;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.input.Encoding;
import dev.sluice.internal.input.Input;
import dev.sluice.internal.input.ReadSettings;
import dev.sluice.internal.input.Spool;
import dev.sluice.internal.input.Window;
import dev.sluice.options.Format;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One input of a load, with its dialect. A stream keeps its first bytes here until it is read. */
public final class Document implements Closeable {
  private static final int HEAD_BYTES = 1 << 16;
  private static final long PATIENCE_NANOS = 200_000_000;

  private static final int GLANCE_RECORDS = 50;

  private final int index;
  private final Input original;
  private final ReadSettings settings;
  private final Window.Checkpoint checkpoint;
  private final boolean impatient;
  private @Nullable Input copy;
  private @Nullable Spool spool;
  private @Nullable Window unread;
  private @Nullable Dialect dialect;
  private Encoding encoding = Encoding.PLAIN;
  private boolean spent;
  private final Backlog backlog = new Backlog();
  private volatile Predicate<Block> passedOver = block -> false;

  /** An impatient document makes do with the first lines of a slow stream. */
  public Document(
      int index,
      Input input,
      ReadSettings settings,
      Window.Checkpoint checkpoint,
      boolean impatient) {
    this.index = index;
    this.original = input;
    this.settings = settings;
    this.checkpoint = checkpoint;
    this.impatient = impatient;
  }

  public int index() {
    return index;
  }

  public String name() {
    return original.name();
  }

  public @Nullable String identity() {
    return original.identity();
  }

  public ReadSettings settings() {
    return settings;
  }

  /** Returns the size as stored, or -1. */
  public long size() {
    return requireNonNullElse(copy, original).size();
  }

  public boolean isRereadable() {
    return copy != null || original.rereadable();
  }

  /** Says whether the input came as a stream, even if a copy of it can be read again. */
  public boolean isStream() {
    return !original.rereadable();
  }

  Backlog backlog() {
    return backlog;
  }

  /** Shows a stream's committed records to the visitor on a resume, until it returns false. */
  public void onPassingOver(Predicate<Block> visitor) {
    passedOver = visitor;
  }

  /** Returns false if no more of them are wanted. */
  boolean showPassedOver(Block block) {
    return backlog.forEachUnfinished(passedOver) && passedOver.test(block);
  }

  /** Throws if the input is no longer what it was when the load began. */
  public void requireUnchanged() {
    original.version().requireCurrent();
  }

  public Encoding encoding() {
    return encoding;
  }

  public Dialect dialect() {
    return requireNonNull(dialect);
  }

  /**
   * Returns a cursor for this input's blocks; for JSON, with the fields that {@code keys} names.
   */
  public RecordCursor records(JsonKeys keys) {
    return new RecordCursor(dialect().splitter(settings, keys), dialect().width());
  }

  /** Settles the dialect, the first time, and returns the data records among the first bytes. */
  public Block sniff(@Nullable Expectation table) {
    return sniff(table, null);
  }

  /** {@code likely} is an earlier input's dialect, which is quicker to confirm than to find. */
  public synchronized Block sniff(@Nullable Expectation table, @Nullable Dialect likely) {
    Window head = openHead();
    try {
      if (dialect == null) {
        dialect = new Sniffer(head, name(), settings, table).sniff(likely);
      }
      return sample(head, dialect);
    } finally {
      if (isRereadable()) {
        head.close();
      }
    }
  }

  private Block sample(Window head, Dialect known) {
    Dialect.Preamble preamble = known.preamble();
    int length = head.available() - preamble.bytes();
    int from = head.start() + preamble.bytes();
    var block = new Block();
    block.setOrigin(new Block.Origin(index, 0, 0, head.line() + preamble.lines(), 0));
    try {
      // A file can be read ahead whenever a doubt arises, so it needs no more than a glance.
      int most =
          (int)
              Math.min(
                  settings.limit,
                  original.rereadable() && known.format() != Format.JSONL
                      ? GLANCE_RECORDS
                      : Integer.MAX_VALUE);
      known.scanner().scan(head.bytes(), from, from + length, head.ended(), block, most);
    } catch (Fault e) {
      // The reader meets it again, and reports it in its turn.
      block.clear();
    }
    block.setBytes(Arrays.copyOfRange(head.bytes(), from, from + block.length() + Swar.SLACK));
    return block;
  }

  /** Waits for the first bytes of a stream. */
  public synchronized void awaitStart() {
    if (!isRereadable()) {
      openHead();
    }
  }

  private Window openHead() {
    if (unread != null) {
      return unread;
    }
    Window head = open();
    try {
      long deadline = System.nanoTime() + PATIENCE_NANOS;
      boolean waits = !impatient || isRereadable();
      int most = BlockReader.largestRecord(settings);
      for (int wanted = HEAD_BYTES; !head.ended(); ) {
        head.fill(wanted);
        boolean full = head.available() >= wanted;
        boolean enough = full || head.isBroken() || (!waits && System.nanoTime() - deadline > 0);
        if (enough && (hasRecord(head) || (full && wanted >= most))) {
          break;
        } else if (full) {
          wanted = (int) Math.min(2L * wanted, most);
        }
      }
    } catch (RuntimeException e) {
      head.close();
      throw e;
    }
    if (copy == null) {
      encoding = head.encoding();
    }
    if (!isRereadable() && head.ended()) {
      byte[] all = Arrays.copyOfRange(head.bytes(), head.start(), head.start() + head.available());
      copy = new Input(name(), null, all.length, true, () -> new ByteArrayInputStream(all));
    } else if (!isRereadable()) {
      unread = head;
    }
    return head;
  }

  /** An array on one line needs no whole line to be recognised. */
  private boolean hasRecord(Window head) {
    byte quote = (byte) settings.quote;
    var syntax =
        new CsvSyntax(
            (byte) (char) requireNonNullElse(settings.delimiter, ','), quote, quote, false);
    return !Sample.of(head, 0, Format.CSV, syntax, 1).rows().isEmpty()
        || (head.available() >= HEAD_BYTES && head.bytes()[head.start()] == '[');
  }

  private Window open() {
    if (copy != null) {
      Window window = Window.open(copy, null, checkpoint);
      window.advance(0, settings.skipLines);
      return window;
    } else if (spent) {
      throw new IllegalStateException(name() + " cannot be read twice.");
    }
    spent = !original.rereadable();
    Window window = Window.open(original, settings.encoding, checkpoint);
    try {
      window.skipLines(settings.skipLines);
    } catch (RuntimeException e) {
      window.close();
      throw e;
    }
    return window;
  }

  /** Stores a stream in a temporary file, for work that must see all of it first. */
  public synchronized void makeRereadable() {
    if (isRereadable()) {
      return;
    }
    try (Window stream = openHead()) {
      unread = null;
      if (copy == null) {
        var stored = new Spool(null);
        spool = stored;
        stream.transferTo(stored.appender());
        copy = new Input(name(), null, stored.size(), true, stored::open);
      }
    } catch (IOException e) {
      throw new Failure(
          "Cannot keep a temporary copy of "
              + name()
              + ": "
              + Words.sentence(String.valueOf(e.getMessage())),
          "Give the input as a file, or set java.io.tmpdir to a folder with more room.",
          e);
    }
  }

  /** Opens the input at its first data record. */
  synchronized Window openData() {
    Window window = unread != null ? unread : open();
    unread = null;
    Dialect.Preamble preamble = dialect().preamble();
    window.fillWholly(preamble.bytes());
    window.advance(Math.min(preamble.bytes(), window.available()), preamble.lines());
    return window;
  }

  /**
   * Passes each block to the visitor, on this thread, until it returns false. Of a stream, it
   * passes the {@link Backlog}.
   */
  public void forEachBlock(Predicate<Block> visitor) {
    if (!isRereadable()) {
      backlog.forEach(visitor);
      return;
    }
    var limits = new BlockReader.Limits(Integer.MAX_VALUE, 1 << 18, Long.MAX_VALUE);
    try (var reader = new BlockReader(limits, settings.limit)) {
      reader.open(this, List.of());
      for (Block block = reader.next();
          block != null && visitor.test(block);
          block = reader.next()) {
        reader.recycle(block);
      }
    }
  }

  @Override
  public void close() {
    if (unread != null) {
      unread.close();
    }
    if (spool != null) {
      spool.close();
    }
  }
}
