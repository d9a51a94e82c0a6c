package dev.sluice.spi;

import dev.sluice.rows.Field;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** A file of typed rows. It holds nothing open. */
public interface ColumnarFile {
  /** Returns the fields, in order. One with no type is always NULL. */
  List<Field> fields();

  /** Returns why a field cannot be read, as in "is encrypted". */
  Optional<String> whyUnreadable(int field);

  /** Returns the number of rows. */
  long rows();

  /** Returns roughly the size of the rows once they are decoded. */
  long bytes();

  /** Begins a pass that reads only the fields at these indexes, which ascend. */
  Scan scan(List<Integer> fields) throws IOException;

  /** One pass over the rows, on one thread. It leaves the decoding to the batches. */
  interface Scan extends AutoCloseable {
    /**
     * Returns the next rows: at least one, and no more than the limits otherwise allow. It is not
     * called after the last row.
     */
    Batch next(int mostRows, int mostBytes) throws IOException;

    /** The batches stay good. */
    @Override
    void close();
  }

  /** Rows that go to one worker. Batches may be decoded side by side, in any order, or never. */
  interface Batch {
    /** Returns the number of rows. */
    int size();

    /** Returns roughly their size once decoded. */
    int bytes();

    /**
     * Returns a number that changes with the rows. The sum for a range of rows does not depend on
     * how they are cut into batches.
     */
    long checksum();

    /** Makes the rows ready to be written. It may be called again. */
    void decode() throws IOException;

    /**
     * Adds the value of the scan's field at this index for each row from {@code from} up to {@code
     * to}. It may be called more than once.
     */
    void write(int field, int from, int to, ValueSink values) throws IOException;

    /** Returns all of a field's values, if they have so plain a form. */
    Optional<FlatColumn> flat(int field);

    /** Gives up the batch's memory, with that of its flat columns and dictionaries. */
    void release();
  }
}
