package dev.sluice.spark;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.sluice.StagedLoad;
import dev.sluice.Table;
import dev.sluice.report.Counts;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.connector.write.BatchWrite;
import org.apache.spark.sql.connector.write.DataWriterFactory;
import org.apache.spark.sql.connector.write.PhysicalWriteInfo;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The driver's part: it holds the stage while the tasks run, and publishes those that won. */
final class StagedWrite implements BatchWrite {
  private static final Logger LOG = LoggerFactory.getLogger(StagedWrite.class);

  private final WriteOptions options;
  private final Table table;
  private final StructType schema;
  private @Nullable StagedLoad load;

  private StagedWrite(WriteOptions options, Table table, StructType schema) {
    this.options = options;
    this.table = table;
    this.schema = schema;
  }

  /**
   * Fails on a mismatch now, and holds nothing. Spark runs the query's shuffles before it asks for
   * the writers, and does not call {@link #abort} if one of those fails.
   */
  static StagedWrite checked(WriteOptions options, Table table, StructType schema) {
    var write = new StagedWrite(options, table, schema);
    write.open();
    write.release();
    return write;
  }

  @Override
  public DataWriterFactory createBatchWriterFactory(PhysicalWriteInfo info) {
    return open();
  }

  private DataWriterFactory open() {
    try {
      load = StagedLoad.open(options.dataSource(), table, List.of(schema.fieldNames()));
      return new AttemptWriter.Factory(options, load.stageTable(), Column.pair(schema, load));
    } catch (RuntimeException e) {
      release();
      throw OptionWording.reworded(e);
    }
  }

  /** Attempts need no permission to finish: Spark passes on one message for each partition. */
  @Override
  public boolean useCommitCoordinator() {
    return false;
  }

  @Override
  public void commit(WriterCommitMessage[] messages) {
    try {
      Map<Long, Long> rowsByAttempt =
          Arrays.stream(messages)
              .map(AttemptWriter.Staged.class::cast)
              .collect(toMap(AttemptWriter.Staged::attempt, AttemptWriter.Staged::rows));
      Counts counts = requireNonNull(load).publish(rowsByAttempt);
      LOG.info("Published to {}: {}", options.tableName(), counts);
    } catch (RuntimeException e) {
      throw OptionWording.reworded(e);
    } finally {
      release();
    }
  }

  @Override
  public void abort(WriterCommitMessage[] messages) {
    release();
  }

  private void release() {
    StagedLoad held = load;
    load = null;
    if (held != null) {
      held.close();
    }
  }

  @Override
  public String toString() {
    return options.toString();
  }
}
