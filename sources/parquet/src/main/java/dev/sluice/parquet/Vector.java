package dev.sluice.parquet;

import static java.util.Objects.requireNonNull;

import dev.sluice.spi.FlatColumn;
import dev.sluice.spi.ValueSink;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One column's decoded entries: those of a batch, or of a dictionary. */
final class Vector implements ValueSink.Dictionary {
  private static final long[] NO_VALUES = {};
  private static final byte[] NO_BYTES = {};
  private static final int[] NO_LEVELS = {};

  final Column column;

  /**
   * Each entry's bits. For bytes, their {@link #place} in this vector; or else the complement of an
   * index into the dictionary.
   */
  long[] values = NO_VALUES;

  int[] definitions = NO_LEVELS;
  int[] repetitions = NO_LEVELS;
  int size;

  private final ValueType type;
  private final boolean binary;
  private final Buffers buffers;
  private int room;
  private long[] converted = NO_VALUES;
  private int[] rowStarts = NO_LEVELS;
  private byte[] bytes = NO_BYTES;
  private int bytesUsed;
  private boolean hasOwnValues;
  private boolean hasNulls;
  private @Nullable Vector dictionary;

  Vector(Column column, Buffers buffers) {
    this.buffers = buffers;
    this.column = column;
    type = column.type();
    binary = column.isBinary();
  }

  static long place(int start, int end) {
    return (long) start << Integer.SIZE | end;
  }

  void clear() {
    size = 0;
    bytesUsed = 0;
    hasOwnValues = false;
    hasNulls = false;
    dictionary = null;
  }

  /** Gives its arrays back, and leaves it empty. */
  void release() {
    clear();
    room = 0;
    buffers.longs.give(values);
    buffers.longs.give(converted);
    buffers.ints.give(definitions);
    buffers.ints.give(repetitions);
    buffers.ints.give(rowStarts);
    buffers.bytes.give(bytes);
    values = NO_VALUES;
    converted = NO_VALUES;
    definitions = NO_LEVELS;
    repetitions = NO_LEVELS;
    rowStarts = NO_LEVELS;
    bytes = NO_BYTES;
  }

  /** Makes room for more entries, with their levels. */
  void reserve(int more) {
    if (more > room - size) {
      room = Math.max(Math.addExact(size, more), room + (room >> 2));
      values = buffers.longs.grow(values, size, room);
      if (column.presentLevel() > 0) {
        definitions = buffers.ints.grow(definitions, size, room);
      }
      if (column.isRepeated()) {
        repetitions = buffers.ints.grow(repetitions, size, room);
      }
    }
  }

  /** Makes an empty vector a dictionary, which has no levels. */
  void readEntries(Values source, int count) {
    values = buffers.longs.take(count);
    source.read(this, 0, count);
    size = count;
  }

  int bytesUsed() {
    return bytesUsed;
  }

  /** Copies bytes in, and returns where they start. */
  int append(byte[] source, int from, int to) {
    hasOwnValues = true;
    int start = bytesUsed;
    bytesUsed = Math.addExact(start, to - from);
    if (bytesUsed > bytes.length - ValueSink.SPARE_BYTES) {
      int needed = Math.addExact(bytesUsed, ValueSink.SPARE_BYTES);
      bytes = buffers.bytes.grow(bytes, start, Math.max(needed, start + (start >> 1)));
    }
    System.arraycopy(source, from, bytes, start, to - from);
    return start;
  }

  void widen(Integers source, int at, int count) {
    int[] narrow = buffers.ints.take(count);
    source.read(narrow, 0, count);
    for (int index = 0; index < count; index++) {
      values[at + index] = narrow[index];
    }
    buffers.ints.give(narrow);
  }

  /** A number is copied, which is as quick as it gets. Bytes stay in the dictionary. */
  void lookUp(Vector entries, Integers source, int at, int count) {
    dictionary = entries;
    int[] indexes = buffers.ints.take(count);
    source.read(indexes, 0, count);
    lookUp(entries, indexes, at, count);
    buffers.ints.give(indexes);
  }

