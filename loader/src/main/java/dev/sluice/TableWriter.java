package dev.sluice;

import static java.util.Objects.requireNonNull;

import dev.sluice.internal.catalog.TableName;
import dev.sluice.internal.db.Connector;
import dev.sluice.internal.objects.ObjectWriter;
import dev.sluice.options.Method;
import dev.sluice.rows.RowMapping;
import dev.sluice.sink.BatchWriter;
import dev.sluice.sink.BufferedDataSink;
import dev.sluice.sink.TransactionalWriter;
import java.sql.Connection;
import javax.sql.DataSource;

/**
 * Makes writers that append Java objects to a table, for a {@link BufferedDataSink}.
 *
 * <pre>{@code
 * var writer = TableWriter.of(dataSource, "trips", RowMapping.of(Trip.class)).allOrNothing();
 * try (var sink = BufferedDataSink.transactional(writer).build()) {
 *   for (Trip trip : trips) sink.push(trip);
 *   sink.commit();
 * }
 * }</pre>
 *
 * @param <T> the type of the objects
 */
public final class TableWriter<T> {
  private final Connector connector;
  private final String table;
  private final RowMapping<T> mapping;
  private final Method method;

  private TableWriter(Connector connector, String table, RowMapping<T> mapping, Method method) {
    TableName.folded(table);
    this.connector = connector;
    this.table = table;
    this.mapping = requireNonNull(mapping);
    this.method = requireNonNull(method);
  }

  /** Writes on connections from the data source, which is never closed. */
  public static <T> TableWriter<T> of(DataSource dataSource, String table, RowMapping<T> mapping) {
    return new TableWriter<>(
        new Connector(requireNonNull(dataSource), null), table, mapping, Method.COPY);
  }

  /** Writes on the caller's connection. If autocommit is off, committing is left to the caller. */
  public static <T> TableWriter<T> of(Connection connection, String table, RowMapping<T> mapping) {
    return new TableWriter<>(
        new Connector(null, requireNonNull(connection)), table, mapping, Method.COPY);
  }

  /** Sets how rows travel. INSERT is chosen by itself where COPY cannot work. */
  public TableWriter<T> method(Method chosen) {
    return new TableWriter<>(connector, table, mapping, chosen);
  }

  /** Returns a writer that commits each batch. Each worker takes a connection for each batch. */
  public BatchWriter<T> committingEachBatch() {
    return new ObjectWriter<>(connector, table, mapping, method)::writeAndCommit;
  }

  /** Returns a writer for one sink that holds one transaction. Workers convert side by side. */
  public TransactionalWriter<T> allOrNothing() {
    return new ObjectWriter<>(connector, table, mapping, method).transaction();
  }
}
