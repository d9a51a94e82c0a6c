package dev.sluice.parquet;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sluice.spi.FileBytes;
import dev.sluice.spi.FileBytes.Range;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;

/**
 * What the end of a file says of the rest.
 *
 * @param groups the row groups that hold rows
 * @param start where the footer begins, and the pages end
 */
record Footer(Schema schema, List<RowGroup> groups, long start) {
  private static final int MAGIC_BYTES = 4;
  private static final int TRAILER_BYTES = Integer.BYTES + MAGIC_BYTES;

  /** Old versions of parquet-java left the dictionary's header out of a chunk's size. */
  private static final int UNCOUNTED_BYTES = 100;

  static Footer read(FileBytes file) throws IOException {
    long end = file.size() - TRAILER_BYTES;
    byte[] trailer = end < MAGIC_BYTES ? new byte[TRAILER_BYTES] : file.read(end, TRAILER_BYTES);
    String magic = new String(trailer, Integer.BYTES, MAGIC_BYTES, ISO_8859_1);
    if (magic.equals("PARE")) {
      throw new IOException("it is encrypted. Decrypt it first");
    } else if (!magic.equals("PAR1")) {
      throw new IOException("it is cut off, or still being written: the Parquet footer is missing");
    }
    int length = LittleEndian.intAt(trailer, 0);
    if (length <= 0 || length > end - MAGIC_BYTES) {
      throw Damage.in("its footer", new Damage("its length is impossible"));
    }
    byte[] bytes = file.read(end - length, length);
    try {
      return of(Util.readFileMetaData(new ByteArrayInputStream(bytes), length), end - length);
    } catch (IOException | RuntimeException e) {
      throw Damage.in("its footer", e);
    }
  }

  private static Footer of(FileMetaData file, long start) {
    Schema schema = Schema.of(file.schema);
    long rows = 0;
    for (RowGroup group : file.row_groups) {
      Damage.check(
          group.num_rows >= 0 && group.columns.size() == schema.columns().size(),
          "a row group does not fit the schema");
      rows = Math.addExact(rows, group.num_rows);
    }
    // Some writers leave the total at 0.
    Damage.check(file.num_rows == rows || file.num_rows == 0, "its row counts disagree");
    return new Footer(
        schema, file.row_groups.stream().filter(group -> group.num_rows > 0).toList(), start);
  }

  /** Returns the bytes that hold a chunk's pages. */
  Range rangeOf(ColumnMetaData chunk) {
    long first =
        chunk.dictionary_page_offset > 0
            ? Math.min(chunk.dictionary_page_offset, chunk.data_page_offset)
            : chunk.data_page_offset;
    Damage.check(
        first >= MAGIC_BYTES
            && chunk.total_compressed_size >= 0
            && chunk.total_compressed_size <= start - first,
        "a column lies outside the file");
    return new Range(first, Math.min(first + chunk.total_compressed_size + UNCOUNTED_BYTES, start));
  }
}
