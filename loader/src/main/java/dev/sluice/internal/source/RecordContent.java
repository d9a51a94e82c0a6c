package dev.sluice.internal.source;

import dev.sluice.internal.catalog.TimeSettings;
import dev.sluice.internal.mapping.TableSettings;
import dev.sluice.internal.table.NewTable;
import dev.sluice.internal.table.TargetTable;
import dev.sluice.report.Batching;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What depends on the format of a load's inputs, once they are found. */
public interface RecordContent {
  /** Reads the input once, and passes each batch to a worker. */
  interface Pass {
    void run(Consumer<RecordBatch> worker);
  }

  /** Waits until a stream has begun. */
  default void awaitStart() {}

  InputFacts facts();

  /** Returns the spellings of NULL that hold for an input, or null if it can be given none. */
  default @Nullable List<String> nullMarkers(int input) {
    return null;
  }

  RejectFormat rejectFormat();

  /** Returns a table that holds every record. Later calls return the same. */
  NewTable design(TableSettings settings, boolean hasVectors, Pass pass);

  BoundRecords bind(TargetTable target, TimeSettings time);

  /** Returns a reader that checks the committed spans, and passes over them. */
  BatchReader reader(
      Batching batching,
      @Nullable Duration flushInterval,
      List<Span> committed,
      @Nullable BoundRecords bound);

  /** Returns the span that covers one and the next after it. */
  Span join(Span first, Span second);
}
