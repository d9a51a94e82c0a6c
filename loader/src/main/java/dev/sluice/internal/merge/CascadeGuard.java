package dev.sluice.internal.merge;

import static java.util.stream.Collectors.joining;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.db.DbError;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.SystemPath;
import java.sql.SQLException;
import java.util.List;
import java.util.function.LongSupplier;

/**
 * Notices when a delete cascades into the tables that are being loaded, where every other row is
 * one that must stay. The server's own counters show that, however long the way round.
 *
 * @param watched the OIDs of the load's tables that a cascade can reach
 */
record CascadeGuard(TableInfo table, List<Long> watched) {
  private static final String WRITES =
      """
      SELECT watched::bigint, watched::regclass::text, (SELECT sum(pg_stat_get_xact_tuples_deleted(oid) + pg_stat_get_xact_tuples_updated(oid))::bigint
        FROM (SELECT watched UNION SELECT relid::oid FROM pg_partition_tree(watched)) AS tree (oid))
      FROM unnest('{%s}'::oid[]) AS watched
      """;

  private record Writes(long oid, String table, long rows) {}

  /**
   * Runs a delete, and returns its number of rows.
   *
   * @throws DbError a foreign key's violation, if it reached other rows; the caller undoes it
   */
  long run(Session session, LongSupplier delete) {
    if (watched.isEmpty()) {
      return delete.getAsLong();
    } else if (!session.holds("pg_catalog.current_setting('track_counts')::boolean")) {
      throw new Failure(
          "A delete from "
              + table.name()
              + " can cascade into the load's own rows, which only track_counts lets a sync notice.",
          "Turn that setting on.");
    }
    List<Writes> before = writes(session);
    long deleted = delete.getAsLong();
    List<Writes> after = writes(session);
    for (int index = 0; index < after.size(); index++) {
      Writes now = after.get(index);
      if (now.rows() - before.get(index).rows() > (now.oid() == table.oid() ? deleted : 0)) {
        throw new DbError(
            new SQLException(
                "a row that stays in "
                    + now.table()
                    + " depends on it, and would be deleted or changed too",
                "23503"));
      }
    }
    return deleted;
  }

  private List<Writes> writes(Session session) {
    return SystemPath.query(
        session,
        WRITES.formatted(watched.stream().map(Object::toString).collect(joining(","))),
        row -> new Writes(row.getLong(1), row.getString(2), row.getLong(3)));
  }
}
