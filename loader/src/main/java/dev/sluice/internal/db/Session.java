package dev.sluice.internal.db;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A channel and its transaction. All state is transaction-local, as a pooler requires. Inside the
 * caller's own transaction, a savepoint stands in for ours.
 */
public final class Session extends Channel implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Session.class);
  private static final int CLOSING_MILLIS = 1000;

  private final boolean owned;
  private final boolean wasAutoCommit;
  private final Sessions registry;
  private final Map<String, String> settings = new LinkedHashMap<>();
  private final Map<String, String> callersSettings = new LinkedHashMap<>();
  private String preamble = "";
  private boolean inTransaction;
  private boolean closed;
  private volatile @Nullable Backend backend;
  private volatile boolean watched = true;

  private Session(Connection connection, boolean owned, Sessions registry) throws SQLException {
    super(connection);
    this.owned = owned;
    this.registry = registry;
    wasAutoCommit = connection.getAutoCommit();
    connection.setAutoCommit(false);
  }

  static Session open(Connector connector, Sessions registry) throws SQLException {
    Connection connection = connector.connect();
    try {
      return new Session(connection, !connector.isSingle(), registry);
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
    executeWithNext(opening);
    setLocally(settings);
    backend =
        query(
                "SELECT " + Backend.IDENTITY + "; " + preamble,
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
    for (String name : isNested() ? wanted.keySet() : Set.<String>of()) {
      callersSettings.computeIfAbsent(
          name, n -> text("SELECT current_setting(" + Sql.literal(n) + ")"));
    }
    setLocally(wanted);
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

  /** Rolls back whatever is not committed, and gives the connection back as it came. */
  @Override
  public void close() {
    if (closed) {
      return;
    }
    closed = true;
    registry.closed(this);
    prepareToClose();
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
