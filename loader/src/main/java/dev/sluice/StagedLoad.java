package dev.sluice;

import dev.sluice.internal.db.Connector;
import dev.sluice.internal.encode.WireFormat.Staging;
import dev.sluice.internal.load.FailureReport;
import dev.sluice.internal.objects.SharedStage;
import dev.sluice.report.ColumnType;
import dev.sluice.report.Counts;
import dev.sluice.report.LoadException;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;

/**
 * A load whose rows come from many processes, any of which may fail or be repeated. Each attempt
 * writes to a shared stage under a number of its own, with a {@link TableWriter}; the coordinator
 * then publishes the attempts that won, in one transaction. Until then the table is untouched.
 *
 * <p>The stage has the given columns and two more, {@link #ORDINAL} and {@link #ATTEMPT}. Closing
 * drops it; if the coordinator dies instead, the next load into that database does. Opening and
 * publishing fail with a {@link LoadException}.
 */
public final class StagedLoad implements AutoCloseable {
  /**
   * The stage's bigint column for a row's place in the whole input. With a key, it decides which
   * row wins.
   */
  public static final String ORDINAL = Staging.ORDINAL;

  /** The stage's bigint column for the attempt that wrote the row. */
  public static final String ATTEMPT = Staging.PLACE;

  private final SharedStage stage;

  private StagedLoad(SharedStage stage) {
    this.stage = stage;
  }

  /**
   * Checks the columns against the table, and creates the stage. The table's mode, key and
   * deferring apply. One connection is held until {@link #close}.
   */
  public static StagedLoad open(DataSource dataSource, Table table, List<String> columns) {
    var connector = new Connector(dataSource, null);
    return FailureReport.guarded(
        SharedStage.WORDING,
        () -> new StagedLoad(new SharedStage(connector, table.settings(), columns)));
  }

  /** Returns the stage's name, for {@link TableWriter}. */
  public String stageTable() {
    return stage.name();
  }

  /**
   * Returns the table's own name and SQL type, with domains resolved, for each column in the order
   * given.
   */
  public List<Map.Entry<String, String>> columns() {
    return stage.columns();
  }

  /** Returns each of those types, taken apart. */
  public List<ColumnType> types() {
    return stage.types();
  }

  /**
   * Merges the winning attempts into the table and commits.
   *
   * @param rowsByAttempt how many rows each winner wrote; publishing fails if any are missing
   */
  public Counts publish(Map<Long, Long> rowsByAttempt) {
    return stage.publish(rowsByAttempt);
  }

  @Override
  public void close() {
    stage.close();
  }
}
