package dev.sluice.internal.table;

import static java.util.Objects.requireNonNull;

import dev.sluice.internal.catalog.Column;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.catalog.TableInfo.Trait;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.Sql;
import dev.sluice.internal.db.SystemPath;
import java.util.Optional;

/**
 * A column that a sequence numbers, and the SQL that finds the furthest id that a load stored in
 * it.
 *
 * @param readable whether the role may read the column
 * @param showsWriters whether it sees every row, and which transaction wrote it
 * @param searchBytes the cost of a search before the load, as bytes to read; 0 if an index serves
 */
record NumberedColumn(
    TableInfo table,
    Column column,
    Sequence sequence,
    boolean readable,
    boolean showsWriters,
    long searchBytes) {

  private static final String QUERY =
      """
      SELECT %s, has_column_privilege(attrelid, attnum, 'SELECT') AS readable,
        has_table_privilege(attrelid, 'SELECT') AS wholly_readable,
        EXISTS (SELECT FROM pg_index JOIN pg_class i ON i.oid = indexrelid JOIN pg_am am ON am.oid = i.relam
                WHERE indrelid = attrelid AND indkey[0] = attnum AND indisvalid AND indpred IS NULL AND amname = 'btree')
          AS indexed,
        pg_relation_size(attrelid) + (SELECT coalesce(sum(pg_relation_size(relid)), 0) FROM pg_partition_tree(attrelid)
                                      WHERE level > 0) AS bytes
      FROM pg_sequence JOIN pg_class s ON s.oid = seqrelid, pg_attribute
      WHERE seqrelid::regclass::text = ? AND attrelid = ?::oid AND attname = ?
      """
          .formatted(Sequence.COLUMNS);

  /** A search plans and locks each partition and index. Beyond these, an index does not save it. */
  private static final int MOST_RELATIONS = 128;

  private static final long BYTES_PER_RELATION = 1 << 18;

  /**
   * A frozen row keeps its writer's id, which can wrap round to look recent. Ids this far beyond
   * the last finished transaction are taken for such.
   */
  private static final int MOST_OPEN_TRANSACTIONS = 1_000_000;

  /** Is empty if the role may not move the sequence. */
  static Optional<NumberedColumn> read(Session session, TableInfo table, Column column) {
    String name = requireNonNull(column.sequence());
    long endOfType =
        switch (column.type().receiver()) {
          case "int2recv" -> Short.MAX_VALUE;
          case "int4recv" -> Integer.MAX_VALUE;
          default -> Long.MAX_VALUE;
        };
    boolean local =
        !table.is(Trait.VIEW) && !table.is(Trait.FOREIGN) && !table.is(Trait.DISTRIBUTED);
    return SystemPath.select(
            session,
            QUERY,
            results ->
                results.next(row ->
                    new NumberedColumn(
                        table,
                        column,
                        Sequence.read(row, name, endOfType),
                        row.getBoolean("readable"),
                        local && row.getBoolean("wholly_readable") && !table.is(Trait.ROW_SECURITY),
                        !local
                            ? Long.MAX_VALUE / 4
                            : row.getBoolean("indexed") && table.relations() <= MOST_RELATIONS
                                ? 0
                                : row.getLong("bytes") + table.relations() * BYTES_PER_RELATION)),
            name,
            table.oid(),
            column.name())
        .stream()
        .filter(found -> found.sequence().isMovable())
        .findFirst();
  }

  boolean isIndexed() {
    return searchBytes == 0;
  }

  /** Returns SQL for the furthest id that was sent, or for NULL. */
  String furthest(SentIds sent) {
    return sent.isEmpty()
        ? "NULL"
        : Long.toString(sequence.ascends() ? sent.greatest() : sent.least());
  }

  /**
   * Returns a query for the furthest id that the sequence has yet to pass, among the rows written
   * since the transaction {@code since} began, which is SQL.
   */
  String search(SentIds sent, String since) {
    String id = Sql.name(column.name());
    // A trigger may store another id than was sent.
    SentIds span =
        sent.complete() && !table.is(Trait.TRIGGERS)
            ? sent
            : new SentIds(sequence.min(), sequence.max(), false);
    String written =
        "age(xmin) BETWEEN (SELECT age(pg_snapshot_xmax(pg_current_snapshot())::xid) - %s) AND (SELECT age((%s)::xid))"
            .formatted(MOST_OPEN_TRANSACTIONS, since);
    String rows =
        "FROM %1$s WHERE %2$s BETWEEN %3$s AND %4$s AND %2$s %5$s %6$s AND %7$s %5$s %6$s AND %8$s"
            .formatted(
                table.sql(),
                id,
                span.least(),
                span.greatest(),
                sequence.reaches(),
                sequence.position(),
                furthest(span),
                showsWriters ? written : "true");
    return isIndexed()
        ? "SELECT %1$s %2$s ORDER BY %1$s %3$s LIMIT 1"
            .formatted(id, rows, sequence.ascends() ? "DESC" : "ASC")
        : "SELECT %s(%s) %s".formatted(sequence.ascends() ? "max" : "min", id, rows);
  }
}