  private void lookUp(Vector entries, int[] indexes, int at, int count) {
    for (int index = 0; index < count; index++) {
      int entry = indexes[index];
      Damage.check(entry >= 0 && entry < entries.size, "a value is not in its dictionary");
      values[at + index] = binary ? ~entry : entries.values[entry];
    }
  }

  /** Moves values that were read with no gaps to the entries that are not null. */
  void spread(int at, int present, int count) {
    hasNulls = true;
    int level = column.presentLevel();
    for (int from = at + present - 1, to = at + count - 1; from >= at; to--) {
      values[to] = values[from];
      from -= (level - 1 - definitions[to]) >>> 31;
    }
  }

  /** Notes where each row begins, once all entries are read. */
  void findRows(int rows) {
    if (column.isRepeated()) {
      rowStarts = buffers.ints.take(rows + 1);
      int found = 0;
      for (int entry = 0; entry < size; entry++) {
        if (repetitions[entry] == 0) {
          rowStarts[found++] = entry;
        }
      }
      rowStarts[rows] = size;
    }
  }

  /** Returns a row's first entry, or for the row after the last, the size. */
  int startOf(int row) {
    return column.isRepeated() ? rowStarts[row] : row;
  }

  int definitionOf(int entry) {
    return column.presentLevel() == 0 ? 0 : definitions[entry];
  }

  boolean isNull(int entry) {
    return hasNulls && definitions[entry] < column.presentLevel();
  }

  /** Returns the length of an entry that is bytes. */
  int lengthOf(int entry) {
    long place = values[entry];
    return place < 0
        ? requireNonNull(dictionary).lengthOf((int) ~place)
        : (int) place - (int) (place >>> Integer.SIZE);
  }

  /**
   * Returns the entries of a column that is in no list, if they have so plain a form. Call it once.
   */
  Optional<FlatColumn> flat() {
    FlatColumn.Kind kind = type.flatKind();
    Vector source = binary && dictionary != null ? dictionary : this;
    long[] flat = values;
    // Text must lie in one array, which it does not where a dictionary ends, or all are null.
    if (kind == null || (binary && (dictionary != null) == hasOwnValues)) {
      return Optional.empty();
    } else if (!source.equals(this)) {
      flat = converted = buffers.longs.take(size);
      findPlaces(source.values);
    } else if (type.needsScaling()) {
      flat = converted = buffers.longs.take(size);
      if (!scale()) {
        return Optional.empty();
      }
    }
    int[] levels = hasNulls ? definitions : null;
    return Optional.of(new FlatColumn(kind, flat, levels, column.presentLevel(), source.bytes));
  }

  /** Returns -1 for an entry that is not null, and otherwise 0, with no branch on which it is. */
  private int presentMask(int entry) {
    return hasNulls ? (column.presentLevel() - 1 - definitions[entry]) >> 31 : -1;
  }

  private void findPlaces(long[] places) {
    for (int entry = 0; entry < size; entry++) {
      converted[entry] = places[(int) ~values[entry] & presentMask(entry)];
    }
  }

  /** Returns false if any is not a whole number of microseconds. */
  private boolean scale() {
    boolean exact = true;
    for (int entry = 0; entry < size; entry++) {
      long ticks = values[entry] & presentMask(entry);
      converted[entry] = type.toMicros(ticks);
      exact &= type.isExactly(ticks, converted[entry]);
    }
    return exact;
  }

  @Override
  public int size() {
    return size;
  }

  /** Adds the entries from {@code from} up to {@code to}. */
  void write(int from, int to, ValueSink out) {
    for (int entry = from; entry < to; entry++) {
      write(entry, out);
    }
  }

  @Override
  public void write(int entry, ValueSink out) {
    long value = values[entry];
    if (isNull(entry)) {
      out.addNull();
    } else if (!binary) {
      type.write(value, out);
    } else if (value < 0) {
      out.addEntry(requireNonNull(dictionary), (int) ~value);
    } else {
      type.write(bytes, (int) (value >>> Integer.SIZE), (int) value, out);
    }
  }
}
