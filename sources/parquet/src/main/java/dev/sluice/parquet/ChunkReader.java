package dev.sluice.parquet;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.zip.CRC32;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.jspecify.annotations.Nullable;

/** Reads one column of one row group into pages, checks them, and leaves them for the workers. */
final class ChunkReader {
  /** A field's length on the wire, or its levels in a vector. */
  private static final int ENTRY_BYTES = 4;

  /** Up to this length, every entry of a dictionary is reckoned as long as the longest. */
  private static final int SHORT_ENTRY = 64;

  /** Below this, a page's size is believed even if its chunk's is smaller. */
  private static final int SMALL_PAGE = 1 << 24;

  private final Column column;
  private final Buffers buffers;
  private final ColumnMetaData chunk;
  private final ChunkStream stream;
  private final ChunkDecoder decoder;
  private final long endRow;

  /** The pages that have rows which no batch has taken. */
  private final List<Page> held = new ArrayList<>();

  private @Nullable Vector dictionary;
  private int longestEntry;
  private long seed;
  private long nextRow;
  private long entriesLeft;

  ChunkReader(
      Column column,
      Buffers buffers,
      ColumnMetaData chunk,
      ChunkStream stream,
      long firstRow,
      long endRow) {
    this.chunk = chunk;
    this.stream = stream;
    this.endRow = endRow;
    this.column = column;
    this.buffers = buffers;
    decoder = new ChunkDecoder(column, buffers);
    seed = column.path().hashCode();
    nextRow = firstRow;
    entriesLeft = chunk.num_values;
  }

  static String place(Column column, long row) {
    return String.format(Locale.ROOT, "the column %s, near row %,d", column.path(), row + 1);
  }

  /** Returns the page in which a row begins. No earlier row is asked for later. */
  Page pageAt(long row) throws IOException {
    while (nextRow <= row) {
      readPage();
    }
    return held.getLast();
  }

  /** Hands over the rows from {@code from} up to {@code to}, whose pages have been asked for. */
  ChunkDecoder.Slice take(long from, long to) throws IOException {
    if (to == endRow) {
      while (entriesLeft > 0) {
        readPage();
      }
    } else if (column.isRepeated()) {
      // The last row's list may go on in the next page.
      pageAt(to);
    }
    boolean readTooFar = !column.isRepeated() && held.getLast().firstRow() == to;
    List<Page> pages = List.copyOf(readTooFar ? held.subList(0, held.size() - 1) : held);
    ChunkDecoder.Slice slice = decoder.enqueue(pages, from, to);
    while (!held.isEmpty() && held.getFirst().endRow() <= to) {
      held.removeFirst().body().lease.release();
    }
    if (to == endRow) {
      decoder.finish(dictionary);
    }
    return slice;
  }

  private void readPage() throws IOException {
    try {
      Damage.check(entriesLeft > 0, "it has fewer values than rows");
      PageHeader header = stream.readHeader();
      byte[] stored = stream.readBody(header.compressed_page_size, buffers);
      var crc = new CRC32();
      crc.update(stored, 0, header.compressed_page_size);
      Damage.check(
          !header.isSetCrc() || header.crc == (int) crc.getValue(),
          "a page does not match its checksum");
      var body = new PageBody(header, chunk.codec, stored, buffers);
      accept(body, crc.getValue());
      body.lease.release();
    } catch (Damage e) {
      throw Damage.in(place(column, nextRow), e);
    }
  }

  private void accept(PageBody body, long crc) throws IOException {
    try {
      Damage.check(
          body.length() >= 0
              && body.length() <= Math.max(chunk.total_uncompressed_size, SMALL_PAGE),
          "a page's size is impossible");
      if (body.header.type == PageType.DICTIONARY_PAGE) {
        readDictionary(body);
        seed = new SplittableRandom(seed + crc).nextLong();
      } else if (body.header.type != PageType.INDEX_PAGE && body.entries() != 0) {
        Damage.check(body.entries() > 0 && body.entries() <= entriesLeft, "it has too many values");
        Page page = measure(body, new SplittableRandom(seed + (nextRow << 32) + crc).nextLong());
        Damage.check(page.endRow() <= endRow, "it has more values than rows");
        held.add(page);
        nextRow = page.endRow();
        entriesLeft -= body.entries();
      }
    } catch (RuntimeException e) {
      throw Damage.in(place(column, nextRow), e);
    }
  }

  private void readDictionary(PageBody body) {
    int size = body.header.dictionary_page_header.num_values;
    Damage.check(
        dictionary == null && size >= 0 && size <= (long) body.length() * Byte.SIZE,
        "its dictionary is impossible");
    PageBody plain = body.decompressed();
    var entries = new Vector(column, buffers);
    entries.readEntries(new PlainValues(column, plain.content(), 0, plain.length()), size);
    plain.lease.release();
    for (int entry = 0; entry < size && column.isBinary(); entry++) {
      longestEntry = Math.max(longestEntry, entries.lengthOf(entry));
    }
    dictionary = entries;
  }

  /** Looks inside a page only if its header does not tell its rows, or hides how large they are. */
  private Page measure(PageBody stored, long checksum) {
    boolean shortEntries = stored.usesDictionary() && longestEntry <= SHORT_ENTRY;
    boolean expands =
        stored.usesDictionary() ? !shortEntries : stored.encoding() == Encoding.DELTA_BYTE_ARRAY;
    PageBody body = expands || column.isRepeated() ? stored.decompressed() : stored.retained();
    long rows = body.entries();
    long bytes =
        (long) body.entries()
            * (ENTRY_BYTES + Math.max(column.length(), shortEntries ? longestEntry : 0));
    if (expands || column.isRepeated()) {
      try (var probe = new PageDecoder(column, buffers)) {
        probe.open(body, dictionary, 0);
        Damage.check(
            entriesLeft < chunk.num_values || !probe.beginsInsideRow(), "it begins inside a list");
        rows = probe.countRows();
        bytes += expands ? probe.countBytes(rows) : 0;
      }
    }
    if (column.length() == 0 && !body.usesDictionary() && !expands) {
      bytes += body.length();
    }
    return new Page(body, dictionary, nextRow, nextRow + rows, bytes, checksum);
  }
}
