package dev.sluice.internal.objects;

import dev.sluice.internal.base.Message;
import dev.sluice.internal.db.Connector;
import dev.sluice.internal.load.PushedLoad;
import dev.sluice.internal.mapping.TableSettings;
import dev.sluice.internal.plan.Compatibility;
import dev.sluice.internal.plan.RunSettings;
import dev.sluice.rows.RecordSource;
import dev.sluice.rows.RowMapping;
import dev.sluice.sink.TransactionalWriter;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes the batches of a sink to a table. Each transaction is one load of the engine. */
public final class ObjectWriter<T> {
  private final Connector connector;
  private final TableSettings table;
  private final RunSettings run;
  private final RowMapping<T> mapping;
  private final RecordSource pushed;
  private final PushedLoad.Memory memory = new PushedLoad.Memory();
  private final AtomicLong records = new AtomicLong();

  public ObjectWriter(
      Connector connector, TableSettings table, RunSettings run, RowMapping<T> mapping) {
    Compatibility.refuse(
        table.schema != null,
        Message.of("A writer fills one table, so it does not take --schema."));
    Compatibility.check(table, run);
    this.connector = connector.forOtherThreads();
    this.table = table;
    this.run = run;
    this.mapping = mapping;
    pushed = RecordSource.of(Stream.empty(), mapping);
  }

  public void writeAndCommit(List<T> batch) {
    // Workers that share the caller's connection must take turns with it.
    synchronized (connector.isSingle() ? this : new Object()) {
      var transaction = new Transaction();
      try {
        transaction.write(batch);
        transaction.commit();
      } finally {
        transaction.rollback();
      }
    }
  }

  public TransactionalWriter<T> transaction() {
    return new Transaction();
  }

  /** Connects with the first batch, so that a sink that gets no record holds nothing. */
  private final class Transaction implements TransactionalWriter<T> {
    private @Nullable PushedLoad load;
    private long sequence;

    @Override
    public void write(List<T> batch) {
      if (batch.isEmpty()) {
        return;
      }
      PushedLoad open;
      ObjectBatch numbered;
      synchronized (this) {
        open = load();
        RecordSource.Batch all = RecordSource.Batch.of(batch, mapping.values());
        numbered =
            new ObjectBatch(
                pushed.name(), sequence++, all, 0, batch.size(), records.getAndAdd(batch.size()));
      }
      open.write(numbered);
    }

    private PushedLoad load() {
      if (load == null) {
        var settings = new ObjectRecords.RecordSettings(Long.MAX_VALUE, run.timeZone, null);
        load =
            new PushedLoad(connector, new ObjectRecords(pushed, settings, run), table, run, memory);
      }
      return load;
    }

    @Override
    public synchronized void commit() {
      try {
        if (load != null || table.isMoreThanRows()) {
          load().commit();
        }
      } finally {
        rollback();
      }
    }

    @Override
    public synchronized void rollback() {
      if (load != null) {
        load.close();
      }
      load = null;
      sequence = 0;
    }
  }
}
