package dev.sluice.spark;

import dev.sluice.StagedLoad;
import dev.sluice.TableWriter;
import dev.sluice.rows.RowMapping;
import dev.sluice.sink.BufferedDataSink;
import dev.sluice.sink.SluiceException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.connector.write.DataWriter;
import org.apache.spark.sql.connector.write.DataWriterFactory;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** One task attempt, which writes its partition to the stage under a number of its own. */
final class AttemptWriter implements DataWriter<InternalRow> {
  private static final int ROW_INDEX_BITS = 40;
  private static final int BATCH_ROWS = 50_000;
  private static final long BATCH_BYTES = 4 << 20;
  private static final int QUEUE_LIMIT = 1;

  /** What the driver sends to every task. */
  record Factory(WriteOptions options, String stageTable, List<Column> columns)
      implements DataWriterFactory {
    @Override
    public DataWriter<InternalRow> createWriter(int partition, long attempt) {
      return new AttemptWriter(this, partition, attempt);
    }
  }

  /** What an attempt that finished sends back. */
  record Staged(long attempt, long rows) implements WriterCommitMessage {}

  private record NumberedRow(UnsafeRow values, int partition, long index) {
    long ordinal() {
      return (long) partition << ROW_INDEX_BITS | index;
    }

    /** Names the row when the server refuses it. */
    @Override
    public String toString() {
      return "row " + (index + 1) + " of partition " + partition + ".";
    }
  }

  private final Factory job;
  private final int partition;
  private final long attempt;
  private @Nullable UnsafeProjection toUnsafe;
  private @Nullable SlotWriter<NumberedRow> writer;
  private @Nullable BufferedDataSink<NumberedRow> sink;
  private long rows;

  private AttemptWriter(Factory job, int partition, long attempt) {
    this.job = job;
    this.partition = partition;
    this.attempt = attempt;
  }

  @Override
  public void write(InternalRow row) throws IOException {
    try {
      // An empty partition never connects.
      if (sink == null) {
        sink = openSink();
      }
      // Spark reuses the row's memory for the next one.
      sink.push(new NumberedRow(unsafe(row).copy(), partition, rows++));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw (IOException) new InterruptedIOException("The task was stopped.").initCause(e);
    }
  }

  /** Only in this form does a row know its size. Nearly every plan yields it already. */
  private UnsafeRow unsafe(InternalRow row) {
    if (row instanceof UnsafeRow ready) {
      return ready;
    } else if (toUnsafe == null) {
      toUnsafe =
          UnsafeProjection.create(
              job.columns().stream().map(Column::sparkType).toArray(DataType[]::new));
    }
    return toUnsafe.apply(row);
  }

  private BufferedDataSink<NumberedRow> openSink() {
    WriteOptions options = job.options();
    RowMapping<NumberedRow> mapping = mapping();
    // Committing each batch leaves a stalled attempt with no lock that would hold up publishing.
    writer =
        new SlotWriter<>(
            new ConnectionSlots(options.dataSource(), job.stageTable(), options.maxConnections()),
            TaskContext.get()::isInterrupted,
            connection ->
                TableWriter.of(connection, job.stageTable(), mapping).committingEachBatch());
    return BufferedDataSink.builder(writer)
        .batchSize(BATCH_ROWS)
        .batchBytes(BATCH_BYTES, row -> row.values().getSizeInBytes())
        .queueLimit(QUEUE_LIMIT)
        .build();
  }

  private RowMapping<NumberedRow> mapping() {
    FieldWriter[] fields = job.columns().stream().map(FieldWriter::of).toArray(FieldWriter[]::new);
    return new RowMapping<>(
        Stream.concat(
                job.columns().stream().map(Column::name),
                Stream.of(StagedLoad.ORDINAL, StagedLoad.ATTEMPT))
            .toList(),
        (row, out) -> {
          for (int field = 0; field < fields.length; field++) {
            if (row.values().isNullAt(field)) {
              out.addNull();
            } else {
              fields[field].write(row.values(), field, out);
            }
          }
          out.addLong(row.ordinal()).addLong(attempt);
        });
  }

  @Override
  public WriterCommitMessage commit() {
    if (sink != null) {
      sink.close();
    }
    return new Staged(attempt, rows);
  }

  /** What is already staged stays there, and is never published. */
  @Override
  public void abort() {
    if (sink != null) {
      sink.abort(new CancellationException("The task attempt failed."));
      try {
        sink.close();
      } catch (SluiceException expected) {
        // An aborted sink says so when it closes. Spark already has the first failure.
      }
    }
  }

  @Override
  public void close() throws IOException {
    try {
      if (writer != null) {
        writer.close();
      }
    } catch (SQLException e) {
      throw new IOException(e.getMessage(), e);
    }
  }
}
