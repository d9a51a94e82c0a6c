package dev.sluice;

import static java.util.Objects.requireNonNull;

import dev.sluice.internal.base.Message;
import dev.sluice.internal.db.Connector;
import dev.sluice.internal.mapping.TableSettings;
import dev.sluice.internal.objects.ObjectWriter;
import dev.sluice.internal.plan.Compatibility;
import dev.sluice.internal.plan.RunSettings;
import dev.sluice.options.Method;
import dev.sluice.options.OptionException;
import dev.sluice.options.Setting;
import dev.sluice.options.Wording;
import dev.sluice.report.LoadException;
import dev.sluice.rows.RowMapping;
import dev.sluice.sink.BatchWriter;
import dev.sluice.sink.BufferedDataSink;
import dev.sluice.sink.TransactionalWriter;
import java.sql.Connection;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.Consumer;
import javax.sql.DataSource;

/**
 * Makes writers that put Java objects in a table, for a {@link BufferedDataSink}.
 *
 * <pre>{@code
 * var writer = TableWriter.of(dataSource, "trips", RowMapping.of(Trip.class)).allOrNothing();
 * try (var sink = BufferedDataSink.transactional(writer).build()) {
 *   for (Trip trip : trips) sink.push(trip);
 *   sink.commit();
 * }
 * }</pre>
 *
 * <p>A failure reaches the sink as a {@link LoadException}.
 *
 * @param <T> the type of the objects
 */
public final class TableWriter<T> {
  private static final Set<Setting> SETTINGS =
      EnumSet.of(
          Setting.AFTER,
          Setting.BEFORE,
          Setting.COLUMNS,
          Setting.CREATE,
          Setting.DEFER,
          Setting.EXTRA_FIELDS,
          Setting.MISSING_FIELDS,
          Setting.IGNORE,
          Setting.KEY,
          Setting.MAP,
          Setting.MAX_DELETES,
          Setting.METHOD,
          Setting.MODE,
          Setting.SET,
          Setting.TABLE,
          Setting.TIME_ZONE,
          Setting.TYPE,
          Setting.WHERE);

  private final Connector connector;
  private final TableSettings table;
  private final RowMapping<T> mapping;
  private final RunSettings run;

  private TableWriter(
      Connector connector, TableSettings table, RowMapping<T> mapping, RunSettings run) {
    this.connector = connector;
    this.table = table;
    this.mapping = requireNonNull(mapping);
    this.run = run;
  }

  private static <T> TableWriter<T> of(Connector connector, Table table, RowMapping<T> mapping) {
    var run = new RunSettings();
    // A sink's size is not known, and it is often one of many.
    run.largeBytes = Long.MAX_VALUE;
    run.analyzes = false;
    run.wording = Wording.METHODS.only(SETTINGS);
    return new TableWriter<>(connector, table.settings(), mapping, run);
  }

  /** Appends on connections from the data source, which is never closed. */
  public static <T> TableWriter<T> of(DataSource dataSource, String table, RowMapping<T> mapping) {
    return of(dataSource, Table.named(table), mapping);
  }

  /** Appends on the caller's connection. If autocommit is off, committing is left to the caller. */
  public static <T> TableWriter<T> of(Connection connection, String table, RowMapping<T> mapping) {
    return of(connection, Table.named(table), mapping);
  }

  /**
   * Writes as the table's settings say, such as by upsert. Of two records with one key the later
   * wins only if the sink has one worker, since several take batches in any order.
   */
  public static <T> TableWriter<T> of(DataSource dataSource, Table table, RowMapping<T> mapping) {
    return of(new Connector(requireNonNull(dataSource), null), table, mapping);
  }

  /** Writes on the caller's connection, as the table's settings say. */
  public static <T> TableWriter<T> of(Connection connection, Table table, RowMapping<T> mapping) {
    return of(new Connector(null, requireNonNull(connection)), table, mapping);
  }

  /** Sets how rows travel. INSERT is chosen by itself where COPY cannot work. */
  public TableWriter<T> method(Method chosen) {
    return with(changed -> changed.method = requireNonNull(chosen));
  }

  /** Sets the zone of times that name none; by default, the one that psql would use. */
  public TableWriter<T> timeZone(String zone) {
    return with(changed -> changed.timeZone = requireNonNull(zone));
  }

  private TableWriter<T> with(Consumer<RunSettings> change) {
    RunSettings changed = run.clone();
    change.accept(changed);
    return new TableWriter<>(connector, table, mapping, changed);
  }

  /**
   * Returns a writer that commits each batch. Each worker takes a connection for each batch.
   *
   * @throws OptionException if the table has settings that are for a whole load
   */
  public BatchWriter<T> committingEachBatch() {
    Compatibility.refuse(
        table.isMoreThanRows(),
        Message.of(
            "A writer that commits each batch takes none of --mode replace, --mode sync, --create, --extra-fields add, --defer, --before and --after."));
    return new ObjectWriter<>(connector, table, run, mapping)::writeAndCommit;
  }

  /** Returns a writer for one sink that holds one transaction. Workers convert side by side. */
  public TransactionalWriter<T> allOrNothing() {
    return new ObjectWriter<>(connector, table, run, mapping).transaction();
  }
}
