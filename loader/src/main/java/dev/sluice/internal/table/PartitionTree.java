package dev.sluice.internal.table;

import dev.sluice.internal.catalog.TableContext;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.catalog.TableInfo.Trait;
import dev.sluice.internal.db.DbError;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.SystemPath;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/** A table together with its partitions at every level, if it has any. */
final class PartitionTree {
  /**
   * A rebuilt index is locked twice, and so is its constraint. Half the locks are left to others.
   */
  private static final int LOCK_SLOTS_PER_RELATION = 8;

  /** Any large input repays building this many indexes. */
  private static final int FEW_INDEXES = 32;

  private static final long BYTES_TO_REPAY_AN_INDEX = 256 << 10;

  private static final Duration LONGEST_LOOK = Duration.ofMillis(50);

  /** pg_partition_tree would lock partitions that the load may never touch. */
  private static final String MEMBERS =
      """
      ARRAY(WITH RECURSIVE tree (member) AS (SELECT '%s'::pg_catalog.oid
        UNION ALL SELECT inhrelid FROM pg_catalog.pg_inherits JOIN tree ON inhparent OPERATOR(pg_catalog.=) member) TABLE tree)
      """;

  private static final String ORDINARY =
      """
      NOT EXISTS (SELECT FROM pg_class WHERE oid = ANY (%1$s)
          AND (relkind NOT IN ('r', 'p') OR NOT pg_has_role(relowner, 'USAGE') OR (relkind = 'r' AND reltuples > 0 AND %2$s)))
        AND NOT EXISTS (SELECT FROM pg_inherits WHERE inhrelid = ANY (%1$s) AND inhdetachpending)
        AND (SELECT count(*) FROM pg_index JOIN pg_class c ON c.oid = indexrelid
          WHERE indrelid = ANY (%1$s) AND relkind = 'i') <= %3$s
      """;

  private PartitionTree() {}

  /** Returns an array of their OIDs in SQL, with the table's own first. */
  static String sql(TableInfo table) {
    return (table.is(Trait.PARTITIONED) ? MEMBERS : "'{%s}'::pg_catalog.oid[]")
        .formatted(Long.toString(table.oid()));
  }

  static List<Long> oids(Session session, TableInfo table) {
    return table.is(Trait.PARTITIONED)
        ? SystemPath.query(session, "SELECT unnest(" + sql(table) + ")", row -> row.getLong(1))
        : List.of(table.oid());
  }

  /**
   * Says whether a partitioned table's indexes may be rebuilt. A partition's index can be dropped
   * only with those of all the others, so all must be empty.
   *
   * @param inputBytes the input's size, or -1
   */
  static boolean mayBeRebuilt(
      Session session, TableContext context, TableInfo table, boolean replacing, long inputBytes) {
    long mostIndexes = Math.max(FEW_INDEXES, inputBytes / BYTES_TO_REPAY_AN_INDEX);
    // The statistics spare a table that is in use a look into each partition.
    return (long) LOCK_SLOTS_PER_RELATION * table.relations() <= context.lockSlots()
        && SystemPath.holds(
            session, ORDINARY.formatted(sql(table), !replacing, Long.toString(mostIndexes)))
        && (replacing || isSeenEmpty(session, table));
  }

  /** COPY would not wait for a partition that it has no row for, so neither does this look. */
  private static boolean isSeenEmpty(Session session, TableInfo table) {
    var empty = new AtomicBoolean();
    session.attempt(
        DbError::isLockConflict,
        () -> {
          Locks.waitAtMost(session, LONGEST_LOOK);
          empty.set(SystemPath.holds(session, "NOT EXISTS (SELECT FROM " + table.sql() + ")"));
          Locks.waitAsUsual(session);
        });
    return empty.get();
  }
}
