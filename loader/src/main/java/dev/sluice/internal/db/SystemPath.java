package dev.sluice.internal.db;

import static java.util.Objects.requireNonNullElse;

import java.util.List;

/**
 * Runs queries with only the system's schema on the search path, so that nothing of a user's can
 * stand in for a function, operator, type or table. Rolling back to a savepoint, in the same round
 * trip, restores the user's path: the queries' own writes, settings and locks do not last either.
 */
public final class SystemPath {
  private static final String BEGIN = "SAVEPOINT sluice_path; ";

  /** A query about many tables looks costly enough to be compiled, which would take seconds. */
  private static final String RESTRICT =
      "SET LOCAL search_path = pg_catalog, pg_temp; SET LOCAL jit = off; ";

  /** Ends the queries. After one has failed, it also makes the transaction usable again. */
  public static final String END = "ROLLBACK TO sluice_path; RELEASE sluice_path";

  private SystemPath() {}

  /** Maps the rows of the first query, which is run exactly as written. */
  public static <R> List<R> query(Session session, String sql, Channel.RowMapper<R> mapper) {
    return session.query(BEGIN + RESTRICT + sql + "; " + END, mapper);
  }

  public static boolean holds(Session session, String condition) {
    return query(session, "SELECT " + condition, row -> row.getBoolean(1)).getFirst();
  }

  /** Returns the query's one value, or the empty string for NULL. */
  public static String text(Session session, String sql) {
    return query(session, sql, row -> requireNonNullElse(row.getString(1), "")).getFirst();
  }

  /** Runs queries with bound values. */
  public static <R> R select(
      Session session, String sql, Results.Reader<R> reader, Object... values) {
    return session.select(BEGIN + RESTRICT + sql + "; " + END, reader, values);
  }

  /** As {@link #select}, after a query about the user's own path, which qualifies every name. */
  public static <R> R selectAfter(
      Session session, String onUsersPath, String sql, Results.Reader<R> reader, Object... values) {
    return session.select(BEGIN + onUsersPath + "; " + RESTRICT + sql + "; " + END, reader, values);
  }
}
