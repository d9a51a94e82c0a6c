package dev.sluice.parquet;

import static java.util.Objects.requireNonNull;

import dev.sluice.spi.FlatColumn;
import dev.sluice.spi.ValueSink;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One column's decoded entries: those of a batch, or of a dictionary. */
final class Vector implements ValueSink.Dictionary {
  private static final int MOST_KEPT_BYTES = 16 << 20;
  private static final int[] NO_LEVELS = {};

  final Column column;

  /**
   * Each entry's bits. For bytes, their {@link #place} in this vector; or else the complement of an
   * index into the dictionary.
   */
  long[] values = {};

  int[] definitions = NO_LEVELS;
  int[] repetitions = NO_LEVELS;
  int size;

  private final ValueType type;
  private final boolean binary;
  private int[] scratch = NO_LEVELS;
  private int[] rowStarts = NO_LEVELS;
  private byte[] bytes = {};
  private int bytesUsed;
  private boolean hasNulls;
  private @Nullable Vector dictionary;

  Vector(Column column) {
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
    hasNulls = false;
    dictionary = null;
  }

  boolean isOutsize() {
    return bytes.length + (long) values.length * Long.BYTES > MOST_KEPT_BYTES;
  }

  void reserve(int more) {
    if (more > values.length - size) {
      int room = Math.max(Math.addExact(size, more), values.length + (values.length >> 2));
      values = Arrays.copyOf(values, room);
      definitions = column.presentLevel() > 0 ? Arrays.copyOf(definitions, room) : NO_LEVELS;
      repetitions = column.isRepeated() ? Arrays.copyOf(repetitions, room) : NO_LEVELS;
    }
  }

  int bytesUsed() {
    return bytesUsed;
  }

  /** Copies bytes in, and returns where they start. */
  int append(byte[] source, int from, int to) {
    int start = bytesUsed;
    bytesUsed = Math.addExact(start, to - from);
    if (bytesUsed > bytes.length - ValueSink.SPARE_BYTES) {
      int needed = Math.addExact(bytesUsed, ValueSink.SPARE_BYTES);
      bytes = Arrays.copyOf(bytes, Math.max(needed, bytes.length + (bytes.length >> 1)));
    }
    System.arraycopy(source, from, bytes, start, to - from);
    return start;
  }

  private int[] read(Integers source, int count) {
    scratch = scratch.length < count ? new int[values.length] : scratch;
    source.read(scratch, 0, count);
    return scratch;
  }

  void widen(Integers source, int at, int count) {
    int[] narrow = read(source, count);
    for (int index = 0; index < count; index++) {
      values[at + index] = narrow[index];
    }
  }

  /** A number is copied, which is as quick as it gets. Bytes stay in the dictionary. */
  void lookUp(Vector entries, Integers source, int at, int count) {
    dictionary = entries;
    int[] indexes = read(source, count);
    int outside = 0;
    for (int index = 0; index < count; index++) {
      outside |= indexes[index] | (entries.size - 1 - indexes[index]);
    }
    Damage.check(outside >= 0, "a value is not in its dictionary");
    long[] into = values;
    long[] numbers = entries.values;
    for (int index = 0; index < count; index++) {
      into[at + index] = binary ? ~indexes[index] : numbers[indexes[index]];
    }
  }

  /** Moves values that were read with no gaps to the entries that are not null. */
  void spread(int at, int present, int count) {
    hasNulls = true;
    int level = column.presentLevel();
    for (int from = at + present - 1, to = at + count - 1; from >= at; to--) {
      values[to] = values[from];
      from -= definitions[to] == level ? 1 : 0;
    }
  }

  /** Notes where each row begins, once all entries are read. */
  void findRows(int rows) {
    if (column.isRepeated()) {
      rowStarts = rowStarts.length <= rows ? new int[rows + 1] : rowStarts;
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

  Optional<FlatColumn> flat() {
    return Optional.ofNullable(type.flatKind())
        .map(kind ->
            new FlatColumn(kind, values, hasNulls ? definitions : null, column.presentLevel()));
  }

  @Override
  public int size() {
    return size;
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
