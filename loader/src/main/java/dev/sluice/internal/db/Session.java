package dev.sluice.internal.db;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.sluice.internal.base.Failure;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.NativeQuery;
import org.postgresql.core.QueryExecutor;
import org.postgresql.core.ResultHandlerBase;
import org.postgresql.core.SqlCommand;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A channel and its transaction. All state is transaction-local, as a pooler requires. Inside the
 * caller's own transaction, a savepoint stands in for ours.
 */
public final class Session extends Channel implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Session.class);
  private static final int CLOSING_MILLIS = 1000;
  private static final int TRANSACTION_TIMEOUT_SINCE = 17;

  /** Rows that are reported as loaded must outlast a crash. */
  private static final String DURABLY =
      "SELECT pg_catalog.set_config('synchronous_commit', 'local', true) WHERE pg_catalog.current_setting('synchronous_commit') OPERATOR(pg_catalog.=) 'off'; ";

  /** The callers' connections that a load is using. Two loads would end each other's savepoints. */
  private static final Set<PGConnection> BORROWED =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

  private final boolean owned;
  private final boolean wasAutoCommit;
  private final Sessions registry;
  private final Map<String, String> settings = new LinkedHashMap<>();
  private final Map<String, String> callersSettings = new LinkedHashMap<>();
  private String preamble = "";
  private String onClosing = "";
  private boolean inTransaction;
  private boolean closed;
  private long attempts;
  private volatile @Nullable Backend backend;
  private volatile boolean watched = true;
  private volatile boolean leftToServer;

  private Session(Connection connection, Connector connector, Sessions registry)
      throws SQLException {
    super(connection, connector);
    this.owned = !connector.isSingle();
    this.registry = registry;
    wasAutoCommit = connection.getAutoCommit();
    connection.setAutoCommit(false);
    if (owned && CallersTransaction.isOpen(connection)) {
      // A pool with autocommit off has run its own first statements, which must last.
      connection.commit();
    }
    if (!owned && !BORROWED.add(driver)) {
      throw new Failure("Another load is still using this connection.", "Close its sink first.");
    }
  }

  static Session open(Connection connection, Connector connector, Sessions registry)
      throws SQLException {
    try {
      return new Session(connection, connector, registry);
    } catch (SQLException e) {
      if (!connector.isSingle()) {
        connection.close();
      }
      throw e;
    }
  }

  /** Says whether the transaction is the caller's, so that committing is left to them. */
  public boolean isNested() {
    return !owned && !wasAutoCommit;
  }

  public boolean isPooled() {
    Backend current = backend;
    return current != null && current.pooled();
  }

  public @Nullable Backend backend() {
    return backend;
  }

  /** Returns what tells the server of the last transaction from any other. */
  public String server() {
    return requireNonNull(backend).server();
  }

  /** Starts a transaction with these settings, and runs {@code preamble} at the start of each. */
  public void begin(Map<String, String> wanted, String newPreamble) {
    preamble = newPreamble;
    backend = null;
    Map<String, String> all = new HashMap<>(wanted);
    if (majorVersion() >= TRANSACTION_TIMEOUT_SINCE) {
      all.put("transaction_timeout", "0");
    }
    if (isNested()) {
      execute("SAVEPOINT sluice_load");
      inTransaction = true;
      start("");
      set(all);
    } else {
      settings.putAll(all);
      start("SET TRANSACTION ISOLATION LEVEL READ COMMITTED");
    }
  }

  /** Starts another transaction like the last. */
  public void beginAgain() {
    begin(Map.of(), preamble);
  }

  /**
   * Commits, does work that needs no server, and begins again. The caller's transaction stays open.
   */
  public <R> R betweenTransactions(Supplier<R> work) {
    if (isNested()) {
      return work.get();
    }
    commit();
    R result = work.get();
    beginAgain();
    return result;
  }

  /**
   * Holds a shared advisory lock between transactions too, unless a pooler would pass it on to
   * others.
   */
  public void holdUntilClosed(long key) {
    if (!isPooled()) {
      onClosing = "SELECT pg_catalog.pg_advisory_unlock_shared(" + key + ")";
      execute("SELECT pg_catalog.pg_advisory_lock_shared(" + key + ")");
    }
  }

  public String preamble() {
    return preamble;
  }

  public void setPreamble(String sql) {
    preamble = sql;
  }

  private void start(String opening) {
    executeWithNext(opening);
    setLocally(settings);
    backend =
        query(
                "SELECT " + Backend.IDENTITY + "; " + (isNested() ? "" : DURABLY) + preamble,
                row ->
                    new Backend(
                        row.getString(1),
                        row.getInt(2),
                        row.getString(3),
                        row.getInt(2) != driver.getBackendPID()))
            .get(0);
  }

  private void setLocally(Map<String, String> values) {
    values.forEach(
        (name, value) -> executeWithNext("SET LOCAL " + name + " = " + Sql.literal(value)));
  }

  /** Changes settings for this transaction and those chained to it, from the next statement on. */
  public void set(Map<String, String> wanted) {
    settings.putAll(wanted);
    setOnce(wanted);
  }

  /** Changes settings for this transaction alone, from the next statement on. */
  public void setOnce(Map<String, String> wanted) {
    List<String> unseen =
        wanted.keySet().stream()
            .filter(name -> isNested() && !callersSettings.containsKey(name))
            .toList();
    if (!unseen.isEmpty()) {
      String names = unseen.stream().map(Sql::literal).collect(joining(", "));
      query(
              "SELECT name, pg_catalog.current_setting(name) FROM pg_catalog.unnest(ARRAY["
                  + names
                  + "]) AS name",
              row -> Map.entry(row.getString(1), row.getString(2)))
          .forEach(setting -> callersSettings.put(setting.getKey(), setting.getValue()));
    }
    setLocally(wanted);
  }

  public void raiseMemory(String setting, long kilobytes) {
    if (holds(
        "pg_catalog.pg_size_bytes(pg_catalog.current_setting("
            + Sql.literal(setting)
            + ")) < "
            + kilobytes * 1024)) {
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

  /**
   * Commits, runs a statement that refuses to be in a transaction, and begins again. The watchdog
   * cannot follow it.
   */
  public void outsideTransaction(Runnable work) {
    commit();
    watched = false;
    call(c -> setAutoCommit(true));
    // A pooler would pass the session's settings on to its other clients.
    List<String> timeouts =
        settings.keySet().stream()
            .filter(name -> name.endsWith("_timeout") && !isPooled())
            .toList();
    onClosing =
        timeouts.stream()
            .map(name -> "SET " + name + " = " + Sql.literal(text("SHOW " + name)))
            .collect(joining("; "));
    timeouts.forEach(
        name -> execute("SET " + name + " = " + Sql.literal(requireNonNull(settings.get(name)))));
    work.run();
    execute(onClosing);
    onClosing = "";
    call(c -> setAutoCommit(false));
    watched = true;
    beginAgain();
  }

  private boolean setAutoCommit(boolean on) throws SQLException {
    connection.setAutoCommit(on);
    return on;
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

  /**
   * Sends the SQL and a COMMIT as one message. A server that has begun on it therefore has all of
   * it, and commits if the SQL succeeds, whatever becomes of the client.
   */
  public void commitAfter(String sql) {
    call(c -> {
      // The driver's public calls would cut the text into a message for each statement.
      QueryExecutor executor = c.unwrap(BaseConnection.class).getQueryExecutor();
      var whole = new NativeQuery(sql + "; COMMIT", new int[0], true, SqlCommand.BLANK);
      var handler =
          new ResultHandlerBase() {
            @Override
            public void handleWarning(SQLWarning warning) {
              LOG.debug("While committing", warning);
            }
          };
      executor.execute(
          executor.wrap(List.of(whole)),
          null,
          handler,
          0,
          0,
          QueryExecutor.QUERY_EXECUTE_AS_SIMPLE | QueryExecutor.QUERY_ONESHOT);
      return whole;
    });
  }

  /**
   * The transaction will end by itself, so its process is not to be ended if the connection is
   * lost.
   */
  public void leaveToServer() {
    leftToServer = true;
  }

  /** Commits and starts anew in one round trip, so that a pooler leaves the backend with us. */
  public void commitAndChain() {
    if (isNested()) {
      throw new Failure(
          "This needs transactions of its own, so it cannot run inside the caller's.", "");
    }
    start("COMMIT AND CHAIN");
  }

  /** Commits the work so far and goes on, except in the caller's transaction. */
  public void commitUnlessNested() {
    if (!isNested()) {
      commitAndChain();
    }
  }

  /** Commits or undoes the work so far, and leaves no transaction of its own open. */
  public void end(boolean keep) {
    if (!keep) {
      undoAll();
    }
    commit();
  }

  /** Lends the open transaction to loads that join it as they would a caller's. */
  public <R> R lend(Function<Connector, R> work) {
    sendHeld();
    boolean borrowed = BORROWED.remove(driver);
    try {
      return work.apply(new Connector(null, connection, registry));
    } finally {
      if (borrowed) {
        BORROWED.add(driver);
      }
    }
  }

  public void rollback() {
    cancelCopy();
    execute("ROLLBACK");
  }

  private void rollbackAndChain() {
    cancelCopy();
    start("ROLLBACK AND CHAIN");
  }

  /**
   * Runs the work under a savepoint, and returns the error that undid it, if it is one to expect.
   */
  public @Nullable DbError attempt(Predicate<DbError> expected, Runnable work) {
    // An inner attempt that throws leaves its savepoint, which must not stand in for this one.
    String savepoint = "sluice_" + ++attempts;
    execute("SAVEPOINT " + savepoint);
    try {
      work.run();
      execute("RELEASE " + savepoint);
      return null;
    } catch (DbError e) {
      if (!expected.test(e)) {
        throw e;
      }
      cancelCopy();
      execute("ROLLBACK TO " + savepoint + "; RELEASE " + savepoint);
      return e;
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
    if (!owned) {
      BORROWED.remove(driver);
    }
    prepareToClose();
    try {
      int timeout = connection.getNetworkTimeout();
      connection.setNetworkTimeout(Runnable::run, owned ? CLOSING_MILLIS : 30 * CLOSING_MILLIS);
      cancelCopy();
      if (!isNested()) {
        connection.setAutoCommit(false);
        connection.rollback();
        if (!onClosing.isEmpty()) {
          execute(onClosing + "; COMMIT");
        }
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
        registry.lost(leftToServer ? null : backend);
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
