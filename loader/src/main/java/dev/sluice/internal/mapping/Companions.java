package dev.sluice.internal.mapping;

import dev.sluice.internal.catalog.TableContext;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.catalog.TimeSettings;
import dev.sluice.internal.db.Session;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/** The other tables that are loaded in the same transaction. */
public interface Companions {
  Companions NONE = new Companions() {};

  default boolean includes(long oid) {
    return false;
  }

  /** Finds this load's table, unless that was done for all the tables at once. */
  default TableContext context(Supplier<TableContext> find) {
    return find.get();
  }

  /** Likewise locks and describes it. */
  default TableInfo info(Supplier<TableInfo> lockAndRead) {
    return lockAndRead.get();
  }

  /** Returns the time settings, which are the same for all and slow to find. */
  default TimeSettings time(Supplier<TimeSettings> find) {
    return find.get();
  }

  /**
   * Has rows deleted once every table is loaded, since until then others may refer to them.
   *
   * @return how many are deleted by now
   */
  default long deleteLast(Session session, ToLongFunction<Session> deletion) {
    return deletion.applyAsLong(session);
  }
}
