package dev.sluice.parquet;

import dev.sluice.spi.ColumnarFile;
import dev.sluice.spi.FlatColumn;
import dev.sluice.spi.ValueSink;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Rows of one row group: pages until a worker takes them up, and then vectors. */
final class RowBatch implements ColumnarFile.Batch {
  private final List<Shape> fields;
  private final List<ChunkDecoder.Slice> slices;
  private final long firstRow;
  private final int size;
  private final int bytes;

  /** By field: its first column, and what puts it together if it is nested. */
  private Vector[] scalars = {};

  private @Nullable Assembler[] nested = {};
  private List<Optional<FlatColumn>> flat = List.of();

  RowBatch(
      List<Shape> fields, List<ChunkDecoder.Slice> slices, long firstRow, int size, int bytes) {
    this.fields = fields;
    this.slices = slices;
    this.firstRow = firstRow;
    this.size = size;
    this.bytes = bytes;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public int bytes() {
    return bytes;
  }

  @Override
  public long checksum() {
    long sum = 0;
    for (ChunkDecoder.Slice slice : slices) {
      sum += slice.checksum();
    }
    return sum;
  }

  @Override
  public void decode() throws IOException {
    if (scalars.length > 0) {
      return;
    }
    var vectors = new Vector[slices.size()];
    for (int column = 0; column < vectors.length; column++) {
      vectors[column] = slices.get(column).decode();
    }
    scalars = new Vector[fields.size()];
    nested = new Assembler[fields.size()];
    flat = new ArrayList<>();
    for (int field = 0, column = 0; field < scalars.length; field++) {
      Shape shape = fields.get(field);
      int end = column + shape.columns().size();
      scalars[field] = vectors[column];
      if (!(shape instanceof Shape.Scalar)) {
        nested[field] = new Assembler(shape, Arrays.copyOfRange(vectors, column, end));
      }
      flat.add(nested[field] == null ? scalars[field].flat() : Optional.empty());
      column = end;
    }
  }

  @Override
  public void write(int field, int from, int to, ValueSink values) throws IOException {
    Assembler assembler = nested[field];
    if (assembler == null) {
      scalars[field].write(from, to, values);
    } else {
      for (int row = from; row < to; row++) {
        writeNested(assembler, field, row, values);
      }
    }
  }

  @Override
  public Optional<FlatColumn> flat(int field) {
    return flat.get(field);
  }

  private void writeNested(Assembler assembler, int field, int row, ValueSink values)
      throws IOException {
    try {
      assembler.write(row, values);
    } catch (Damage e) {
      throw Damage.in(ChunkReader.place(scalars[field].column, firstRow + row), e);
    }
  }

  @Override
  public void release() {
    slices.forEach(ChunkDecoder.Slice::release);
    scalars = new Vector[0];
    nested = new Assembler[0];
    flat = List.of();
  }
}
