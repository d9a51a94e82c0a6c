package dev.sluice.internal.table;

import dev.sluice.internal.catalog.Column;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.Sql;
import dev.sluice.report.Counts;
import java.util.Map;

/** What a table needs once its rows are committed. */
public final class Statistics {
  private static final long FEWEST_ROWS_TO_ANALYZE = 1000;
  private static final double CHANGE_TO_ANALYZE = 0.1;

  private static final int ANALYZE_ONLY_SINCE = 18;
  private static final String BRIEF_STATISTICS = "10";

  private Statistics() {}

  public static boolean needsAnalyze(TableInfo table, Counts counts, boolean replaced) {
    long changed = counts.loaded() - counts.unchanged() + counts.deleted();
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
