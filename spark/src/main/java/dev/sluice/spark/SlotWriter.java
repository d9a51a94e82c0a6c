package dev.sluice.spark;

import dev.sluice.sink.BatchWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Commits each batch while it holds one of the write's slots. It keeps a slot that belongs to its
 * connection to the end, and gives up after each batch one that belongs to a transaction. For a
 * sink with one worker.
 */
final class SlotWriter<T> implements BatchWriter<T>, AutoCloseable {
  private record Held<T>(Connection connection, BatchWriter<T> writer) {}

  private final ConnectionSlots slots;
  private final BooleanSupplier cancelled;
  private final Function<Connection, BatchWriter<T>> writerOn;
  private volatile @Nullable Held<T> held;

  SlotWriter(
      ConnectionSlots slots,
      BooleanSupplier cancelled,
      Function<Connection, BatchWriter<T>> writerOn) {
    this.slots = slots;
    this.cancelled = cancelled;
    this.writerOn = writerOn;
  }

  @Override
  public void write(List<T> batch) throws Exception {
    Held<T> slot = held;
    if (slot == null) {
      Connection connection = slots.await(cancelled);
      slot = new Held<>(connection, writerOn.apply(connection));
      held = slot;
    }
    try {
      slot.writer().write(batch);
    } catch (RuntimeException e) {
      throw OptionWording.reworded(e);
    }
    if (!slot.connection().getAutoCommit()) {
      slot.connection().commit();
      close();
    }
  }

  @Override
  public void close() throws SQLException {
    Held<T> slot = held;
    held = null;
    if (slot != null) {
      slot.connection().close();
    }
  }
}
