package dev.sluice.internal.lane;

import dev.sluice.internal.db.Session;
import dev.sluice.internal.encode.BadRecord;
import dev.sluice.internal.merge.SparedKeys;
import dev.sluice.report.Counts;
import java.util.List;
import java.util.function.Consumer;

/** What happens on a lane before its first row and after its last, within one transaction. */
public interface Landing {
  /** Takes the records that turn out bad only after the last row. */
  interface LateRejects {
    /** {@code inOrder} passes them, in input order, to the consumer that it is given. */
    void merge(Consumer<Consumer<BadRecord>> inOrder);
  }

  void begin(Session session);

  /** Returns the columns whose values {@link #setAside} needs of a bad record, if any. */
  default List<String> neededOfBadRecords() {
    return List.of();
  }

  /** Returns the columns whose distinct values {@link #finish} would like to know. */
  default List<String> keyColumns() {
    return List.of();
  }

  /** Takes note of records that are not sent. */
  default void setAside(Session session, List<SparedKeys.Spared> records) {}

  /** Looks at the whole load once every row is sent, and before any lane finishes. */
  default void review(Lanes lanes) {}

  /**
   * Returns what became of the records.
   *
   * @param sent the counts so far
   * @param room how many more may be refused before there is no point in going on
   */
  Counts finish(Lane lane, Counts sent, long room, LateRejects late);
}
