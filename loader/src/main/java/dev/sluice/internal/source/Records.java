package dev.sluice.internal.source;

import dev.sluice.report.Batching;
import dev.sluice.report.Reject;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A load's whole input, whatever its form. This package is all that the engine knows of it. */
public interface Records extends RecordContent, AutoCloseable {
  /** Finds the inputs. Nothing else is called first. */
  void open(Runnable checkpoint, Consumer<String> notices);

  /** Returns the name of each input, for messages. */
  List<String> names();

  /** Returns what tells each input apart from run to run, leaving out those that have nothing. */
  List<String> identities();

  /** Returns the zone of times that name none, if the user gave one. */
  @Nullable String timeZone();

  /** Returns the order of day, month and year, if the user gave one. */
  @Nullable String dateOrder();

  /** Returns the flow settings, given those that suit text. */
  default Batching batching(Batching usual) {
    return usual;
  }

  /** Adds to a reject its place, or the object that it stands for. Each is asked for once. */
  default Reject complete(Reject reject) {
    return rejectFormat().locate(reject);
  }

  @Override
  void close();
}
