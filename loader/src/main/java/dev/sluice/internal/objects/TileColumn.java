package dev.sluice.internal.objects;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.base.Utf8;
import dev.sluice.internal.value.FixedForm;
import dev.sluice.spi.FlatColumn;

/**
 * One column's fields for the rows of a {@link RowTile}. NULLs come in no pattern that a processor
 * could predict, so the loops mask where they might branch.
 */
sealed interface TileColumn {
  int LENGTH_BYTES = Integer.BYTES;

  /** Adds each field's size to its row's. */
  void measure(int[] sizes, int rows);

  /** Writes each field at its row's end, and moves that. It may write a few bytes further. */
  void scatter(Bytes tile, int[] ends, int rows);

  /** Values that are stored as their bits are, from the row {@code first} on. */
  record Fixed(FlatColumn column, FixedForm form, int first) implements TileColumn {
    boolean isInRange(int rows) {
      long[] values = column.values();
      for (int row = first; row < first + rows; row++) {
        long value = values[row] & ~column.nullMask(row);
        if (value < form.least() || value > form.most()) {
          return false;
        }
      }
      return true;
    }

    @Override
    public void measure(int[] sizes, int rows) {
      int width = form.width();
      for (int row = 0; row < rows; row++) {
        sizes[row] += LENGTH_BYTES + (width & ~column.nullMask(first + row));
      }
    }

    @Override
    public void scatter(Bytes tile, int[] ends, int rows) {
      long[] values = column.values();
      int width = form.width();
      long offset = form.offset();
      for (int row = 0; row < rows; row++) {
        int at = ends[row];
        int absent = column.nullMask(first + row);
        long bits = (values[first + row] + offset) << -(Byte.SIZE * width);
        ends[row] = at + LENGTH_BYTES + (width & ~absent);
        tile.setField(at, width | absent, bits);
      }
    }
  }

  /** Text that is stored as it is, from the row {@code first} on. */
  record Text(FlatColumn column, int first) implements TileColumn {
    /** Says whether every value is text, of at most so many bytes. */
    boolean isSound(int rows, int mostBytes) {
      for (int row = 0; row < rows; row++) {
        long place = place(row);
        if (length(place) > mostBytes || !Utf8.isText(column.bytes(), start(place), (int) place)) {
          return false;
        }
      }
      return true;
    }

    private long place(int row) {
      return column.values()[first + row] & ~column.nullMask(first + row);
    }

    private static int start(long place) {
      return (int) (place >>> Integer.SIZE);
    }

    private static int length(long place) {
      return (int) place - start(place);
    }

    @Override
    public void measure(int[] sizes, int rows) {
      for (int row = 0; row < rows; row++) {
        sizes[row] += LENGTH_BYTES + length(place(row));
      }
    }

    @Override
    public void scatter(Bytes tile, int[] ends, int rows) {
      for (int row = 0; row < rows; row++) {
        int at = ends[row];
        long place = place(row);
        int absent = column.nullMask(first + row);
        tile.setPadded(at + LENGTH_BYTES, column.bytes(), start(place), (int) place);
        tile.setInt(at, length(place) | absent);
        ends[row] = at + LENGTH_BYTES + length(place);
      }
    }
  }

  /** Fields that are written already, one after another from {@code start}. */
  record Encoded(Bytes fields, int start) implements TileColumn {
    private int sizeAt(int at) {
      int length = fields.intAt(at);
      // NULL's length is -1.
      return LENGTH_BYTES + length + (length >>> 31);
    }

    @Override
    public void measure(int[] sizes, int rows) {
      for (int row = 0, from = start; row < rows; row++) {
        int size = sizeAt(from);
        sizes[row] += size;
        from += size;
      }
    }

    @Override
    public void scatter(Bytes tile, int[] ends, int rows) {
      for (int row = 0, from = start; row < rows; row++) {
        int at = ends[row];
        int size = sizeAt(from);
        tile.setPadded(at, fields.array(), from, from + size);
        ends[row] = at + size;
        from += size;
      }
    }
  }
}
