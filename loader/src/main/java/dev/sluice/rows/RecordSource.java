package dev.sluice.rows;

import dev.sluice.sink.Pipeline;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/**
 * Typed records from anywhere, for {@code Source.of}. A source names its fields and hands out
 * batches; the load's workers then encode them side by side.
 */
public interface RecordSource {
  /** Returns what messages call it. */
  String name();

  /** Returns the fields of every record, in order. */
  List<Field> fields();

  /**
   * Passes every record to {@code next}, in order, on the thread that runs the load. Any exception
   * fails the load.
   */
  void read(Reader next) throws Exception;

  /**
   * Says whether {@link #read} can be called again and gives the same records, which lets a load
   * take faster ways. This must not change during a load.
   */
  default boolean isRereadable() {
    return false;
  }

  /**
   * Returns what tells these records from any others, from run to run. With one, or with a load id,
   * a load that was cut short resumes. This must not change during a load.
   */
  default Optional<String> identity() {
    return Optional.empty();
  }

  /** Returns the number of records, if it is known. */
  default OptionalLong size() {
    return OptionalLong.empty();
  }

  /** Returns the record at an index from 0, if the source still has it. A reject carries it. */
  default Optional<Object> recordAt(long index) {
    return Optional.empty();
  }

  /** The load, as the source sees it. */
  interface Reader {
    /** Returns how many records a batch should hold. */
    int batchSize();

    /** Returns how long a record may wait for its batch to fill, if there is a limit. */
    Optional<Duration> flushInterval();

    /** Takes a batch, waiting while the queue is full. If it returns false, the source stops. */
    boolean accept(Batch batch) throws InterruptedException;
  }

  /** Records that go to one worker. They must not change once they are handed over. */
  interface Batch {
    /** Returns the number of records. */
    int size();

    /** Adds one value for each field. It may be called more than once for a record. */
    void write(int record, RowBuilder row);

    /** Returns the object that stands for a record in a reject. */
    Object record(int record);

    /** Returns a batch of objects, whose values the function adds. */
    static <T> Batch of(List<? extends T> records, BiConsumer<T, RowBuilder> values) {
      return new ListBatch<>(records, values);
    }
  }

  /**
   * Returns the elements as a source. A collection can be read again; anything else is read once.
   */
  static <T> RecordSource of(Iterable<? extends T> records, RowMapping<T> mapping) {
    if (records instanceof Collection<? extends T> collection) {
      return new ListSource<>(collection, mapping);
    }
    return of(
        Pipeline.<T>from(next -> {
          for (T record : records) {
            next.accept(record);
          }
        }),
        mapping);
  }

  /** Returns the stream as a source that is read once, in order, and left open. */
  static <T> RecordSource of(Stream<? extends T> records, RowMapping<T> mapping) {
    return of(PipelineSource.<T>pipelineOf(records), mapping);
  }

  /** Returns the end of a pipeline as a source that is read once. */
  static <T> RecordSource of(Pipeline<? extends T> records, RowMapping<T> mapping) {
    return new PipelineSource<>(records, mapping);
  }
}
