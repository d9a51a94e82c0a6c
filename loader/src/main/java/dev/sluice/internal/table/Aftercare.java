package dev.sluice.internal.table;

import dev.sluice.internal.catalog.Column;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.Sql;
import dev.sluice.report.Counts;
import java.util.Map;
import java.util.Set;

/** What a table needs once its rows are committed. */
public final class Aftercare {
  private static final long FEWEST_ROWS_TO_ANALYZE = 1000;
  private static final double CHANGE_TO_ANALYZE = 0.1;

  private static final int ANALYZE_ONLY_SINCE = 18;
  private static final String BRIEF_STATISTICS = "10";

  private Aftercare() {}

  /** Moves each sequence past the ids that were loaded. Never down, and only where the role may. */
  public static void advanceSequences(Session session, TableInfo table, Set<String> provided) {
    for (Column column : table.columns()) {
      String sequence = column.sequence();
      if (sequence == null || !provided.contains(column.name()) || !column.type().isInteger()) {
        continue;
      }
      String name = Sql.literal(sequence);
      boolean may =
          session.holds(
              "has_sequence_privilege(%1$s, 'UPDATE') AND has_sequence_privilege(%1$s, 'SELECT, USAGE') AND has_column_privilege(%2$s::oid, %3$s, 'SELECT')"
                  .formatted(name, Long.toString(table.oid()), Sql.literal(column.name())));
      if (may) {
        session.execute(
            """
            SELECT setval(seqrelid, least(top, seqmax)) FROM pg_sequence, (SELECT max(%s) AS top FROM %s) AS loaded
            WHERE seqrelid = %s::regclass AND seqincrement > 0 AND top >= seqmin
              AND top > coalesce(pg_sequence_last_value(seqrelid), %s - 1)
            """
                .formatted(
                    Sql.name(column.name()), table.sql(), name, nextValue(session, sequence)));
      }
    }
  }

  /** A sequence that was restarted shows its position only to a role that may read it. */
  private static String nextValue(Session session, String sequence) {
    return session.holds("has_sequence_privilege(" + Sql.literal(sequence) + ", 'SELECT')")
        ? "(SELECT last_value FROM " + sequence + ")"
        : "seqstart";
  }

  /** Analyzes a table that the load changed enough. The work goes with the session's commit. */
  public static void analyzeIfDue(
      Session session, TableInfo table, Counts counts, boolean replaced) {
    if (needsAnalyze(table, counts, replaced)) {
      analyze(session, table);
    }
  }

  public static boolean needsAnalyze(TableInfo table, Counts counts, boolean replaced) {
    long changed = counts.loaded() - counts.unchanged();
    return table.is(TableInfo.Trait.OWNED)
        && (table.is(TableInfo.Trait.PLAIN) || table.is(TableInfo.Trait.PARTITIONED))
        && (replaced
            || (changed >= FEWEST_ROWS_TO_ANALYZE
                && changed > CHANGE_TO_ANALYZE * table.estimatedRows()));
  }

  /**
   * A full sample can take a fifth as long as the load. So a table with no statistics yet gets a
   * small one, for the first queries, if autovacuum will take the full one: naming the columns
   * leaves it due. The work goes with the session's commit.
   */
  public static void analyze(Session session, TableInfo table) {
    if (table.estimatedRows() > 0 || !table.is(TableInfo.Trait.AUTOVACUUMED)) {
      session.executeWithNext("ANALYZE (SKIP_LOCKED) " + table.sql());
      return;
    }
    String usual =
        table.is(TableInfo.Trait.PARTITIONED) && session.majorVersion() >= ANALYZE_ONLY_SINCE
            ? session.text("SHOW default_statistics_target")
            : null;
    session.setOnce(Map.of("default_statistics_target", BRIEF_STATISTICS));
    session.executeWithNext(
        "ANALYZE (SKIP_LOCKED) "
            + table.sql()
            + " ("
            + Sql.names(table.columns().stream().map(Column::name).toList())
            + ")");
    if (usual != null) {
      // Autovacuum takes the partitions, but never their parent.
      session.setOnce(Map.of("default_statistics_target", usual));
      session.executeWithNext("ANALYZE (SKIP_LOCKED) ONLY " + table.sql());
    }
  }
}
