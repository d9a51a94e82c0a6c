package dev.sluice.internal.table;

import dev.sluice.internal.catalog.Column;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.db.DbError;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.SystemPath;
import dev.sluice.internal.encode.Payload;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.LoggerFactory;

/**
 * Moves a table's sequences past the ids that a load stores, before they can be seen. The table is
 * searched for them, since a row that was sent may have been rejected, filtered or changed. Where
 * the role may not search, or searching would cost more than loading, the ids that were sent count.
 * Any thread may call.
 */
public final class SequenceCatchUp {
  /** Without an index, searches may read this much in all, and twice what the load has sent. */
  private static final long FREE_SEARCH_BYTES = 32 << 20;

  /** A role that may only draw from a sequence draws this many values, and one for each row. */
  private static final long FREE_DRAWS = 1_000_000;

  private static final long NO_TRANSACTION = Long.MAX_VALUE;

  private final List<Follower> followers;
  private final AtomicLong sentBytes = new AtomicLong();
  private final AtomicLong sentRows = new AtomicLong();

  private SequenceCatchUp(List<NumberedColumn> columns) {
    followers = columns.stream().map(Follower::new).toList();
  }

  /** Asks the server only if one of the provided columns has a sequence. */
  public static SequenceCatchUp of(Session session, TableInfo table, Set<String> providedColumns) {
    return new SequenceCatchUp(
        table.columns().stream()
            .filter(column -> holdsIds(column) && providedColumns.contains(column.name()))
            .flatMap(column -> NumberedColumn.read(session, table, column).stream())
            .toList());
  }

  private static boolean holdsIds(Column column) {
    return column.sequence() != null
        && (column.type().isInteger() || column.type().receiver().equals("numeric_recv"));
  }

  /** Notes the rows of a payload that is sent on the session. */
  public void sent(Session session, Payload payload) {
    if (!followers.isEmpty()) {
      sentBytes.addAndGet(payload.bytes().size());
      sentRows.addAndGet(payload.rows());
      followers.forEach(follower -> follower.sent(session, payload));
    }
  }

  /** Catches up with the rows of the session's transaction, which has written its last. */
  public void beforeCommit(Session session) {
    followers.forEach(follower -> follower.beforeCommit(session));
  }

  /**
   * Makes the one search that stands for all those that were put off, for ids that only the server
   * knows. Every row is committed by now. Asks nothing if none was put off.
   */
  public void afterLoad(Session session) {
    followers.forEach(follower -> follower.afterLoad(session));
  }

  /** Says whether {@link #afterLoad} has anything to do. */
  public boolean hasWorkLeft() {
    return followers.stream()
        .anyMatch(follower -> follower.firstUnsearched.get() != NO_TRANSACTION);
  }

  /** Follows the ids of one column. */
  private final class Follower {
    private final NumberedColumn column;
    private final Map<Session, SentIds> uncommitted =
        Collections.synchronizedMap(new WeakHashMap<>());
    private final AtomicLong firstUnsearched = new AtomicLong(NO_TRANSACTION);
    private final AtomicBoolean searchedLate = new AtomicBoolean();
    private long searchedBytes;

    Follower(NumberedColumn column) {
      this.column = column;
    }

    void sent(Session session, Payload payload) {
      uncommitted.merge(
          session, SentIds.in(payload, column.column(), column.sequence()), SentIds::plus);
    }

    void beforeCommit(Session session) {
      // Rows that never passed through the client are stored by one transaction.
      boolean unseen = sentRows.get() == 0;
      SentIds sent = unseen ? SentIds.UNKNOWN : uncommitted.remove(session);
      if (sent == null || (sent.complete() && sent.isEmpty())) {
        return;
      }
      boolean searchable = sent.complete() ? column.showsWriters() : column.readable();
      if (searchable && (unseen || affordsSearch())) {
        movePast(session, column.search(sent, "pg_current_xact_id()"));
        return;
      } else if (searchable && !sent.complete()) {
        firstUnsearched.accumulateAndGet(
            session.number("SELECT pg_catalog.pg_current_xact_id()"), Math::min);
      }
      if (!sent.isEmpty()) {
        movePast(session, column.furthest(sent));
      }
    }

    private synchronized boolean affordsSearch() {
      long cost = column.isIndexed() ? 0 : column.searchBytes() + sentBytes.get();
      boolean affords = searchedBytes + cost <= FREE_SEARCH_BYTES + 2 * sentBytes.get();
      searchedBytes += affords ? cost : 0;
      return affords;
    }

    /** A writer may end one small load after another. Only the first search is free. */
    void afterLoad(Session session) {
      if (firstUnsearched.get() != NO_TRANSACTION
          && (!searchedLate.getAndSet(true) || affordsSearch())) {
        long first = firstUnsearched.getAndSet(NO_TRANSACTION);
        if (first != NO_TRANSACTION) {
          movePast(session, column.search(SentIds.UNKNOWN, "'" + first + "'::xid8"));
        }
      }
    }

    /**
     * With no statistics on the new rows, the planner would sort them rather than use the index.
     */
    private void movePast(Session session, String id) {
      session.sendHeld();
      try {
        SystemPath.query(
            session,
            "SET LOCAL enable_sort = off; SET LOCAL jit = off;"
                + " SELECT set_config('sluice.id', coalesce(("
                + id
                + ")::text, ''), true); "
                + column
                    .sequence()
                    .movePast(
                        "nullif(current_setting('sluice.id'), '')", FREE_DRAWS + sentRows.get()),
            row -> true);
      } catch (DbError e) {
        // Rights, locks and the sequence's limits are no reason to refuse rows that COPY takes.
        if (!e.isLockConflict() && !e.verdict().state().matches("(0A|22|42|55)...")) {
          throw e;
        }
        session.execute(SystemPath.END);
        LoggerFactory.getLogger(SequenceCatchUp.class)
            .warn(
                "Could not move {} past the loaded ids: {}",
                column.sequence().name(),
                e.describe());
      }
    }
  }
}
