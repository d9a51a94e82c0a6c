package dev.sluice;

import static java.util.Objects.requireNonNull;

import dev.sluice.connect.ConnectionSettings;
import dev.sluice.internal.base.Message;
import dev.sluice.internal.db.Connector;
import dev.sluice.internal.db.Timeouts;
import dev.sluice.internal.load.FailureReport;
import dev.sluice.internal.plan.Compatibility;
import dev.sluice.internal.plan.RunSettings;
import dev.sluice.options.Commit;
import dev.sluice.options.FileMatch;
import dev.sluice.options.Method;
import dev.sluice.options.OptionException;
import dev.sluice.options.Setting;
import dev.sluice.options.Wording;
import dev.sluice.report.LoadException;
import dev.sluice.report.LoadReport;
import dev.sluice.report.Preview;
import dev.sluice.report.Progress;
import dev.sluice.report.Reject;
import dev.sluice.report.ResultTable;
import dev.sluice.report.Tuning;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Loads a {@link Source} into a {@link Table}.
 *
 * <pre>{@code
 * LoadReport report = Loader.using(dataSource).from(Source.of(path)).into(Table.named("trips")).run();
 * }</pre>
 *
 * <p>A loader is immutable: each setting returns a new one. Each is checked when it is given.
 * Callbacks may be called from any of the load's threads.
 */
public final class Loader {
  /** For {@link #maxErrors}: set aside every bad row. */
  public static final long UNLIMITED = Long.MAX_VALUE;

  static final int MOST_WORKERS = 256;
  static final int MOST_QUEUED = 100_000;
  static final int LARGEST_BATCH_BYTES = 256 << 20;

  private final Connector connector;
  private final @Nullable Source source;
  private final @Nullable Table table;
  private final RunSettings settings;

  private Loader(
      Connector connector, @Nullable Source source, @Nullable Table table, RunSettings settings) {
    this.connector = connector;
    this.source = source;
    this.table = table;
    this.settings = settings;
  }

  /**
   * Loads on connections from the data source, which is never closed. If it lends the connection of
   * the caller's transaction, as Spring's proxy does, the load joins that.
   */
  public static Loader using(DataSource dataSource) {
    return new Loader(
        new Connector(requireNonNull(dataSource), null), null, null, new RunSettings());
  }

  /**
   * Loads on new connections, with the time zone and date order that psql would get from the same
   * settings.
   */
  public static Loader using(ConnectionSettings connection) {
    return using(connection.dataSource()).environmentOf(connection);
  }

  /**
   * Loads on the caller's connection. If autocommit is off, the load joins the open transaction: it
   * commits nothing, and a failed load undoes only its own work.
   */
  public static Loader using(Connection connection) {
    return new Loader(
        new Connector(null, requireNonNull(connection)), null, null, new RunSettings());
  }

  /** Sets what to load. */
  public Loader from(Source input) {
    return new Loader(connector, requireNonNull(input), table, settings);
  }

  /** Sets where to load it. */
  public Loader into(Table target) {
    return new Loader(connector, source, requireNonNull(target), settings);
  }

  /** Sets the most records in a batch. */
  public Loader batchSize(long records) {
    return with(run ->
        run.batchSize = (int) Ranges.check(Setting.BATCH_SIZE, records, 1, Integer.MAX_VALUE));
  }

  /** Sets the most input bytes in a batch. A larger record travels alone. */
  public Loader batchBytes(long bytes) {
    return with(run ->
        run.batchBytes = (int) Ranges.check(Setting.BATCH_BYTES, bytes, 1, LARGEST_BATCH_BYTES));
  }

  /** Sets how many batches may wait for a worker before the reader blocks. */
  public Loader queueLimit(long batches) {
    return with(
        run -> run.queueLimit = (int) Ranges.check(Setting.QUEUE_LIMIT, batches, 1, MOST_QUEUED));
  }

  /** Sets how many threads convert and send, and so the most connections that write. */
  public Loader workers(long threads) {
    return with(run -> run.workers = (int) Ranges.check(Setting.WORKERS, threads, 1, MOST_WORKERS));
  }

  /** Sets how rows travel. INSERT is chosen by itself where COPY cannot work. */
  public Loader method(Method method) {
    return with(run -> run.method = requireNonNull(method));
  }

  /** Holds the load to this many records a second. */
  public Loader maxRowsPerSecond(double rate) {
    return with(run -> run.rowsPerSecond = Ranges.checkRate(rate));
  }

  /** Holds the load to this many input bytes a second, after decompression. */
  public Loader maxBytesPerSecond(double rate) {
    return with(run -> run.bytesPerSecond = Ranges.checkRate(rate));
  }

  /** Sends a partial batch of a slow stream once its first record has waited this long. */
  public Loader flushInterval(Duration interval) {
    return with(run -> run.flushInterval = Ranges.check(Setting.FLUSH_INTERVAL, interval));
  }

  /** Sets aside up to this many bad rows, and loads the rest; none by default. */
  public Loader maxErrors(long rows) {
    return with(run -> run.maxErrors = Ranges.check(Setting.MAX_ERRORS, rows, 0, UNLIMITED));
  }

  /**
   * Fails the load, before it commits, unless the input has just this many records. Those that are
   * rejected or filtered count, and blank ones do not.
   */
  public Loader expectRows(long records) {
    return with(
        run -> run.expectedRows = Ranges.check(Setting.EXPECT_ROWS, records, 0, Long.MAX_VALUE));
  }

