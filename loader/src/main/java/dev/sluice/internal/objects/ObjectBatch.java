package dev.sluice.internal.objects;

import dev.sluice.internal.base.Words;
import dev.sluice.internal.source.Span;
import dev.sluice.rows.Field;
import dev.sluice.rows.RecordSource;
import dev.sluice.spi.ValueSink;
import java.util.List;
import java.util.zip.CRC32C;

/**
 * Some of the records of a source's batch.
 *
 * @param from the index of the first in that batch
 * @param first its index in the whole source
 */
record ObjectBatch(
    String source, long sequence, RecordSource.Batch records, int from, int size, long first)
    implements TypedBatch {
  @Override
  public int input() {
    return 0;
  }

  @Override
  public long ordinal() {
    return first;
  }

  @Override
  public int bytes() {
    return 0;
  }

  @Override
  public String place() {
    return source
        + ", one of records "
        + Words.count(first + 1)
        + " to "
        + Words.count(first + size);
  }

  @Override
  public void write(int record, ValueSink row) {
    records.write(from + record, row);
  }

  Object record(int record) {
    return records.record(from + record);
  }

  /**
   * The checksum is a sum over the records, so it does not depend on how they are cut into batches.
   */
  @Override
  public Span span(List<Field> fields) {
    JsonRow json = JsonRow.forChecksums(fields);
    long sum = 0;
    var checksum = new CRC32C();
    for (int record = 0; record < size; record++) {
      checksum.reset();
      checksum.update(json.of(this, record));
      sum +=
          new java.util.SplittableRandom((first + record) << Integer.SIZE ^ checksum.getValue())
              .nextLong();
    }
    return new Span(0, first, size, size, size, sum);
  }
}
