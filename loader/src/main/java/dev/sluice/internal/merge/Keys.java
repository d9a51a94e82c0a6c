package dev.sluice.internal.merge;

import static dev.sluice.internal.db.Builtins.sql;
import static java.util.stream.Collectors.joining;

import dev.sluice.internal.catalog.Constraint;
import dev.sluice.internal.db.Sql;
import dev.sluice.internal.encode.WireFormat.Staging;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** SQL that compares rows as a unique index does. */
final class Keys {
  private Keys() {}

  /** Returns the condition under which the index compares a row with others at all. */
  static String isIndexed(Constraint index) {
    Stream<String> notNull =
        index.nullsDistinct()
            ? index.keys().stream().map(part -> "(" + part.sql() + ") IS DISTINCT FROM NULL")
            : Stream.empty();
    return Stream.concat(Stream.of("(" + index.condition() + ")"), notNull)
        .collect(joining(" AND "));
  }

  /** Returns the clause that puts rows with one key in one partition of a window. */
  static String partition(Constraint index) {
    return index.keys().stream()
        .map(part -> part.cast(part.sql()))
        .collect(joining(", ", "PARTITION BY ", ""));
  }

  /**
   * Returns a query for the ctid of every row that is not the first, or last, with its key.
   *
   * @param only the condition for a row "s" to count
   */
  static String repeats(String rows, Constraint index, String only, boolean lastWins) {
    return sql(
        """
        SELECT ctid FROM (SELECT ctid, pg_catalog.row_number() OVER (%s ORDER BY %s%s) AS n
          FROM %s AS s WHERE %s AND %s) AS ranked WHERE n {>} 1
        """,
        partition(index), Staging.ORDINAL, lastWins ? " DESC" : "", rows, isIndexed(index), only);
  }

  /** Returns the condition under which the table's row has the key of the staged row "s". */
  static String same(Constraint index, String row) {
    return IntStream.range(0, index.keys().size())
        .mapToObj(place -> {
          Constraint.KeyPart part = index.keys().get(place);
          String name = Sql.name(index.columns().get(place));
          String equal =
              String.join(
                  " ", part.cast(row + "." + name), part.equality(), part.cast("s." + part.sql()));
          return index.nullsDistinct()
              ? equal
              : "(%1$s OR %2$s.%3$s IS NULL AND s.%3$s IS NULL)".formatted(equal, row, name);
        })
        .collect(joining(" AND "));
  }
}
