package dev.sluice.parquet;

import static java.util.Objects.requireNonNull;

import dev.sluice.spi.ColumnarFile;
import dev.sluice.spi.FileBytes;
import dev.sluice.spi.FileBytes.Range;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.RowGroup;

/**
 * Reads the wanted columns side by side, a page at a time, so that memory does not depend on the
 * size of a row group. The pages' headers tell how many rows make a batch.
 */
final class ParquetScan implements ColumnarFile.Scan {
  private final FileBytes content;
  private final Footer footer;
  private final List<Shape> fields;
  private final List<Column> columns;
  private final Buffers buffers;

  /** The row group that is being read, and the one after it. */
  private final Deque<FileBytes.Part> fetched = new ArrayDeque<>();

  private List<ChunkReader> chunks = List.of();
  private int nextGroup;
  private long row;
  private long groupEnd;

  ParquetScan(FileBytes content, Footer footer, Buffers buffers, List<Shape> fields)
      throws IOException {
    this.content = content;
    this.footer = footer;
    this.fields = fields;
    columns = fields.stream().flatMap(field -> field.columns().stream()).toList();
    this.buffers = buffers;
    fetch(0);
  }

  private void fetch(int group) throws IOException {
    if (group < footer.groups().size()) {
      List<Range> ranges = new ArrayList<>();
      try {
        columns.forEach(column -> ranges.add(footer.rangeOf(chunkOf(group, column))));
      } catch (Damage e) {
        throw Damage.in("its footer", e);
      }
      fetched.add(content.fetch(ranges));
    }
  }

  private ColumnMetaData chunkOf(int group, Column column) {
    return requireNonNull(footer.groups().get(group).columns.get(column.index()).meta_data);
  }

  private void beginGroup() throws IOException {
    if (nextGroup > 0) {
      fetched.remove().close();
    }
    RowGroup group = footer.groups().get(nextGroup);
    groupEnd += group.num_rows;
    chunks = new ArrayList<>();
    for (Column column : columns) {
      ColumnMetaData chunk = chunkOf(nextGroup, column);
      var pages = new ChunkStream(fetched.getFirst(), footer.rangeOf(chunk));
      chunks.add(new ChunkReader(column, buffers, chunk, pages, row, groupEnd));
    }
    fetch(++nextGroup);
  }

  @Override
  public ColumnarFile.Batch next(int mostRows, int mostBytes) throws IOException {
    if (row == groupEnd) {
      beginGroup();
    }
    long first = row;
    long limit = Math.min(groupEnd, first + mostRows);
    double bytes = 0;
    while (row < limit) {
      long edge = limit;
      double rowBytes = 1;
      for (ChunkReader chunk : chunks) {
        Page page = chunk.pageAt(row);
        edge = Math.min(edge, page.endRow());
        rowBytes += page.bytesPerRow();
      }
      long affordable = (long) ((mostBytes - bytes) / rowBytes);
      if (affordable <= 0 && row > first) {
        break;
      }
      long rows = Math.clamp(affordable, 1, edge - row);
      row += rows;
      bytes += (double) rows * rowBytes;
    }
    List<ChunkDecoder.Slice> slices = new ArrayList<>();
    for (ChunkReader chunk : chunks) {
      slices.add(chunk.take(first, row));
    }
    return new RowBatch(fields, slices, first, (int) (row - first), (int) bytes);
  }

  @Override
  public void close() {
    fetched.forEach(FileBytes.Part::close);
    fetched.clear();
  }
}
