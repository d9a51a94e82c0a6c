package dev.sluice.internal.catalog;

import dev.sluice.internal.db.Channel;
import dev.sluice.internal.db.Results;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Asks a question about one table of many at once. The server takes longer to plan a catalog query
 * than to answer it.
 */
final class EachTable {
  private EachTable() {}

  /**
   * Returns a query with one parameter, an array of tables.
   *
   * @param query is about the table {@code wanted.rel}
   * @param order that of one table's rows, by the query's output columns
   */
  static String query(String query, String order) {
    return "SELECT wanted.nth, answer.* FROM unnest(?::regclass[]) WITH ORDINALITY AS wanted(rel, nth),"
        + (" LATERAL (" + query + ") AS answer ORDER BY " + order);
  }

  /** Returns the next query's rows, table by table. */
  static <R> List<List<R>> rows(Results results, int tables, Channel.RowMapper<R> mapper)
      throws SQLException {
    List<List<R>> rows = Stream.<List<R>>generate(ArrayList::new).limit(tables).toList();
    results.next(row -> rows.get(row.getInt("nth") - 1).add(mapper.map(row)));
    return rows;
  }
}
