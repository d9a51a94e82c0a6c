package dev.sluice.internal.source;

import dev.sluice.internal.catalog.TimeSettings;
import dev.sluice.internal.mapping.TableSettings;
import dev.sluice.internal.table.NewTable;
import dev.sluice.internal.table.TargetTable;
import dev.sluice.report.Batching;
import dev.sluice.report.Reject;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A load's whole input, whatever its form. This package is all that the engine knows of it. */
public interface Records extends AutoCloseable {
  /** Reads the input once, and passes each batch to a worker. */
  interface Pass {
    void run(Consumer<RecordBatch> worker);
  }

  /** Finds the inputs. Nothing else is called first. */
  void open(Runnable checkpoint, Consumer<String> notices);

  /** Waits until a stream has begun. */
  default void awaitStart() {}

  InputFacts facts();

  /** Returns the name of each input, for messages. */
  List<String> names();

  /** Returns what tells each input apart from run to run, leaving out those that have nothing. */
  List<String> identities();

  /** Returns the zone of times that name none, if the user gave one. */
  @Nullable String timeZone();

  /** Returns the order of day, month and year, if the user gave one. */
  @Nullable String dateOrder();

  /** Returns the spellings of NULL that hold for an input, or null if it can be given none. */
  default @Nullable List<String> nullMarkers(int input) {
    return null;
  }

  RejectFormat rejectFormat();

  /** Returns a table that holds every record. Later calls return the same. */
  NewTable design(TableSettings settings, boolean hasVectors, Pass pass);

  BoundRecords bind(TargetTable target, TimeSettings time);

  /** Returns the flow settings, given those that suit text. */
  default Batching batching(Batching usual) {
    return usual;
  }

  /** Returns a reader that checks the committed spans, and passes over them. */
  BatchReader reader(
      Batching batching,
      @Nullable Duration flushInterval,
      List<Span> committed,
      @Nullable BoundRecords bound);

  /** Returns the span that covers one and the next after it. */
  Span join(Span first, Span second);

  /** Adds to a reject its place, or the object that it stands for. Each is asked for once. */
  default Reject complete(Reject reject) {
    return rejectFormat().locate(reject);
  }

  @Override
  void close();
}
