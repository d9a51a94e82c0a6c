package dev.sluice.internal.format;

import static java.util.Objects.requireNonNull;

import dev.sluice.internal.base.Words;
import dev.sluice.internal.input.DecompressAhead;
import dev.sluice.internal.input.Encoding;
import dev.sluice.internal.input.FolderFields;
import dev.sluice.internal.input.Input;
import dev.sluice.internal.input.ParquetSignature;
import dev.sluice.internal.input.ReadSettings;
import dev.sluice.internal.input.RecordsPath;
import dev.sluice.internal.input.Replay;
import dev.sluice.internal.input.SheetSyntax;
import dev.sluice.internal.input.SheetText;
import dev.sluice.internal.input.Window;
import dev.sluice.options.Format;
import dev.sluice.spi.FileBytes;
import java.io.Closeable;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One input of a load, with its dialect. */
public final class Document implements Closeable {
  private static final int GLANCE_RECORDS = 50;

  private final int index;
  private final Input original;
  private final ReadSettings settings;
  private final boolean impatient;
  private final Replay replay;
  private final Map<String, @Nullable String> folderFields;
  private final Backlog backlog = new Backlog();
  private JsonOutline outline = JsonOutline.NONE;
  private @Nullable Dialect dialect;
  private @Nullable String sheetSuffix;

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
    this.replay = new Replay(input, settings, checkpoint, this::recordsOf);
    this.impatient = impatient;
    folderFields = new LinkedHashMap<>(FolderFields.of(input));
    folderFields.replaceAll(
        (_, value) -> value != null && settings.nulls.contains(value) ? null : value);
  }

  private Window recordsOf(Window text) {
    RecordsPath path = settings.recordsArray();
    return path == null || ParquetSignature.matches(text)
        ? text
        : text.through(
            new JsonRecordFilter(text, name(), path, BlockReader.largestRecord(settings)));
  }

  public int index() {
    return index;
  }

  public String name() {
    return original.name();
  }

  /** Each sheet of a workbook has its own, however the sheet was chosen. So has each JSON array. */
  public @Nullable String identity() {
    String file = original.identity();
    if (file != null && settings.recordsArray() != null) {
      return file + "#" + settings.recordsArray();
    } else if (file == null || settings.sheet == null) {
      return file;
    }
    if (sheetSuffix == null) {
      replay.open().close();
      SheetText sheet = requireNonNull(replay.sheet());
      sheetSuffix = sheet.isOnlySheet() ? "" : "#" + sheet.name();
    }
    return file + sheetSuffix;
  }

  /** Returns the sheet if the input is a workbook, which is known once it has been looked at. */
  public @Nullable SheetText sheet() {
    return replay.sheet();
  }

  /** Names a line, or a sheet's row, for a message. */
  public String place(long line) {
    return sheet() == null ? Words.place(name(), line) : name() + ", " + placeInSheet(line, -1);
  }

  /** Names a cell, or its row if {@code field} is negative. */
  public String placeInSheet(long row, int field) {
    return "sheet %s, %s"
        .formatted(
            requireNonNull(sheet()).name(),
            field < 0 ? "row " + Words.count(row) : "cell " + SheetSyntax.letters(field) + row);
  }

  /** Returns the fields in its folders' names, in order, with null for NULL. */
  public Map<String, @Nullable String> folderFields() {
    return folderFields;
  }

  /** Returns those folders as a relative path. */
  public String folderPath() {
    return FolderFields.pathOf(original);
  }

  public ReadSettings settings() {
    return settings;
  }

  /** Returns the size as stored, or -1. */
  public long size() {
    return replay.size();
  }

  public boolean isRereadable() {
    return replay.isRereadable();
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
    backlog.onPassingOver(visitor);
  }

  /** Throws if the input is no longer what it was when the load began. */
  public void requireUnchanged() {
    original.version().requireCurrent();
  }

  /** Looks at the first bytes, which are then kept for whoever reads next. */
  public boolean isParquet() {
    return replay.isParquet();
  }

  /** Returns a Parquet file's bytes, from a copy if need be; or null if it is none. */
  public @Nullable FileBytes parquetBytes() throws IOException {
    return replay.parquetBytes();
  }

  /** Returns the last lines, which are left out. Known once the input has been read to its end. */
  public List<String> footer() {
    return replay.footer();
  }

  public Encoding encoding() {
    return replay.encoding();
  }

  /** Returns the shape of a JSON input's first object, once the dialect is settled. */
  public synchronized JsonOutline outline() {
    return outline;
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
  public Block sniff(@Nullable Expectation table, @Nullable Dialect likely) {
    return sniff(table, likely, 0);
  }

  /** Settles the dialect with no table to go by, but for the number of columns that were listed. */
  public void sniffForNewTable(int listed) {
    sniff(null, null, listed);
  }

  private synchronized Block sniff(
      @Nullable Expectation table, @Nullable Dialect likely, int listed) {
    return replay.peek(
        this::fillHead,
        head -> {
          SheetText sheet = sheet();
          if (dialect == null) {
            dialect =
                sheet == null
                    ? new Sniffer(head, name(), settings, table).sniff(likely, listed)
                    : new SheetSniffer(head, this, sheet, table).sniff(head);
            if (dialect.format() == Format.JSONL) {
              outline = JsonOutline.of(head, settings);
            }
          }
          if (sheet != null && index > 0) {
            // A load looks at all its workbooks before it reads the first.
            sheet.pause();
          }
          // A file can be read ahead whenever a doubt arises, so it needs no more than a glance.
          boolean glance = !isStream() && dialect().format() != Format.JSONL;
          long most = Math.min(settings.limit, glance ? GLANCE_RECORDS : Integer.MAX_VALUE);
          return Head.records(head, index, dialect(), (int) most);
        });
  }

  /** Waits for the first bytes of a stream. One that ends within them stays in memory. */
  public void awaitStart() {
    if (!isRereadable()) {
      replay.peek(this::fillHead, Window::ended);
    }
  }

  private void fillHead(Window head) {
    if (sheet() == null) {
      Head.fill(head, settings, !impatient || isRereadable());
    } else {
      Head.fillFromSheet(head, settings);
    }
  }

  /** Stores a stream in a temporary file, for work that must see all of it first. */
  public void makeRereadable() {
    awaitStart();
    replay.makeRereadable();
  }

  /** Says that a pass is about to read this input, and then the next ones. */
  public void fetchAhead() {
    original.opener().fetchAhead();
  }

  /** Returns what works ahead of one pass over these inputs. */
  public static DecompressAhead decompressAhead(List<Document> documents, int workers) {
    return new DecompressAhead(documents.stream().map(one -> one.replay).toList(), workers);
  }

  /** Opens the input at its first data record. */
  synchronized Window openData() {
    Window window = replay.open();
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
    replay.close();
  }
}
