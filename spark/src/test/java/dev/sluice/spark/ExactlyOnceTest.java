package dev.sluice.spark;

import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.apache.spark.TaskContext$;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.connector.write.DataWriterFactory;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class ExactlyOnceTest extends ClusterTest {
  private static final int ROWS = 4000;

  /** Past more batches than a sink holds, so that some are staged by then. */
  private static final int LATE_IN_FIRST_PARTITION = 1900;

  @TempDir Path folder;

  /** The sequence counts every row that reaches the stage, and again each that is published. */
  @BeforeEach
  void createTable() {
    db.execute(
        """
        CREATE SEQUENCE arrivals;
        CREATE DOMAIN counted AS bigint CHECK (nextval('arrivals') > 0);
        CREATE TABLE t (id counted, padding text)
        """);
  }

  private Dataset<Row> rows(org.apache.spark.sql.Column ids) {
    return spark.range(0, ROWS, 1, 2).select(ids, expr("repeat('x', 10000) AS padding"));
  }

  private void assertEachRowOnceThoughSomeCameTwice() {
    assertThat(db.value("SELECT count(*), count(DISTINCT id), min(id), max(id) FROM t"))
        .isEqualTo("4000|4000|0|3999");
    assertThat(Long.parseLong(db.value("SELECT last_value FROM arrivals")))
        .isGreaterThan(2L * ROWS);
  }

  @Test
  void aTaskThatFailsAfterWritingDoublesNothing() {
    writer(rows(TaskFaults.failingOnce(LATE_IN_FIRST_PARTITION, folder.resolve("failed")))).save();

    assertEachRowOnceThoughSomeCameTwice();
  }

  @Test
  void aKilledExecutorDoublesNothingAndFreesItsSlot() {
    Path marker = folder.resolve("died");
    writer(rows(TaskFaults.dyingOnce(LATE_IN_FIRST_PARTITION, marker)))
        .option("maxConnections", 1)
        .save();

    assertThat(marker).exists();
    assertEachRowOnceThoughSomeCameTwice();
  }

  /** Spark never speculates on the host of the first attempt, so this test plays the scheduler. */
  @Test
  void ofTwoAttemptsThatBothFinishOnlyTheChosenIsPublished() throws IOException {
    var options = new WriteOptions(Map.of("url", db.uri(), "table", "t"));
    var write = StagedWrite.checked(options, options.table(false), StructType.fromDDL("id long"));
    DataWriterFactory tasks = write.createBatchWriterFactory(() -> 1);

    finishAttempt(tasks, 1);
    write.commit(new WriterCommitMessage[] {finishAttempt(tasks, 2)});

    assertThat(db.rows("SELECT id FROM t")).containsExactly("2");
    assertThat(db.value("SELECT last_value FROM arrivals")).isEqualTo("3");
  }

  private static WriterCommitMessage finishAttempt(DataWriterFactory tasks, long attempt)
      throws IOException {
    TaskContext$.MODULE$.setTaskContext(TaskContext$.MODULE$.empty());
    try (var task = tasks.createWriter(0, attempt)) {
      task.write(new GenericInternalRow(new Object[] {attempt}));
      return task.commit();
    } finally {
      TaskContext$.MODULE$.unset();
    }
  }

  @Test
  void aFailedJobLeavesTheTableAsItWas() {
    db.execute("INSERT INTO t VALUES (-1)");

    assertThatThrownBy(
            writer(rows(TaskFaults.failingAlways(LATE_IN_FIRST_PARTITION))).mode("overwrite")::save)
        .hasStackTraceContaining("planned failure");

    assertThat(db.rows("SELECT id FROM t")).containsExactly("-1");
    assertThat(Long.parseLong(db.value("SELECT last_value FROM arrivals"))).isGreaterThan(1);
  }

  @Test
  void aFailedShuffleLeavesNoStage() {
    assertThatThrownBy(writer(rows(TaskFaults.failingAlways(0)).repartition(3))::save)
        .hasStackTraceContaining("planned failure");

    assertThat(db.rows("SELECT id FROM t")).isEmpty();
  }

  @Test
  void rowsRefusedAtPublishingLeaveTheTableAsItWas() {
    db.execute("ALTER TABLE t ADD PRIMARY KEY (id); INSERT INTO t VALUES (7)");

    assertThatThrownBy(writer(spark.range(10))::save).hasStackTraceContaining("t_pkey");

    assertThat(db.rows("SELECT id FROM t")).containsExactly("7");
  }
}
