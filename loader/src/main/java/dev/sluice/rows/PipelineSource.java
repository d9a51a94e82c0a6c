package dev.sluice.rows;

import dev.sluice.sink.BufferedDataSink;
import dev.sluice.sink.Pipeline;
import dev.sluice.sink.SluiceException;
import java.util.List;
import java.util.stream.Stream;

/** The records that a pipeline makes, which a sink gathers into batches. */
record PipelineSource<T>(Pipeline<? extends T> records, RowMapping<T> mapping)
    implements RecordSource {
  /** Unwinds the producer, which has no other way to be stopped. */
  private static final class Stop extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  /** A stream's iterator would hold all that a flatMap makes of one element, so it is pushed. */
  static <T> Pipeline<T> pipelineOf(Stream<? extends T> stream) {
    return Pipeline.from(next ->
        stream
            .sequential()
            .forEachOrdered(record -> {
              try {
                next.accept(record);
              } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new SluiceException("Interrupted.", e);
              }
            }));
  }

  @Override
  public String name() {
    return "records";
  }

  @Override
  public List<Field> fields() {
    return ComponentTypes.fieldsOf(mapping);
  }

  @Override
  public void read(Reader next) throws InterruptedException {
    BufferedDataSink.Builder<T> builder =
        BufferedDataSink.<T>builder(
                batch -> {
                  if (!next.accept(Batch.of(batch, mapping.values()))) {
                    throw new Stop();
                  }
                })
            .batchSize(next.batchSize())
            .queueLimit(1);
    next.flushInterval().ifPresent(builder::flushInterval);
    // Closing writes what the producer made before it failed, as if it had handed that over itself.
    try (BufferedDataSink<T> sink = builder.build()) {
      try {
        records.into(sink);
      } catch (InterruptedException e) {
        sink.abort(e);
        throw e;
      }
    } catch (SluiceException e) {
      if (!(e.getCause() instanceof Stop)) {
        throw e;
      }
    }
  }
}
