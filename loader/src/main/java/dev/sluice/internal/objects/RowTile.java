package dev.sluice.internal.objects;

import static java.util.Objects.requireNonNull;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.RecordError;
import dev.sluice.internal.base.Swar;
import dev.sluice.internal.encode.WireFormat;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Encodes as many of a batch's rows as fit the cache, a column at a time, since a loop over one
 * column takes the same branches for every value. Rows among which anything goes wrong are left to
 * be written one by one.
 */
final class RowTile {
  private static final int TILE_BYTES = 128 << 10;
  private static final int MOST_ROWS = 2048;
  private static final int MOST_KEPT = 4 << 20;

  /** Rows of which fewer fit are too long to be worth copying twice. */
  private static final int FEWEST_ROWS = 8;

  /** The room after each row for what is written past its last field. */
  private static final int GAP = Swar.SLACK;

  private final Bytes tile = new Bytes();
  private final Bytes fields = new Bytes();
  private final ValueWriter values;
  private final int width;
  private final int fieldCount;
  private final int[] ends = new int[MOST_ROWS];
  private @Nullable ColumnBatch current;
  private boolean binary;
  private boolean encoded;
  private int first;
  private int rows;

  /** {@code fieldCount} begins each row, and includes the fields that the caller appends. */
  RowTile(TypedLayout layout, int fieldCount, WireFormat wire, Consumer<String> notices) {
    values = new ValueWriter(layout, wire, fields, notices);
    this.fieldCount = fieldCount;
    width = layout.fields().size();
  }

  void open(ColumnBatch batch) {
    current = batch;
    rows = 0;
  }

  void start(boolean inBinary) {
    if (inBinary != binary) {
      binary = inBinary;
      values.start(binary);
      rows = 0;
    }
  }

  /** Appends the record's row, or returns false and writes nothing. */
  boolean write(int record, Bytes out) {
    if (record < first || record >= first + rows) {
      moveTo(requireNonNull(current), record);
    }
    if (encoded) {
      int row = record - first;
      out.put(tile.array(), row == 0 ? 0 : ends[row - 1] + GAP, ends[row]);
    }
    return encoded;
  }

  private void moveTo(ColumnBatch batch, int record) {
    long fitting = (long) TILE_BYTES * batch.size() / Math.max(batch.bytes(), 1);
    first = record;
    rows = Math.min(Math.clamp(fitting, FEWEST_ROWS, MOST_ROWS), batch.size() - record);
    try {
      encoded = fitting >= FEWEST_ROWS && encode(batch);
    } catch (RecordError | Failure _) {
      // It is met again, in the order of the records.
      encoded = false;
    }
  }

  private boolean encode(ColumnBatch batch) {
    List<TileColumn> columns = new ArrayList<>(width);
    fields.reset(MOST_KEPT);
    Arrays.fill(ends, 0, rows, Short.BYTES);
    for (int field = 0; field < width; field++) {
      TileColumn column = values.column(batch, field, first, rows);
      if (column == null) {
        return false;
      }
      column.measure(ends, rows);
      columns.add(column);
    }
    beginRows();
    for (TileColumn column : columns) {
      column.scatter(tile, ends, rows);
    }
    return true;
  }

  /** Gives each row the room that its size asks for, and its number of fields. */
  private void beginRows() {
    tile.reset(MOST_KEPT);
    for (int row = 0; row < rows; row++) {
      int at = tile.claim(ends[row] + GAP);
      tile.setInt(at, fieldCount << Short.SIZE);
      ends[row] = at + Short.BYTES;
    }
  }
}
