package dev.sluice.internal.ledger;

import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.source.Span;
import dev.sluice.report.Counts;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the ledger holds of a load.
 *
 * @param last the newest entry, or null if there is none
 * @param storage the table's oid and file nodes at that entry
 */
public record History(List<Span> spans, Counts counts, @Nullable Entry last, List<Long> storage) {
  public static final History NONE = new History(List.of(), Counts.NONE, null, List.of());

  public boolean isEmpty() {
    return last == null;
  }

  public boolean isFinished() {
    return last != null && last.kind() == Entry.Kind.FINISHED;
  }

  public long nextNumber() {
    return last == null ? 0 : last.number() + 1;
  }

  /** Says whether the table is the same one, and has not been truncated or rewritten. */
  public boolean describes(TableInfo table) {
    return storage.isEmpty()
        || (storage.get(0) == table.oid()
            && table.storage().containsAll(storage.subList(1, storage.size())));
  }
}
