package dev.sluice.internal.db;

/** One transaction on the server. Behind a pooler a process id alone could be someone else's. */
public record Backend(int pid, String transactionStart) {
  static final String IDENTITY = "pg_backend_pid(), extract(epoch FROM now())::text";

  /** Describes the row "b" of pg_stat_activity to the user. */
  public static final String DESCRIPTION =
      "format('process %s (%s)', b.pid, concat_ws(', ', 'user ' || b.usename, nullif(b.application_name, ''), b.state))";

  /** Returns SQL that ends this transaction if the server still holds it open. */
  public String termination() {
    return "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE pid = %s AND extract(epoch FROM xact_start)::text = %s"
        .formatted(Integer.toString(pid), Sql.literal(transactionStart));
  }
}
