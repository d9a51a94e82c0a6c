package dev.sluice.internal.db;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;
import org.jdbi.v3.core.statement.TemplateEngine;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;
import org.postgresql.copy.CopyOperation;
import org.postgresql.copy.CopyOut;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One connection and its transaction. All state is transaction-local, as a pooler requires. Inside
 * the caller's own transaction, a savepoint stands in for ours.
 */
public final class Session implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Session.class);
  private static final int CLOSING_MILLIS = 1000;

  public interface Call<R> {
    R on(Connection connection) throws SQLException;
  }

  public interface RowMapper<R> {
    R map(ResultSet row) throws SQLException;
  }

  private final Connection connection;
  private final PGConnection driver;
  private final boolean owned;
  private final boolean wasAutoCommit;
  private final Sessions registry;
  private final Map<String, String> settings = new LinkedHashMap<>();
  private final Map<String, String> callersSettings = new LinkedHashMap<>();
  private String preamble = "";
  private @Nullable Handle handle;
  private volatile @Nullable CopyOperation copy;
  private boolean inTransaction;
  private boolean closed;
  private volatile @Nullable Backend backend;
  private volatile long busySince;
  private volatile boolean halted;
  private volatile boolean watched = true;
  private volatile @Nullable String severedBecause;

  Session(Connector connector, Sessions registry) throws SQLException {
    this.registry = registry;
    owned = !connector.isSingle();
    connection = connector.connect();
    try {
      driver = connection.unwrap(PGConnection.class);
      wasAutoCommit = connection.getAutoCommit();
      connection.setAutoCommit(false);
    } catch (SQLException e) {
      if (owned) {
        connection.close();
      }
      throw e;
    }
  }

  /** Says whether the transaction is the caller's, so that committing is left to them. */
  public boolean isNested() {
    return !owned && !wasAutoCommit;
  }

  public int majorVersion() {
    return call(c -> c.getMetaData().getDatabaseMajorVersion());
  }

  public boolean isPooled() {
    Backend current = backend;
    return current != null && current.pooled();
  }

  public @Nullable Backend backend() {
    return backend;
  }

  /** Starts a transaction with these settings, and runs {@code preamble} at the start of each. */
  public void begin(Map<String, String> wanted, String newPreamble) {
    preamble = newPreamble;
    backend = null;
    inTransaction = true;
    if (isNested()) {
      start("SAVEPOINT sluice_load");
      set(wanted);
    } else {
      settings.putAll(wanted);
      start("SET TRANSACTION ISOLATION LEVEL READ COMMITTED");
    }
  }

  public void setPreamble(String sql) {
    preamble = sql;
  }

  private void start(String opening) {
    String select =
        "SELECT " + Backend.IDENTITY + (settings.isEmpty() ? "" : ", " + assignments(settings));
    backend =
        query(
                opening + "; " + select + "; " + preamble,
                row ->
                    new Backend(
                        row.getInt(1), row.getString(2), row.getInt(1) != driver.getBackendPID()))
            .get(0);
  }

  private static String assignments(Map<String, String> values) {
    return values.entrySet().stream()
        .map(
            e ->
                "set_config("
                    + Sql.literal(e.getKey())
                    + ", "
                    + Sql.literal(e.getValue())
                    + ", true)")
        .collect(joining(", "));
  }

  /** Changes settings for this transaction and those chained to it. */
  public void set(Map<String, String> wanted) {
    settings.putAll(wanted);
    setOnce(wanted);
  }

  /** Changes settings for this transaction alone. */
  public void setOnce(Map<String, String> wanted) {
    for (String name : isNested() ? wanted.keySet() : Set.<String>of()) {
      callersSettings.computeIfAbsent(
          name, n -> text("SELECT current_setting(" + Sql.literal(n) + ")"));
    }
    if (!wanted.isEmpty()) {
      execute("SELECT " + assignments(wanted));
    }
  }

  public void raiseMemory(String setting, long kilobytes) {
    if (holds(
        "pg_size_bytes(current_setting(" + Sql.literal(setting) + ")) < " + kilobytes * 1024)) {
      setOnce(Map.of(setting, Long.toString(kilobytes)));
    }
  }

  /**
   * Checks deferred constraints now and from here on. The caller's own are left to their commit.
   */
  public void checkConstraintsNow() {
    if (!isNested()) {
      execute("SET CONSTRAINTS ALL IMMEDIATE");
    }
  }

  /** Undoes the load so far, and leaves the session usable. */
  public void undoAll() {
    if (isNested()) {
      cancelCopy();
      execute("ROLLBACK TO sluice_load");
    } else {
      rollbackAndChain();
    }
  }

  /** Runs a statement that refuses to be in a transaction. The watchdog cannot follow it. */
  public void outsideTransaction(Runnable work) {
    watched = false;
    Call<Connection> flip =
        c -> {
          c.setAutoCommit(!c.getAutoCommit());
          return c;
        };
    call(flip);
    try {
      work.run();
    } finally {
      call(flip);
    }
  }

  boolean isWatched() {
    return watched;
  }

  public Map<String, String> settings() {
    return Map.copyOf(settings);
  }

  public void commit() {
    if (isNested()) {
      setOnce(Map.copyOf(callersSettings));
      execute("RELEASE sluice_load");
    } else {
      execute("COMMIT");
    }
    inTransaction = false;
  }

  /** Commits and starts anew in one round trip, so that a pooler leaves the backend with us. */
  public void commitAndChain() {
    start("COMMIT AND CHAIN");
  }

  public void rollbackAndChain() {
    cancelCopy();
    start("ROLLBACK AND CHAIN");
  }

  /**
   * Runs the work under a savepoint, and returns the error that undid it, if it is one to expect.
   */
  public @Nullable DbError attempt(Predicate<DbError> expected, Runnable work) {
    execute("SAVEPOINT sluice");
    try {
      work.run();
      execute("RELEASE sluice");
      return null;
    } catch (DbError e) {
      if (!expected.test(e)) {
        throw e;
      }
      cancelCopy();
      execute("ROLLBACK TO sluice; RELEASE sluice");
      return e;
    }
  }

  /** Runs one exchange with the server, where the watchdog can see it. */
  public <R> R call(Call<R> call) {
    busySince = System.nanoTime() | 1;
    try {
      if (halted) {
        throw new SQLException("The load was stopped.", "57014");
      }
      return call.on(connection);
    } catch (SQLException e) {
      String reason = severedBecause;
      throw new DbError(reason == null ? e : new SQLException(reason, "08006", e));
    } finally {
      busySince = 0;
    }
  }

  /** Runs SQL exactly as written, and returns the rows that its last statement changed. */
  public long execute(String sql) {
    LOG.debug("{}", sql);
    return call(
        c -> {
          try (Statement statement = c.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(sql);
            return statement.getLargeUpdateCount();
          }
        });
  }

  /** Runs SQL exactly as written, and maps the rows of its first query. */
  public <R> List<R> query(String sql, RowMapper<R> mapper) {
    LOG.debug("{}", sql);
    return call(
        c -> {
          try (Statement statement = c.createStatement()) {
            statement.setEscapeProcessing(false);
            boolean hasRows = statement.execute(sql);
            while (!hasRows && statement.getUpdateCount() >= 0) {
              hasRows = statement.getMoreResults();
            }
            return mapAll(statement.getResultSet(), mapper);
          }
        });
  }

  /**
   * Runs a query whose parameters may be large, and so must stay out of Jdbi's messages and memory.
   */
  public <R> List<R> prepared(String sql, List<Object> values, RowMapper<R> mapper) {
    LOG.debug("{}", sql);
    return call(
        c -> {
          try (PreparedStatement statement = c.prepareStatement(sql)) {
            for (int index = 0; index < values.size(); index++) {
              statement.setObject(index + 1, values.get(index));
            }
            return mapAll(statement.executeQuery(), mapper);
          }
        });
  }

  private static <R> List<R> mapAll(ResultSet result, RowMapper<R> mapper) throws SQLException {
    List<R> rows = new ArrayList<>();
    while (result.next()) {
      rows.add(mapper.map(result));
    }
    return rows;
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

  /** Runs SQL of our own through Jdbi. Users' names and expressions go in only as bound values. */
  public <R> R jdbi(Function<Handle, R> work) {
    return call(
        c -> {
          try {
            if (handle == null) {
              handle =
                  Jdbi.create(c)
                      .setSqlParser(new PositionalSql())
                      .setTemplateEngine(TemplateEngine.NOP)
                      .open();
            }
            return work.apply(handle);
          } catch (JdbiException e) {
            // Jdbi's own message lists the bound values.
            if (e.getCause() instanceof SQLException cause) {
              throw cause;
            }
            throw e;
          }
        });
  }

  public CopyIn startCopy(String sql) {
    LOG.debug("{}", sql);
    CopyIn started = call(c -> driver.getCopyAPI().copyIn(sql));
    copy = started;
    return started;
  }

  public CopyOut startCopyOut(String sql) {
    CopyOut started = call(c -> driver.getCopyAPI().copyOut(sql));
    copy = started;
    return started;
  }

  private void cancelCopy() {
    CopyOperation open = copy;
    copy = null;
    if (open != null && open.isActive()) {
      call(
          c -> {
            open.cancelCopy();
            return open;
          });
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

  /** Rolls back whatever is not committed, and gives the connection back as it came. */
  @Override
  public void close() {
    if (closed) {
      return;
    }
    closed = true;
    registry.closed(this);
    halted = false;
    try {
      int timeout = connection.getNetworkTimeout();
      connection.setNetworkTimeout(Runnable::run, owned ? CLOSING_MILLIS : 30 * CLOSING_MILLIS);
      cancelCopy();
      if (!isNested()) {
        connection.rollback();
      } else if (inTransaction) {
        execute("ROLLBACK TO sluice_load; RELEASE sluice_load");
      }
      connection.setNetworkTimeout(Runnable::run, timeout);
      connection.setAutoCommit(wasAutoCommit);
    } catch (SQLException | DbError e) {
      // A pool must not get back a transaction that restoring autocommit would commit.
      LOG.debug("Could not roll back", e);
      if (owned) {
        sever("The connection was closed.");
        registry.lost(backend);
      }
    }
    try {
      if (owned) {
        connection.close();
      }
    } catch (SQLException e) {
      LOG.debug("Could not close a connection", e);
    }
  }
}
