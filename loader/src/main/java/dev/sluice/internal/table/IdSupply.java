package dev.sluice.internal.table;

import dev.sluice.internal.catalog.Column;
import dev.sluice.internal.db.Session;
import java.util.List;

/**
 * One attempt's ids for one column. It begins with those of an attempt that was rolled back, so
 * that starting again leaves no gap. One thread at a time.
 */
public final class IdSupply {
  private final OmittedIds source;

  /** The load's ids up to the first that another session took in between. */
  private long first;

  private long consecutive;
  private long used;

  /** {@code undone} are those of the attempt before, if none of its rows is committed. */
  public IdSupply(OmittedIds source, List<IdSupply> undone) {
    this.source = source;
    for (IdSupply earlier : undone) {
      if (earlier.source.epoch().equals(source.epoch())
          && source.hasPassed(earlier.idAt(earlier.consecutive - 1))) {
        first = earlier.first;
        consecutive = earlier.consecutive;
      }
    }
  }

  public Column column() {
    return source.column();
  }

  public long[] take(Session session, int count) {
    long[] ids = new long[count];
    int taken = 0;
    while (taken < count && used < consecutive) {
      ids[taken++] = idAt(used++);
    }
    if (taken < count) {
      for (long id : source.draw(session, count - taken)) {
        ids[taken++] = id;
        first = consecutive == 0 ? id : first;
        consecutive += id == idAt(consecutive) ? 1 : 0;
      }
      used = consecutive;
    }
    return ids;
  }

  private long idAt(long place) {
    return first + place * source.step();
  }
}
