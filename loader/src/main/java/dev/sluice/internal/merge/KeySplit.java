package dev.sluice.internal.merge;

import static dev.sluice.internal.db.Builtins.sql;

import dev.sluice.internal.catalog.Column;
import dev.sluice.internal.catalog.Constraint;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.encode.KeyShares;
import dev.sluice.internal.value.PgType;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How rows can be dealt out so that equal keys always meet.
 *
 * @param exact the key's columns whose values are equal only if their binary forms are
 */
public record KeySplit(List<String> key, List<Column> exact) {
  private static final Set<String> EXACT =
      Set.of("int2recv", "int4recv", "int8recv", "uuid_recv", "date_recv", "bytearecv");
  private static final Set<String> EXACT_UNLESS_ROUNDED =
      Set.of("timestamp_recv", "timestamptz_recv");
  private static final Set<String> TEXT = Set.of("textrecv", "varcharrecv");

  /** Returns null if the key has no such column. */
  public static @Nullable KeySplit of(Session session, TableInfo table, Constraint key) {
    if (!key.keys().stream().allMatch(Constraint.KeyPart::usual)) {
      return null;
    }
    boolean textIsExact =
        session.holds(
            sql(
                """
                pg_catalog.getdatabaseencoding() {=} 'UTF8' AND NOT EXISTS (
                  SELECT FROM pg_catalog.pg_index JOIN pg_catalog.pg_collation c ON c.oid {=} ANY (indcollation)
                  WHERE NOT collisdeterministic AND indrelid {=} %s::pg_catalog.oid)
                """,
                table.oid()));
    List<Column> columns =
        table.columns().stream()
            .filter(column ->
                key.columns().contains(column.name()) && isExact(column.type(), textIsExact))
            .toList();
    return columns.isEmpty() ? null : new KeySplit(key.columns(), columns);
  }

  /** Returns the split by those columns that let the server tell a row's share too, if any do. */
  public @Nullable KeySplit knownToServer() {
    List<Column> integers = exact.stream().filter(column -> column.type().isInteger()).toList();
    return integers.isEmpty() ? null : new KeySplit(key, integers);
  }

  public boolean isOneInteger() {
    return key.size() == 1 && exact.getFirst().type().isInteger();
  }

  /**
   * Returns the condition for a row "t" to be in a share, or true if the server cannot tell. The
   * first takes those with a NULL.
   */
  public String isInShare(int share, int shares) {
    if (shares == 1 || !equals(knownToServer())) {
      return Share.WHOLE.condition();
    }
    List<String> values = exact.stream().map(column -> MergeSql.stored("t", column)).toList();
    // The planner takes an equality to hold for few rows, and a coalesce for half of them.
    return sql("coalesce(%s {=} %s, %s)", KeyShares.sqlOf(values, shares), share, share == 0);
  }

  private static boolean isExact(PgType type, boolean textIsExact) {
    return EXACT.contains(type.receiver())
        || (EXACT_UNLESS_ROUNDED.contains(type.receiver()) && type.modifier() < 0)
        || (TEXT.contains(type.receiver()) && textIsExact);
  }
}
