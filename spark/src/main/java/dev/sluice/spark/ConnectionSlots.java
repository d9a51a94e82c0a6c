package dev.sluice.spark;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;

/**
 * Caps a write's connections across executors. A slot is an advisory lock that lasts as long as its
 * connection, so the server frees the slot of an executor that dies. A pooler would keep such a
 * lock for its other clients, so there it lasts as long as a transaction.
 */
final class ConnectionSlots {
  private static final String TAKE_A_SLOT =
      """
      SELECT direct
      FROM (SELECT pg_catalog.pg_backend_pid() OPERATOR(pg_catalog.=) ? AS direct, ? AS write) AS asker,
        pg_catalog.generate_series(1, ?) AS slot
      WHERE CASE WHEN direct THEN pg_catalog.pg_try_advisory_lock(write, slot)
                 ELSE pg_catalog.pg_try_advisory_xact_lock(write, slot) END
      LIMIT 1
      """;
  private static final String TOO_MANY_CONNECTIONS = "53300";
  private static final int MOST_REFUSALS = 60;
  private static final long FIRST_PAUSE_MILLIS = 50;
  private static final long LONGEST_PAUSE_MILLIS = 1000;

  /** For each write, the turn to ask the server: an executor's other tasks queue behind it. */
  private static final Map<String, Lock> TURNS = Collections.synchronizedMap(new WeakHashMap<>());

  private final DataSource server;
  private final String write;
  private final int slots;
  private int refusals;

  ConnectionSlots(DataSource server, String write, int slots) {
    this.server = server;
    // One instance for all tasks, so that the write's turn is kept while any of them waits.
    this.write = write.intern();
    this.slots = slots;
  }

  /**
   * Returns a connection that holds a slot until it is closed or, if it comes in a transaction,
   * until that ends. None is open between tries.
   */
  Connection await(BooleanSupplier cancelled) throws SQLException, InterruptedException {
    Lock turn = TURNS.computeIfAbsent(write, name -> new ReentrantLock(true));
    turn.lockInterruptibly();
    try {
      long pause = FIRST_PAUSE_MILLIS;
      while (!cancelled.getAsBoolean()) {
        Connection connection = tryOnce();
        if (connection != null) {
          return connection;
        }
        Thread.sleep(ThreadLocalRandom.current().nextLong(pause / 2, pause));
        pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS);
      }
      throw new InterruptedException("Cancelled while waiting for a connection.");
    } finally {
      turn.unlock();
    }
  }

  private @Nullable Connection tryOnce() throws SQLException {
    Connection connection;
    try {
      connection = server.getConnection();
      refusals = 0;
    } catch (SQLException e) {
      // Many executors that ask in the same instant can fill the server for that instant.
      if (TOO_MANY_CONNECTIONS.equals(e.getSQLState()) && ++refusals < MOST_REFUSALS) {
        return null;
      }
      throw e;
    }
    boolean taken = false;
    try (PreparedStatement statement = connection.prepareStatement(TAKE_A_SLOT)) {
      connection.setAutoCommit(false);
      statement.setInt(1, connection.unwrap(PGConnection.class).getBackendPID());
      statement.setInt(2, write.hashCode());
      statement.setInt(3, slots);
      try (ResultSet slot = statement.executeQuery()) {
        boolean free = slot.next();
        // A pooler closes a server's connection that it gets back in a transaction.
        connection.setAutoCommit(!free || slot.getBoolean("direct"));
        taken = free;
      }
    } finally {
      if (!taken) {
        connection.close();
      }
    }
    return taken ? connection : null;
  }
}
