package dev.sluice.internal.merge;

import static dev.sluice.internal.db.Builtins.sql;

import dev.sluice.internal.catalog.Column;
import dev.sluice.internal.catalog.Constraint;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.Sql;
import dev.sluice.internal.encode.IntegerShares;
import dev.sluice.internal.value.PgType;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How rows can be dealt out so that equal keys always meet.
 *
 * @param exact the key's columns whose values are equal only if their binary forms are
 * @param byInteger whether that is one integer, dealt so that the server can tell a row's share too
 */
public record KeySplit(List<String> key, List<String> exact, boolean byInteger) {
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
    List<String> columns =
        table.columns().stream()
            .filter(column ->
                key.columns().contains(column.name()) && isExact(column.type(), textIsExact))
            .map(Column::name)
            .toList();
    return columns.isEmpty() ? null : new KeySplit(key.columns(), columns, false);
  }

  /** Returns a split that {@link #isInShare} can repeat on the server, or null if there is none. */
  public static @Nullable KeySplit byInteger(TableInfo table, Constraint key) {
    return key.columns().reversed().stream()
        .filter(name ->
            table.column(name).orElseThrow().type().isInteger()
                && key.keys().stream().allMatch(Constraint.KeyPart::usual))
        .findFirst()
        .map(name -> new KeySplit(key.columns(), List.of(name), true))
        .orElse(null);
  }

  /** Returns the condition for a row "t" to be in a share. The first takes those with a NULL. */
  public String isInShare(int share, int shares) {
    return sql(
        "(coalesce(%s, 0) {=} %s)",
        IntegerShares.sqlOf("t." + Sql.name(exact.getFirst()), shares), share);
  }

  private static boolean isExact(PgType type, boolean textIsExact) {
    return EXACT.contains(type.receiver())
        || (EXACT_UNLESS_ROUNDED.contains(type.receiver()) && type.modifier() < 0)
        || (TEXT.contains(type.receiver()) && textIsExact);
  }
}
