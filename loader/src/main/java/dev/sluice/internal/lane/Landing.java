package dev.sluice.internal.lane;

import dev.sluice.internal.db.Session;
import dev.sluice.internal.encode.BadRecord;
import dev.sluice.report.Counts;
import java.util.function.Consumer;

/** What happens on a lane before its first row and after its last, within one transaction. */
public interface Landing {
  /** Takes the records that turn out bad only after the last row. */
  interface LateRejects {
    /** {@code inOrder} passes them, in input order, to the consumer that it is given. */
    void merge(Consumer<Consumer<BadRecord>> inOrder);
  }

  void begin(Session session);

  /**
   * Returns what became of the records.
   *
   * @param sent the counts so far
   * @param room how many more may be refused before there is no point in going on
   */
  Counts finish(Session session, Counts sent, long room, LateRejects late);
}
