package dev.sluice.internal.table;

import static dev.sluice.internal.db.Builtins.sql;

import dev.sluice.internal.catalog.Column;
import dev.sluice.internal.catalog.Rows;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.SystemPath;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A serial or identity column that the input omits, and whose ids the client may draw in place of
 * the column's default.
 *
 * @param sequence the sequence's OID
 * @param epoch changes when the sequence is restarted or altered, or the server is another
 * @param lastDrawn where the sequence stood when this was read, if anything had been drawn
 */
public record OmittedIds(
    Column column, long sequence, long step, String epoch, Optional<Long> lastDrawn) {
  /** An identity column needs no right to its sequence, so the role may well have none. */
  private static final String QUERY =
      """
      SELECT seqrelid::bigint, seqincrement, relfilenode::text,
        CASE WHEN has_sequence_privilege(seqrelid, 'USAGE') THEN pg_sequence_last_value(seqrelid) END
      FROM pg_sequence JOIN pg_class s ON s.oid = seqrelid, pg_attribute a
      WHERE seqrelid::regclass::text = ? AND attrelid = ?::oid AND attname = ?
        AND NOT seqcycle AND relpersistence <> 't' AND has_sequence_privilege(seqrelid, 'USAGE')
        AND (attidentity <> '' OR format('nextval(%L::regclass)', seqrelid::regclass) IN (
          SELECT pg_get_expr(adbin, adrelid) FROM pg_attrdef WHERE adrelid = attrelid AND adnum = attnum))
      """;

  /** The cast fails where storing the id would. */
  private static final String DRAW =
      """
      SELECT CASE WHEN (ids[%1$s]::numeric {-} ids[1]) {=} (%2$s::numeric {*} (%1$s {-} 1)) THEN ids[1:1] ELSE ids END AS ids
      FROM (SELECT ARRAY(SELECT pg_catalog.nextval('%3$s'::pg_catalog.regclass)::%4$s::bigint
        FROM (SELECT pg_catalog.generate_series(1, %1$s)) AS draws) AS ids OFFSET 0) AS drawn
      """;

  /**
   * Returns all the numbered columns that are not given, or none unless it is known that drawing
   * them ahead of the rows gives the same.
   */
  public static List<OmittedIds> of(Session session, TableInfo table, Set<String> given) {
    List<Column> numbered =
        table.columns().stream()
            .filter(column -> column.isNumbered() && !given.contains(column.name()))
            .toList();
    List<OmittedIds> found =
        numbered.stream().flatMap(column -> read(session, table, column).stream()).toList();
    // Another default or a check could ask the sequence for the row's id.
    return !found.isEmpty()
            && found.stream().map(OmittedIds::sequence).distinct().count() == numbered.size()
            && RowCode.of(session, table).plain()
        ? found
        : List.of();
  }

  private static List<OmittedIds> read(Session session, TableInfo table, Column column) {
    String name = column.sequence();
    if (name == null || !column.loadable() || !column.type().isInteger()) {
      return List.of();
    }
    return SystemPath.select(
        session,
        QUERY,
        results ->
            results.next(row ->
                new OmittedIds(
                    column,
                    row.getLong(1),
                    row.getLong(2),
                    String.join(" ", session.server(), row.getString(1), row.getString(3)),
                    Optional.ofNullable(row.getObject(4, Long.class)))),
        name,
        table.oid(),
        column.name());
  }

  /** Says whether the sequence will not give this id again. */
  boolean hasPassed(long id) {
    return lastDrawn.filter(last -> step > 0 ? last >= id : last <= id).isPresent();
  }

  /** Draws so many ids, one by one, since another session may be drawing too. */
  long[] draw(Session session, int count) {
    List<Long> drawn =
        session
            .query(
                sql(DRAW, count, "(" + step + ")", sequence, column.type().names().bare()),
                row -> Rows.longs(row, "ids"))
            .getFirst();
    long[] ids = new long[count];
    // The first stands for all of them if they are consecutive.
    for (int index = 0; index < count; index++) {
      ids[index] = drawn.size() == 1 ? drawn.getFirst() + index * step : drawn.get(index);
    }
    return ids;
  }
}
