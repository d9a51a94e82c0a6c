package dev.sluice.internal.columnar;

import dev.sluice.internal.base.Words;
import dev.sluice.internal.format.Document;
import dev.sluice.internal.objects.ColumnBatch;
import dev.sluice.internal.source.Span;
import dev.sluice.rows.Field;
import dev.sluice.spi.ColumnarFile;
import dev.sluice.spi.FlatColumn;
import dev.sluice.spi.ValueSink;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Rows of one file, with the values of its folders after each. */
record ColumnarBatch(
    Document document,
    long sequence,
    long first,
    long ordinal,
    ColumnarFile.Batch rows,
    int ownFields,
    FolderValues constants)
    implements ColumnBatch {
  @Override
  public int input() {
    return document.index();
  }

  @Override
  public int size() {
    return rows.size();
  }

  @Override
  public int bytes() {
    return rows.bytes();
  }

  @Override
  public boolean isOutsize(int batchBytes) {
    return bytes() > Math.max(4L * batchBytes, 1 << 22);
  }

  @Override
  public String place() {
    return "%s, row %s to %s"
        .formatted(document.name(), Words.count(first + 1), Words.count(first + size()));
  }

  @Override
  public void decode() {
    try {
      rows.decode();
    } catch (IOException e) {
      throw ColumnarInput.failure(document, e);
    }
  }

  @Override
  public void write(int record, ValueSink row) {
    for (int field = 0; field < ownFields + constants.size(); field++) {
      write(field, record, record + 1, row);
    }
  }

  @Override
  public void write(int field, int from, int to, ValueSink values) {
    try {
      if (field < ownFields) {
        rows.write(field, from, to, values);
      } else {
        for (int record = from; record < to; record++) {
          values.addEntry(constants, field - ownFields);
        }
      }
    } catch (IOException e) {
      throw ColumnarInput.failure(document, e);
    }
  }

  @Override
  public Optional<FlatColumn> flat(int field) {
    return field < ownFields ? rows.flat(field) : Optional.empty();
  }

  long checksum() {
    return rows.checksum() + (long) size() * constants.texts().hashCode();
  }

  @Override
  public Span span(List<Field> fields) {
    return new Span(input(), first, size(), size(), size(), checksum());
  }

  @Override
  public void release() {
    rows.release();
  }
}
