package dev.sluice.internal.db;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Lets another thread fail a channel's present or next exchange, once. The exchanges that end a
 * transaction, or undo a part of it, are never cancelled, and what was decided before one of them
 * has no effect after it.
 */
final class Interrupter {
  private static final Set<String> CANCELLED_OR_ABORTED = Set.of("57014", "25P02");
  private static final Pattern COMMITS = Pattern.compile("(?:^|;)\\s*COMMIT\\b");
  private static final Pattern SAVES_OR_UNDOES =
      Pattern.compile("(?:^|;)\\s*(SAVEPOINT|ROLLBACK)\\b");

  enum Exchange {
    WORK,
    /** Fails before it is sent, or not at all. */
    COMMIT,
    /** Drops an interruption that has not been thrown yet. */
    ROLLBACK,
    /** Leaves it for the rollback that follows. */
    CANCEL_COPY;

    /** Statements that roll back only to a savepoint of their own are ordinary work. */
    static Exchange of(String sql) {
      Matcher first = SAVES_OR_UNDOES.matcher(sql);
      if (first.find() && first.group(1).equals("ROLLBACK")) {
        return ROLLBACK;
      }
      return COMMITS.matcher(sql).find() ? COMMIT : WORK;
    }
  }

  private @Nullable Exchange underWay;
  private @Nullable SQLException pending;
  private long rollbacks;
  private boolean committed;

  <R> R run(Exchange exchange, Connection connection, Channel.Call<R> call) throws SQLException {
    enter(exchange);
    try {
      return call.on(connection);
    } catch (SQLException e) {
      throw explain(e);
    } finally {
      leave();
    }
  }

  /** Waits while an interruption is being delivered, so that its cancel cannot hit this one. */
  private synchronized void enter(Exchange exchange) throws SQLException {
    if (pending != null && (exchange == Exchange.WORK || exchange == Exchange.COMMIT)) {
      SQLException reason = pending;
      pending = null;
      throw reason;
    }
    underWay = exchange;
  }

  /** Returns the error to throw for one that an exchange met. */
  private synchronized SQLException explain(SQLException error) {
    SQLException reason = pending;
    if (reason == null
        || underWay == Exchange.CANCEL_COPY
        || !CANCELLED_OR_ABORTED.contains(String.valueOf(error.getSQLState()))) {
      return error;
    }
    pending = null;
    return reason;
  }

  private synchronized void leave() {
    if (underWay == Exchange.ROLLBACK) {
      rollbacks++;
      pending = null;
    }
    committed |= underWay == Exchange.COMMIT;
    underWay = null;
  }

  synchronized long rollbacks() {
    return rollbacks;
  }

  synchronized boolean isCommitted() {
    return committed;
  }

  /**
   * Has the server abort the work too, which frees its locks however long the channel's own thread
   * takes to notice. A cancel can come too early or too late, so call again until they are free.
   *
   * @param rollbacksSeen {@link #rollbacks} from before the reason was found
   * @param cancel cancels the running statement, and returns once the server has been told
   * @param abort aborts the work over the channel's own connection, which is idle meanwhile
   */
  synchronized void interrupt(
      long rollbacksSeen, SQLException reason, Runnable cancel, Runnable abort) {
    if (!committed
        && rollbacks == rollbacksSeen
        && (underWay == null || underWay == Exchange.WORK)) {
      pending = reason;
      (underWay == null ? abort : cancel).run();
    }
  }
}
