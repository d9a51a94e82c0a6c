package dev.sluice.internal.db;

/**
 * One transaction on the server.
 *
 * @param server what tells this server from a standby, a successor and its own next start
 * @param pooled whether a pooler may hand its process to someone else once the transaction ends
 */
public record Backend(String server, int pid, String transactionStart, boolean pooled) {
  /** The SQL for {@link #server}. */
  public static final String SERVER =
      "extract(epoch FROM pg_catalog.pg_postmaster_start_time())::pg_catalog.text";

  static final String IDENTITY =
      SERVER
          + ", pg_catalog.pg_backend_pid(), extract(epoch FROM pg_catalog.now())::pg_catalog.text";

  /** Describes the row "b" of pg_stat_activity to the user. */
  public static final String DESCRIPTION =
      "pg_catalog.format('process %s (%s)', b.pid, pg_catalog.concat_ws(', ', 'user ' || b.usename, nullif(b.application_name, ''), b.state))";

  /**
   * Returns the condition that the row "a" of pg_stat_activity is not at another's work. A pooler
   * passes the process on when the transaction ends, even to the connection that asks.
   */
  String isStillOurs() {
    return pooled
        ? "coalesce(extract(epoch FROM a.xact_start) = " + transactionStart + ", true)"
        : "true";
  }

  /** Returns SQL that ends the process if it is still ours. */
  String termination() {
    return "SELECT pg_catalog.pg_terminate_backend(pid) FROM pg_catalog.pg_stat_activity WHERE pid = "
        + pid
        + (pooled
            ? " AND extract(epoch FROM xact_start) = "
            : " AND extract(epoch FROM backend_start) <= ")
        + transactionStart
        + " AND "
        + SERVER
        + " = "
        + Sql.literal(server);
  }
}
