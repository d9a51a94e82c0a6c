package dev.sluice.internal.table;

import dev.sluice.internal.db.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;

/**
 * A sequence, and the SQL that moves it forward by whole steps.
 *
 * @param min the least id that concerns it
 * @param max the greatest
 */
record Sequence(
    long oid, String name, long start, long step, long min, long max, long cache, Rights rights) {

  /** The columns that {@link #read} needs, from pg_sequence joined with pg_class. */
  static final String COLUMNS =
      """
      seqrelid::bigint, seqstart, seqincrement, seqmin, seqmax, seqcache,
      has_sequence_privilege(seqrelid, 'SELECT') AND has_schema_privilege(relnamespace, 'USAGE') AS may_select,
      has_sequence_privilege(seqrelid, 'USAGE') AS may_use, has_sequence_privilege(seqrelid, 'UPDATE') AS may_set
      """;

  /**
   * Between reading a sequence and setting it, an application may draw past the new value, which
   * would then set it back. So a gap that it could cross in that instant is closed by drawing.
   */
  private static final long FEWEST_STEPS_TO_SET = 10_000;

  record Rights(boolean select, boolean use, boolean set) {}

  /**
   * An id at the very end of the column's type is a placeholder, such as for "unknown". Following
   * it would leave no value for the application.
   */
  static Sequence read(ResultSet row, String name, long endOfType) throws SQLException {
    return new Sequence(
        row.getLong("seqrelid"),
        name,
        row.getLong("seqstart"),
        row.getLong("seqincrement"),
        Math.max(row.getLong("seqmin"), -endOfType),
        Math.min(row.getLong("seqmax"), endOfType - 1),
        row.getLong("seqcache"),
        new Rights(
            row.getBoolean("may_select"), row.getBoolean("may_use"), row.getBoolean("may_set")));
  }

  boolean isMovable() {
    return rights.use() || rights.set();
  }

  boolean ascends() {
    return step > 0;
  }

  /** Returns the operator for "is at or beyond", in the direction in which it counts. */
  String reaches() {
    return ascends() ? ">=" : "<=";
  }

  /** Returns SQL for where it stands, or for where it starts if the role cannot tell. */
  String position() {
    return rights.select()
        ? "(SELECT last_value FROM " + name + ")"
        : "(SELECT coalesce(" + lastDrawn() + ", " + start + "))";
  }

  private String lastDrawn() {
    return rights.use() ? "pg_sequence_last_value(" + regclass() + ")" : "NULL";
  }

  private String regclass() {
    return Sql.literal(Long.toString(oid)) + "::regclass";
  }

  /**
   * Returns statements that leave its next value beyond {@code id}, which is SQL and may be NULL.
   * Loads take turns, so that none sets it back behind another. A role that may only draw from it
   * draws at most {@code mostDraws} values.
   */
  String movePast(String id, long mostDraws) {
    String state =
        rights.select()
            ? "SELECT last_value, is_called FROM " + name
            : "SELECT coalesce(%s, CASE WHEN id %s %s THEN nextval(%s) END) AS last_value, true AS is_called"
                .formatted(lastDrawn(), reaches(), start, regclass());
    return """
    SELECT pg_advisory_xact_lock('pg_sequence'::regclass::int, %1$s::int);
    SELECT CASE
      WHEN steps < is_called::int THEN NULL
      WHEN steps > %2$s AND %3$s THEN setval(%1$s, (last_value + steps * %4$s)::bigint)
      WHEN steps <= %5$s THEN (
        SELECT drawn FROM (SELECT nextval(%1$s) AS drawn, generate_series(0, steps::bigint + %6$s)) AS draws
        WHERE (id - drawn) / %4$s < 1 LIMIT 1) END
    FROM (SELECT (%7$s)::numeric AS id) AS loaded, LATERAL (%8$s) AS state,
      floor((id - last_value) / %4$s) AS steps
    """
        .formatted(
            regclass(), FEWEST_STEPS_TO_SET, rights.set(), step, mostDraws, cache, id, state);
  }
}
