package dev.sluice.internal.db;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.internal.db.Interrupter.Exchange;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;
import org.postgresql.copy.CopyOperation;
import org.postgresql.copy.CopyOut;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One connection's exchanges with the server, where another thread can watch and stop them. */
public abstract sealed class Channel permits Session {
  private static final Logger LOG = LoggerFactory.getLogger(Session.class);

  public interface Call<R> {
    R on(Connection connection) throws SQLException;
  }

  public interface RowMapper<R> {
    R map(ResultSet row) throws SQLException;
  }

  final Connection connection;
  final PGConnection driver;
  final Connector connector;
  private final List<String> held = new ArrayList<>();
  private @Nullable Handle handle;
  private long quickestNanos = Long.MAX_VALUE;
  private volatile @Nullable CopyOperation copy;
  private volatile long busySince;
  private volatile boolean halted;
  private volatile @Nullable String severedBecause;
  private volatile @Nullable LockWatcher watcher;

  Channel(Connection connection, Connector connector) throws SQLException {
    this.connection = connection;
    this.connector = connector;
    driver = connection.unwrap(PGConnection.class);
  }

  public int majorVersion() {
    return call(c -> c.getMetaData().getDatabaseMajorVersion());
  }

  /** Returns the time of the quickest statement so far, which bounds a round trip. */
  public Duration roundTrip() {
    return Duration.ofNanos(quickestNanos);
  }

  /** Runs one exchange with the server, where the watchdog can see it. */
  public <R> R call(Call<R> call) {
    sendHeld();
    return exchange(Exchange.WORK, call);
  }

  private <R> R exchange(Exchange kind, Call<R> call) {
    busySince = System.nanoTime() | 1;
    try {
      if (halted) {
        throw new SQLException("The load was stopped.", "57014");
      }
      LockWatcher watching = watcher;
      return watching == null
          ? call.on(connection)
          : watching.interrupter.run(kind, connection, call);
    } catch (SQLException e) {
      String reason = severedBecause;
      throw new DbError(reason == null ? e : new SQLException(reason, "08006", e));
    } finally {
      busySince = 0;
    }
  }

  /**
   * Holds back a statement that returns no rows, to share the round trip of the next one. Its error
   * is thrown there.
   */
  public void executeWithNext(String sql) {
    held.add(sql);
  }

  public void sendHeld() {
    if (!held.isEmpty()) {
      execute(held.remove(held.size() - 1));
    }
  }

  /** Runs SQL exactly as written, and returns the rows that its last statement changed. */
  public long execute(String sql) {
    return run(sql, Results::lastCount);
  }

  /** Runs SQL exactly as written, and maps the rows of its first query. */
  public <R> List<R> query(String sql, RowMapper<R> mapper) {
    return run(sql, results -> results.next(mapper));
  }

  private <R> R run(String sql, Results.Reader<R> reader) {
    held.add(sql);
    String all = String.join("; ", held);
    held.clear();
    LOG.debug("{}", all);
    return exchange(
        watcher == null ? Exchange.WORK : Exchange.of(all),
        c -> {
          try (Statement statement = c.createStatement()) {
            statement.setEscapeProcessing(false);
            long start = System.nanoTime();
            statement.execute(all);
            quickestNanos = Math.min(quickestNanos, System.nanoTime() - start);
            return reader.read(new Results(statement));
          }
        });
  }

  /**
   * Runs a query whose parameters may be large, and so must stay out of Jdbi's messages and memory.
   */
  public <R> List<R> prepared(String sql, List<Object> values, RowMapper<R> mapper) {
    LOG.debug("{}", sql);
    return call(c -> {
      try (PreparedStatement statement = c.prepareStatement(sql)) {
        for (int index = 0; index < values.size(); index++) {
          statement.setObject(index + 1, values.get(index));
        }
        return Results.mapAll(statement.executeQuery(), mapper);
      }
    });
  }

  public String text(String sql) {
    return query(sql, row -> requireNonNullElse(row.getString(1), "")).get(0);
  }

  public long number(String sql) {
    return query(sql, row -> row.getLong(1)).get(0);
  }

  public boolean holds(String condition) {
    return query("SELECT " + condition, row -> row.getBoolean(1)).get(0);
  }

  /**
   * Runs queries of our own through Jdbi, all in one round trip. Users' names and expressions go in
   * only as bound values.
   */
  public <R> R select(String sql, Results.Reader<R> reader, Object... values) {
    return call(c -> {
      handle = handle != null ? handle : JdbiQueries.open(c);
      return JdbiQueries.run(handle, sql, reader, values);
    });
  }

  public CopyIn startCopy(String sql) {
    LOG.debug("{}", sql);
    return call(c -> opened(driver.getCopyAPI().copyIn(sql)));
  }

  public CopyOut startCopyOut(String sql) {
    return call(c -> opened(driver.getCopyAPI().copyOut(sql)));
  }

  private <C extends CopyOperation> C opened(C started) {
    copy = started;
    return started;
  }

  void cancelCopy() {
    if (copy != null) {
      exchange(Exchange.CANCEL_COPY, c -> endOpenCopy());
    }
  }

  /** Returns whether there was one. */
  private boolean endOpenCopy() throws SQLException {
    CopyOperation open = copy;
    copy = null;
    if (open == null || !open.isActive()) {
      return false;
    }
    open.cancelCopy();
    return true;
  }

  @Nullable LockWatcher watcher() {
    return watcher;
  }

  /** Ends the watch that there is, and begins this one. */
  void watchWith(@Nullable LockWatcher next) {
    LockWatcher last = watcher;
    if (last != null) {
      last.stop();
    }
    watcher = next;
  }

  /** Fails the innermost transaction between two exchanges, when a cancel would be ignored. */
  void abortWork() {
    try {
      if (!endOpenCopy()) {
        try (Statement statement = connection.createStatement()) {
          statement.execute("SELECT pg_catalog.pg_cancel_backend(pg_catalog.pg_backend_pid())");
        }
      }
    } catch (SQLException e) {
      LOG.debug("Aborted the transaction", e);
    }
  }

  /** Returns when the exchange now under way began, or 0. */
  long busySince() {
    return busySince;
  }

  /** Refuses further work, and cancels what the server is doing. May block; any thread may call. */
  void halt() {
    halted = true;
    if (busySince != 0 || copy != null) {
      cancelQuery();
    }
  }

  void cancelQuery() {
    try {
      driver.cancelQuery();
    } catch (SQLException e) {
      LOG.debug("Could not cancel", e);
    }
  }

  /** Closes the socket under whichever thread is waiting on it. */
  void sever(String reason) {
    severedBecause = reason;
    try {
      ((Connection) driver).abort(Runnable::run);
    } catch (SQLException e) {
      LOG.debug("Could not abort", e);
    }
  }

  /** Lets the last statements through, but none that was held back. */
  void prepareToClose() {
    watchWith(null);
    halted = false;
    held.clear();
  }
}
