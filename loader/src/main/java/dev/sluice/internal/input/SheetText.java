package dev.sluice.internal.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Spool;
import dev.sluice.spi.WorkbookException;
import dev.sluice.spi.WorkbookReader;
import dev.sluice.spi.WorkbookReader.Cell;
import dev.sluice.spi.WorkbookReader.Cells;
import dev.sluice.spi.WorkbookReader.MergedRange;
import dev.sluice.spi.WorkbookReader.Sheet;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * One sheet of a workbook, as text in {@link SheetSyntax}. It is unpacked as far as any reader has
 * come, into a temporary file from which all readers take it.
 */
public final class SheetText implements Closeable {
  private static final int PIECE_BYTES = 1 << 17;

  /** Rejected rows are written as UTF-8, whatever the workbook's XML is in. */
  private static final Encoding ENCODING = new Encoding(UTF_8, false, Text.INFLATER_BYTES);

  private final Input workbook;
  private final WorkbookParts parts;
  private final List<Sheet> sheets;
  private final Sheet sheet;
  private final Spool text;

  /** Has given just the cells that are in the text. Null while nothing is held open. */
  private @Nullable Cells cells;

  private long length;
  private int lastRow = 1;
  private int lastColumn = -1;
  private int width;
  private double fraction;
  private boolean complete;
  private Optional<MergedRange> merged = Optional.empty();

  private SheetText(Input workbook, WorkbookParts parts, @Nullable SheetChoice choice)
      throws IOException {
    this.workbook = workbook;
    this.parts = parts;
    sheets = reader(workbook.name()).sheets(parts);
    sheet =
        choice == null
            ? SheetChoice.only(sheets, workbook.name())
            : choice.among(sheets, workbook.name());
    text = new Spool(null);
  }

  /** Takes over the archive, which holds an office document. */
  static SheetText of(
      Input workbook, ZipEntries zip, ReadSettings settings, Window.Checkpoint checkpoint) {
    try {
      if (zip.isOpenDocument()) {
        throw OfficeDocuments.ofOpenDocument(workbook.name());
      }
      InputKind.WORKBOOK
          .refusal(workbook.name(), settings)
          .ifPresent(refusal -> {
            throw new Failure(refusal, "");
          });
      return new SheetText(workbook, new WorkbookParts(zip, checkpoint), settings.sheet);
    } catch (IOException e) {
      zip.close();
      throw failure(workbook, e);
    } catch (RuntimeException e) {
      zip.close();
      throw e;
    }
  }

  /** Returns the visible sheets that hold data; none if the input is no workbook. */
  public static List<String> withData(Input input, Window.Checkpoint checkpoint) {
    try (ZipEntries zip = ZipEntries.indexOf(input)) {
      if (zip == null || !zip.isOfficeDocument() || zip.isOpenDocument()) {
        return List.of();
      }
      List<Sheet> sheets = reader(input.name()).sheets(new WorkbookParts(zip, checkpoint));
      return SheetChoice.holdingData(sheets, sheet -> !sheet.isHidden()).stream()
          .map(Sheet::name)
          .toList();
    } catch (IOException e) {
      throw failure(input, e);
    }
  }

  private static WorkbookReader reader(String name) {
    return ServiceLoader.load(WorkbookReader.class)
        .findFirst()
        .or(() ->
            ServiceLoader.load(WorkbookReader.class, SheetText.class.getClassLoader()).findFirst())
        .orElseThrow(() ->
            new Failure(
                name + " is an office document.",
                "To read a workbook, add the module dev.sluice:sluice-excel, or save it as CSV."));
  }

  private static Failure failure(Input workbook, IOException e) {
    workbook.version().requireCurrent();
    return e instanceof WorkbookException refusal
        ? new Failure(workbook.name() + " " + refusal.getMessage(), refusal.wayOut())
        : Failure.of("Cannot read the workbook " + workbook.name(), e);
  }

  public String name() {
    return sheet.name();
  }

  /** Says whether a load that names no sheet would take this one. */
  public synchronized boolean isOnlySheet() {
    try {
      return SheetChoice.isOnly(sheet, sheets);
    } catch (IOException e) {
      throw failure(workbook, e);
    }
  }

  long packedSize() {
    return parts.packedSize();
  }

  /** Unpacks all of the sheet, and returns the number of cells in its widest row. */
  public synchronized int width() {
    while (!complete) {
      unpackMore();
    }
    return width;
  }

  /** Known once the sheet has been read to its end. */
  public synchronized Optional<MergedRange> lowestMergedRange() {
    return merged;
  }

  /** Keeps {@code consumed} at the share of the workbook's size that has been read. */
  ByteSource open(AtomicLong consumed) {
    return new ByteSource() {
      private long position;

      @Override
      public int read(byte[] into, int at, int most) throws IOException {
        synchronized (SheetText.this) {
          while (position == length && !complete) {
            unpackMore();
          }
          int count = text.open(position).read(into, at, most);
          position += Math.max(count, 0);
          double share = position == length ? fraction : fraction * position / length;
          consumed.accumulateAndGet((long) (share * packedSize()), Math::max);
          return count;
        }
      }

      @Override
      public Encoding encoding() {
        return ENCODING;
      }

      @Override
      public void close() {}
    };
  }

  private void unpackMore() {
    // After a failure the cells are ahead of the text, so the next reader starts them again.
    Cells open = cells;
    cells = null;
    try {
      open = open == null ? sheet.open() : open;
      appendPiece(open);
      cells = complete ? null : open;
    } catch (IOException e) {
      throw failure(workbook, e);
    } finally {
      if (cells == null) {
        closeQuietly(open);
      }
    }
  }

  private void appendPiece(Cells open) throws IOException {
    var piece = new Bytes();
    piece.reserve(PIECE_BYTES);
    int row = lastRow;
    int column = lastColumn;
    boolean ended = false;
    while (piece.size() < PIECE_BYTES && !ended) {
      ended = !open.next();
      Cell cell = ended ? null : open.cell();
      if (cell != null && !cell.text().isEmpty() && isAfter(cell, row, column)) {
        repeat('\n', cell.row() - row, piece);
        repeat('\t', cell.column() - (cell.row() > row ? 0 : Math.max(column, 0)), piece);
        SheetSyntax.put(cell, piece);
        row = cell.row();
        column = cell.column();
        width = Math.max(width, column + 1);
      }
    }
    repeat('\n', ended && column >= 0 ? 1 : 0, piece);
    // Many cells can share one long string.
    parts.requireWithinLimit(length + piece.size());
    text.write(length, piece.array(), piece.size());
    length += piece.size();
    lastRow = row;
    lastColumn = column;
    complete = ended;
    fraction = ended ? 1 : open.fraction();
    merged = open.lowestMergedRange();
  }

  private static boolean isAfter(Cell cell, int row, int column) {
    return cell.row() > row || (cell.row() == row && cell.column() > column);
  }

  private static void repeat(char separator, int count, Bytes out) {
    for (int left = count; left > 0; left--) {
      out.put(separator);
    }
  }

  /** Gives up the memory that unpacking takes, until a reader comes to the end of the text. */
  public synchronized void pause() {
    closeQuietly(cells);
    cells = null;
  }

  private void closeQuietly(@Nullable Cells open) {
    try {
      if (open != null) {
        open.close();
      }
    } catch (IOException e) {
      LoggerFactory.getLogger(SheetText.class).debug("Could not close {}", workbook.name(), e);
    }
  }

  @Override
  public synchronized void close() {
    pause();
    text.close();
    parts.close();
  }
}
