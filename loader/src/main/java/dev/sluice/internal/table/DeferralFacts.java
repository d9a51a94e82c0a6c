package dev.sluice.internal.table;

import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.SystemPath;
import dev.sluice.options.Mode;
import java.util.List;
import java.util.Map;

/**
 * What the choice of a deferral rests on.
 *
 * @param empty whether the table will be empty when the rows arrive
 * @param locked whether the load locks it exclusively in any case
 * @param roomToSort whether temp_file_limit is well beyond the input's size
 * @param quickToScan whether the table is small enough to be scanned for the load's own rows
 * @param origin whether the session fires triggers as usual
 * @param deferrableIndexes the OIDs of the indexes that a trigger rechecks
 */
record DeferralFacts(
    RowCode code,
    boolean empty,
    boolean locked,
    boolean mayDropIndexes,
    boolean noStandby,
    boolean roomToSort,
    boolean quickToScan,
    boolean origin,
    List<Long> deferrableIndexes) {
  private static final int LARGEST_TABLE_PER_INPUT = 8;
  private static final int LARGEST_SORT_PER_INPUT = 4;
  private static final long SMALLEST_INPUT_BYTES = 64 << 20;

  /** A standby replays an exclusive lock, and its readers would wait where nobody can see them. */
  private static final String QUERY =
      """
      SELECT NOT EXISTS (SELECT FROM %1$s) AS empty, %3$s AS locked,
        EXISTS (SELECT FROM pg_catalog.pg_constraint WHERE confrelid = ANY (%4$s) AND condeferrable) AS checked_late,
        NOT EXISTS (SELECT FROM pg_catalog.pg_replication_slots WHERE slot_type = 'physical')
          AND NOT EXISTS (SELECT FROM pg_catalog.pg_stat_get_wal_senders() AS sender
            WHERE NOT EXISTS (SELECT FROM pg_catalog.pg_replication_slots WHERE active_pid = sender.pid)) AS no_standby,
        pg_catalog.pg_size_bytes(pg_catalog.current_setting('temp_file_limit')) AS temp_bytes,
        pg_catalog.pg_relation_size(%2$s::pg_catalog.regclass) AS table_bytes,
        pg_catalog.current_setting('session_replication_role') = 'origin' AS origin,
        ARRAY(SELECT indexrelid::pg_catalog.int8 FROM pg_catalog.pg_index WHERE indrelid = ANY (%4$s) AND NOT indimmediate) AS deferrable
      """;

  /** {@code inputBytes} is -1 if it is not known. */
  static DeferralFacts of(Session session, TableInfo table, Mode mode, long inputBytes) {
    // The planner overrates a walk through the catalog, and would take seconds to compile it.
    session.setOnce(Map.of("jit", "off"));
    RowCode code = RowCode.of(session, table);
    boolean replacing = mode == Mode.REPLACE;
    long sortBytes = LARGEST_SORT_PER_INPUT * Math.max(inputBytes, SMALLEST_INPUT_BYTES);
    return SystemPath.query(
            session,
            QUERY.formatted(
                table.only(),
                "'" + table.oid() + "'",
                Locks.isOurs(table),
                PartitionTree.sql(table)),
            row ->
                new DeferralFacts(
                    code,
                    replacing || row.getBoolean("empty"),
                    replacing || row.getBoolean("locked"),
                    // While the checks of the deleted rows are pending, the table cannot be
                    // altered.
                    !mode.usesKey() && !(replacing && row.getBoolean("checked_late")),
                    row.getBoolean("no_standby"),
                    row.getLong("temp_bytes") < 0 || row.getLong("temp_bytes") >= sortBytes,
                    row.getLong("table_bytes") <= LARGEST_TABLE_PER_INPUT * inputBytes,
                    row.getBoolean("origin"),
                    List.of((Long[]) row.getArray("deferrable").getArray())))
        .get(0);
  }

  /** Says whether, with these indexes dropped, only the table's foreign keys need triggers. */
  boolean maySilenceTriggers(List<Rebuildable> dropped) {
    return origin
        && code.plain()
        && dropped.stream().map(Rebuildable::relation).toList().containsAll(deferrableIndexes);
  }
}
