package dev.sluice.internal.ledger;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Message;
import dev.sluice.internal.db.Backend;
import dev.sluice.internal.db.Backoff;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.Sql;
import dev.sluice.internal.db.SystemPath;
import java.time.Duration;

/** The advisory lock by which a load's sessions show that it is running. */
public record LoadLock(long key) {
  private static final Duration DYING_SESSIONS = Duration.ofSeconds(3);

  /**
   * Makes sure that no other session is at work on this load, and has each later transaction of the
   * session hold the lock. A killed run's sessions may linger briefly.
   */
  public void claim(Session session, Runnable checkpoint) {
    var backoff = new Backoff(DYING_SESSIONS, checkpoint);
    String share = "pg_catalog.pg_advisory_xact_lock_shared(" + key + ")";
    String alone =
        "DO %s; SAVEPOINT sluice; SELECT pg_catalog.pg_try_advisory_xact_lock(%s); ROLLBACK TO sluice; RELEASE sluice"
            .formatted(Sql.literal("BEGIN PERFORM " + share + "; END"), Long.toString(key));
    session.setPreamble("SELECT " + share);
    while (!session.query(alone, row -> row.getBoolean(1)).get(0)) {
      if (!backoff.pause()) {
        throw runningElsewhere(session);
      }
    }
  }

  public Failure runningElsewhere(Session session) {
    String where =
        SystemPath.text(
            session,
            "SELECT ', in ' || pg_catalog.string_agg(DISTINCT "
                + Backend.DESCRIPTION
                + ", ' and ') FROM pg_catalog.pg_locks l JOIN pg_catalog.pg_stat_activity b USING (pid)"
                + " WHERE locktype = 'advisory' AND pid <> pg_catalog.pg_backend_pid() AND classid::bigint << 32 | objid::bigint = "
                + key);
    return new Failure(
        "The same load is already running elsewhere" + where + ".",
        Message.of(
            "Let it finish, or stop it and run this again. To load the input a second time, give it its own --load-id."));
  }
}
