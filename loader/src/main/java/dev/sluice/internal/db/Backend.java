package dev.sluice.internal.db;

/**
 * One transaction on the server.
 *
 * @param pooled whether a pooler may hand its process to someone else once the transaction ends
 */
public record Backend(int pid, String transactionStart, boolean pooled) {
  static final String IDENTITY = "pg_backend_pid(), extract(epoch FROM now())::text";

  /** Describes the row "b" of pg_stat_activity to the user. */
  public static final String DESCRIPTION =
      "format('process %s (%s)', b.pid, concat_ws(', ', 'user ' || b.usename, nullif(b.application_name, ''), b.state))";

  /** Returns SQL that ends the process if it is still ours. */
  public String termination() {
    return "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE pid = "
        + pid
        + (pooled
            ? " AND extract(epoch FROM xact_start) = "
            : " AND extract(epoch FROM backend_start) <= ")
        + transactionStart;
  }
}
