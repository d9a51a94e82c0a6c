package dev.sluice.internal.table;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Threads;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.catalog.TableName;
import dev.sluice.internal.db.Connector;
import dev.sluice.internal.db.DbError;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.Sessions;
import dev.sluice.internal.db.Sql;
import dev.sluice.internal.db.Timeouts;
import java.time.Duration;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A scratch table that is held until it is closed, with no transaction open meanwhile. A direct
 * connection holds it by a session's lock, which ends with the process. A pooler would pass such a
 * lock on to its other clients, so there it is held by a lease.
 */
public final class HeldScratch implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(HeldScratch.class);
  private static final Duration LEASE = Duration.ofMinutes(15);
  private static final int RENEWALS_PER_LEASE = 15;
  private static final String IDLE_TIMEOUT = "idle_session_timeout";
  private static final long STOPPING_MILLIS = 1000;

  private final Sessions sessions;
  private final Session guard;
  private final Duration lease;
  private Runnable release = () -> {};
  private @Nullable TableName name;

  public HeldScratch(Connector connector, Consumer<String> notices) {
    this(connector, notices, LEASE);
  }

  HeldScratch(Connector connector, Consumer<String> notices, Duration lease) {
    this.lease = lease;
    sessions = new Sessions(connector, Timeouts.DEFAULT, notices);
    try {
      guard = sessions.begin();
      if (sessions.isSingle()) {
        guard.close();
        throw new Failure(
            "This needs transactions of its own, so it cannot run inside the caller's.", "");
      }
    } catch (RuntimeException e) {
      sessions.close();
      throw e;
    }
  }

  public Sessions sessions() {
    return sessions;
  }

  /** Returns the session that creates the table. It is of no use once that is published. */
  public Session guard() {
    return guard;
  }

  /** Commits the table, which is to hold rows meant for {@code original}, and holds it. */
  public void publish(TableName created, TableInfo original) {
    ScratchPrivileges.follow(guard, created, original);
    if (guard.isPooled()) {
      holdByLease(created);
    } else {
      holdByLock(created);
    }
    name = created;
  }

  private void holdByLock(TableName created) {
    Scratch.markLocked(guard, created);
    String key = Scratch.lockKey(created.table());
    String usualTimeout =
        guard.text("SELECT pg_catalog.current_setting('" + IDLE_TIMEOUT + "', true)");
    boolean timesOut = !usualTimeout.isEmpty() && !usualTimeout.equals("0");
    // The connection may go back to a pool, which would keep the lock and the setting.
    release =
        () -> {
          guard.execute("ROLLBACK");
          guard.begin(Map.of(), "SELECT pg_catalog.pg_advisory_unlock_shared(" + key + ")");
          if (timesOut) {
            guard.executeWithNext("SET " + IDLE_TIMEOUT + " = " + Sql.literal(usualTimeout));
          }
          guard.commit();
        };
    if (timesOut) {
      guard.executeWithNext("SET " + IDLE_TIMEOUT + " = 0");
    }
    guard.execute("SELECT pg_catalog.pg_advisory_lock_shared(" + key + ")");
    guard.commit();
  }

  private void holdByLease(TableName created) {
    Scratch.markLeased(guard, created, lease);
    guard.commit();
    guard.close();
    Thread renewing = Threads.start("lease", () -> keepRenewing(created));
    release =
        () -> {
          renewing.interrupt();
          Threads.join(renewing, STOPPING_MILLIS);
        };
  }

  private void keepRenewing(TableName table) {
    try {
      while (true) {
        Thread.sleep(lease.toMillis() / RENEWALS_PER_LEASE);
        renew(table);
      }
    } catch (InterruptedException closed) {
      Thread.currentThread().interrupt();
    }
  }

  /** A lock that keeps this out keeps out a sweep too. */
  private void renew(TableName table) {
    try (Session session = sessions.begin()) {
      session.execute("LOCK TABLE " + table.sql() + " IN SHARE UPDATE EXCLUSIVE MODE NOWAIT");
      Scratch.markLeased(session, table, lease);
      session.commit();
    } catch (DbError e) {
      LOG.debug("Could not renew the lease on {}", table, e);
    }
  }

  @Override
  public void close() {
    Runnable once = release;
    release = () -> {};
    try {
      once.run();
    } catch (DbError e) {
      LOG.debug("Could not release {}", name, e);
    }
    guard.close();
    if (name != null) {
      Scratch.drop(sessions, name);
    }
    sessions.close();
  }
}
