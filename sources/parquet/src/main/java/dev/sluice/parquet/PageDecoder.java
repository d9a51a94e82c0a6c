package dev.sluice.parquet;

import static java.util.Objects.requireNonNull;

import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.jspecify.annotations.Nullable;

/** Reads a column's pages into vectors, some rows at a time. */
final class PageDecoder implements AutoCloseable {
  private static final int ROWS_AT_ONCE = 256;

  private final Column column;
  private final Buffers buffers;
  private @Nullable PageBody opened;
  private int[] repetitions = {};
  private @Nullable Integers definitions;
  private @Nullable Values values;
  private int entries;
  private int nextEntry;
  private long nextRow;

  /** Where the levels that were last opened end. */
  private int offset;

  PageDecoder(Column column, Buffers buffers) {
    this.buffers = buffers;
    this.column = column;
  }

  void open(PageBody stored, @Nullable Vector dictionary, long firstRow) {
    close();
    PageBody page = stored.decompressed();
    byte[] content = page.content();
    opened = page;
    entries = page.entries();
    nextEntry = 0;
    nextRow = firstRow;
    offset = 0;
    DataPageHeader first = page.header.data_page_header;
    DataPageHeaderV2 second = page.header.data_page_header_v2;
    Integers repeats =
        second != null
            ? levels(content, column.depth(), second.repetition_levels_byte_length)
            : oldLevels(content, column.depth(), first.repetition_level_encoding);
    definitions =
        second != null
            ? levels(content, column.presentLevel(), second.definition_levels_byte_length)
            : oldLevels(content, column.presentLevel(), first.definition_level_encoding);
    Damage.check(offset <= page.length(), "a page is shorter than its levels");
    if (column.isRepeated()) {
      repetitions = buffers.ints.take(entries);
      repeats.read(repetitions, 0, entries);
    }
    values =
        offset == page.length()
            ? Values.NONE
            : Values.of(column, page, content, offset, dictionary);
  }

  private Integers levels(byte[] content, int highest, int length) {
    Damage.check(length >= 0 && length <= content.length - offset, "a page's levels are too long");
    offset += length;
    return new RunLengths(content, offset - length, offset, bitsFor(highest));
  }

  /** The first version stores no levels where all are 0, and otherwise puts their length first. */
  private Integers oldLevels(byte[] content, int highest, Encoding encoding) {
    if (highest == 0) {
      return levels(content, 0, 0);
    } else if (encoding == Encoding.BIT_PACKED) {
      int start = offset;
      offset += Math.toIntExact(Math.ceilDiv((long) entries * bitsFor(highest), Byte.SIZE));
      return LibraryValues.bitPackedLevels(highest, entries, content, start, offset);
    }
    offset += Integer.BYTES;
    return levels(content, highest, LittleEndian.intAt(content, offset - Integer.BYTES));
  }

  private static int bitsFor(int highest) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(highest);
  }

  boolean beginsInsideRow() {
    return column.isRepeated() && repetitions[0] != 0;
  }

  /** Returns the number of rows that begin in the page. */
  long countRows() {
    long rows = column.isRepeated() ? 0 : entries;
    for (int entry = 0; entry < entries && column.isRepeated(); entry++) {
      rows += repetitions[entry] == 0 ? 1 : 0;
    }
    return rows;
  }

  /** Reads a page that was opened at row 0, and returns the length of all its values. */
  long countBytes(long rows) {
    var scratch = new Vector(column, buffers);
    long bytes = 0;
    while (nextEntry < entries) {
      readUpTo(Math.min(nextRow + ROWS_AT_ONCE, rows), scratch);
      for (int entry = 0; entry < scratch.size; entry++) {
        bytes += scratch.isNull(entry) ? 0 : scratch.lengthOf(entry);
      }
      scratch.clear();
    }
    scratch.release();
    return bytes;
  }

  /** Goes on to a row that begins in this page, and leaves the vector empty. */
  void skipTo(long row, Vector scratch) {
    do {
      readUpTo(Math.min(nextRow + ROWS_AT_ONCE, row), scratch);
      scratch.clear();
    } while (nextRow < row && nextEntry < entries);
  }

  /** Appends the page's entries that come before a row. */
  void readUpTo(long row, Vector into) {
    int count = entriesBefore(row);
    int at = into.size;
    into.reserve(count);
    if (column.isRepeated()) {
      System.arraycopy(repetitions, nextEntry, into.repetitions, at, count);
    }
    int present = column.presentLevel() == 0 ? count : readDefinitions(into, at, count);
    if (present > 0) {
      requireNonNull(values).read(into, at, present);
    }
    if (present < count) {
      into.spread(at, present, count);
    }
    into.size += count;
    nextEntry += count;
  }

  private int entriesBefore(long row) {
    if (!column.isRepeated()) {
      int count = (int) Math.min(row - nextRow, entries - nextEntry);
      nextRow += count;
      return count;
    }
    int end = nextEntry;
    for (; end < entries && (repetitions[end] != 0 || nextRow < row); end++) {
      nextRow += repetitions[end] == 0 ? 1 : 0;
    }
    return end - nextEntry;
  }

  /** Returns how many of the entries have a value. */
  private int readDefinitions(Vector into, int at, int count) {
    int[] levels = into.definitions;
    int highest = column.presentLevel();
    boolean complete = requireNonNull(definitions).repeats(highest, count);
    definitions.read(levels, at, count);
    if (complete) {
      return count;
    }
    int absent = 0;
    int excess = 0;
    for (int entry = at; entry < at + count; entry++) {
      absent += (levels[entry] - highest) >>> 31;
      excess |= highest - levels[entry];
    }
    Damage.check(excess >= 0, "a definition level is impossible");
    return count - absent;
  }

  /** Lets go of the open page. Another may be opened afterwards. */
  @Override
  public void close() {
    if (opened != null) {
      opened.lease.release();
      opened = null;
      buffers.ints.give(repetitions);
      repetitions = new int[0];
    }
  }
}