  /** Names the file for rejected records. By default it is named after the input. */
  public Loader rejects(Path file) {
    return with(run -> run.rejects = requireNonNull(file));
  }

  /** Sets when rows are committed; {@link Commit#END} by default. */
  public Loader commit(Commit commit) {
    return with(run -> run.commit = requireNonNull(commit));
  }

  /** Names the load, so that repeating it loads nothing, and so that a stream can resume. */
  public Loader loadId(String id) {
    Compatibility.refuse(id.isBlank(), Message.of("--load-id cannot be empty."));
    return with(run -> run.loadId = id);
  }

  /**
   * Loads only the files that the table has not had, and records them. A known name with other
   * bytes, or known bytes under another name, stops the load. Finding no file is no failure.
   */
  public Loader newFiles() {
    return newFiles(FileMatch.NAME_AND_CONTENT);
  }

  /** As {@link #newFiles()}, and says by what a file is known. */
  public Loader newFiles(FileMatch match) {
    return with(run -> run.newFiles = requireNonNull(match));
  }

  /**
   * Forgets what the ledger holds of this load, and starts from the beginning. No row is deleted.
   */
  public Loader restart() {
    return with(run -> run.restart = true);
  }

  /** Sets how long to wait for a lock that another session holds; 30 seconds by default. */
  public Loader lockTimeout(Duration timeout) {
    return with(run ->
        run.timeouts =
            new Timeouts(Ranges.check(Setting.LOCK_TIMEOUT, timeout), run.timeouts.silence()));
  }

  /** Sets how long the server may neither answer nor be seen to work; 20 seconds by default. */
  public Loader silenceTimeout(Duration timeout) {
    return with(run ->
        run.timeouts =
            new Timeouts(run.timeouts.lock(), Ranges.check(Setting.SILENCE_TIMEOUT, timeout)));
  }

  /** Takes the time zone and date order that the environment gives psql, as from PGTZ. */
  public Loader environmentOf(ConnectionSettings connection) {
    return with(run -> {
      run.timeZone = connection.timeZone().orElse(null);
      run.dateStyle = connection.dateStyle().orElse(null);
    });
  }

  /** Reports progress about ten times a second. */
  public Loader onProgress(Consumer<Progress> listener) {
    return with(run -> run.progress = requireNonNull(listener));
  }

  /**
   * Reports each rejected record, in input order, once its rows are committed. With a listener, no
   * reject file is written unless {@link #rejects} names one.
   */
  public Loader onReject(Consumer<Reject> listener) {
    return with(run -> run.onReject = requireNonNull(listener));
  }

  /** Reports what was detected, skipped, renamed or waited for. These are also logged. */
  public Loader onNotice(Consumer<String> listener) {
    return with(run -> run.notices = requireNonNull(listener));
  }

  /**
   * Sets how notices, progress, the plan and a {@link LoadException}'s message name settings; by
   * their methods by default.
   */
  public Loader wording(Wording wording) {
    return with(run -> run.wording = requireNonNull(wording));
  }

  /** Takes the rows that each query of {@link Table#after} returns. */
  public Loader onResult(Consumer<ResultTable> listener) {
    return with(run -> run.results = requireNonNull(listener));
  }

  /** Cancels the load once the condition holds. So does an interrupt of the thread that runs it. */
  public Loader cancelWhen(BooleanSupplier condition) {
    return with(run -> run.cancelled = requireNonNull(condition));
  }

  /**
   * Checks that the settings go together, without connecting. Running does this too.
   *
   * @throws OptionException if they do not
   */
  public void check() {
    source().check();
    Compatibility.check(table().settings(), settings);
    Compatibility.checkLimit(source().settings().limit, table().settings(), settings);
    Compatibility.refuse(
        source().isObjects() && (settings.newFiles != null || table().settings().schema != null),
        Message.of("--new-files and --schema are for files, not Java records."));
  }

  /**
   * Runs the load on this thread.
   *
   * @throws OptionException if the settings do not go together
   * @throws LoadException if the load fails or is cancelled
   */
  public LoadReport run() {
    check();
    return new Dispatch(this).load();
  }

  /** Plans the load and converts its first rows, and changes nothing. A sync is also counted. */
  public Preview dryRun() {
    check();
    return new Dispatch(this).preview();
  }

  /**
   * Measures batch sizes, queue limits, worker counts and methods on a sample of the input and a
   * scratch twin of the table, for about as long as the budget. The database is left as it was.
   */
  public Tuning tune(Duration budget) {
    return tune(budget, TuningGrid.empty());
  }

  /**
   * As {@link #tune(Duration)}, with values of your own. Each combination is measured at least
   * once, however short the budget.
   */
  public Tuning tune(Duration budget, TuningGrid grid) {
    return FailureReport.guarded(
        settings.wording, new Tuner(this, Ranges.check(Setting.BUDGET, budget), grid)::run);
  }

  Connector connector() {
    return connector;
  }

  Source source() {
    if (source == null) {
      throw new OptionException("A load needs from(source).");
    }
    return source;
  }

  Table table() {
    if (table == null) {
      throw new OptionException("A load needs into(table).");
    }
    return table;
  }

  RunSettings settings() {
    return settings;
  }

  Loader with(Consumer<RunSettings> change) {
    RunSettings changed = settings.clone();
    change.accept(changed);
    return new Loader(connector, source, table, changed);
  }
}
