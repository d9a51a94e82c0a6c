package dev.sluice.internal.table;

import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.db.DbError;
import dev.sluice.internal.db.LockWatcher;
import dev.sluice.internal.db.Session;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/**
 * An exclusive lock on an empty table that nobody asked for, and that is given up as soon as
 * another session needs the table. The sequences go back with the rows, so a load that starts again
 * numbers them as a plain one would.
 */
record YieldingLock(TableInfo table, List<RowCode.UsedSequence> sequences) {
  /** A session that hardly waits cannot be part of a deadlock that another is killed for. */
  private static final Duration LONGEST_WAIT = Duration.ofMillis(20);

  boolean isLikelyToBeHad(Session session) {
    return LockWatcher.isPossible(session)
        && sequences.stream().allMatch(RowCode.UsedSequence::own)
        && Locks.becomesFree(session, table);
  }

  /** Throws the {@link DbError} of giving way unless the table is free, and as it was found. */
  void take(Session session, List<Rebuildable> indexes) {
    List<Long> relations =
        Stream.of(
                PartitionTree.oids(session, table).stream(),
                indexes.stream().map(Rebuildable::relation),
                sequences.stream().map(RowCode.UsedSequence::oid))
            .flatMap(oids -> oids)
            .toList();
    LockWatcher.watch(session, table.name().toString(), relations, () -> lock(session));
    if (!Deferral.isEmpty(session, table)
        || !Rebuildable.indexes(session, table).containsAll(indexes)) {
      throw givingWay("Another session has changed ");
    }
  }

  /** It never joins the queue for the lock, where every later reader would wait behind it. */
  private void lock(Session session) {
    if (!Locks.becomesFree(session, table)) {
      throw givingWay("Another session is using ");
    }
    Locks.waitAtMost(session, LONGEST_WAIT);
    session.executeWithNext("LOCK TABLE " + table.only() + " IN ACCESS EXCLUSIVE MODE NOWAIT");
    sequences.forEach(sequence -> session.executeWithNext(sequence.rewrite()));
    try {
      session.sendHeld();
    } catch (DbError e) {
      throw e.isLockConflict() ? givingWay("Another session is using ") : e;
    }
  }

  private DbError givingWay(String reason) {
    return new DbError(LockWatcher.givingWay(reason + table.name()));
  }
}
