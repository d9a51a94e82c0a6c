package dev.sluice.internal.ledger;

import static dev.sluice.internal.db.Builtins.sql;

import dev.sluice.internal.catalog.Rows;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.catalog.TableName;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.Sql;
import dev.sluice.internal.db.SystemPath;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/**
 * The files that one table has had. It is read by the table's name, once {@link #claimName} has
 * made that right.
 */
public record FileHistory(TableName table) {
  private static final String REGISTRY =
      "'sluice_state.files'::pg_catalog.regclass::pg_catalog.oid";
  private static final String COLUMNS = "file, size, sha256, stamp, records, rejected, load";

  /**
   * A load of files that left entries in the ledger.
   *
   * @param records those that it committed
   */
  public record Unfinished(String load, List<String> inputs, long records) {}

  public List<LoadedFile> read(Session session) {
    return SystemPath.select(
        session,
        "SELECT " + COLUMNS + " FROM sluice_state.files WHERE target = ? ORDER BY loaded_at",
        results -> results.next(FileHistory::fileOf),
        table.sql());
  }

  private static LoadedFile fileOf(ResultSet row) throws SQLException {
    return new LoadedFile(
        row.getString(1),
        row.getLong(2),
        row.getString(3),
        row.getString(4),
        row.getLong(5),
        row.getLong(6),
        row.getString(7));
  }

  public List<Unfinished> unfinished(Session session) {
    return SystemPath.select(
        session,
        """
        SELECT load, max(inputs) AS inputs, sum(counts[1] + counts[2] + counts[3] + counts[5]) AS records
        FROM (TABLE sluice_state.ledger UNION ALL TABLE sluice_state.unlogged_ledger) AS entries
        WHERE target = ? GROUP BY load HAVING bool_or(inputs[1] NOT LIKE '#%') ORDER BY min(written)
        """,
        results ->
            results.next(row ->
                new Unfinished(
                    row.getString("load"), Rows.strings(row, "inputs"), row.getLong("records"))),
        table.sql());
  }

  /**
   * Gives a table that has no history a copy of what its name had, and says whether there was any.
   * That is for one that was restored, or built as a copy and swapped in.
   */
  public boolean inherit(Session session, TableInfo info) {
    return session.execute(
            sql(
                """
                INSERT INTO %1$s (relation, target, loaded_at, %2$s) SELECT %3$s, target, loaded_at, %2$s FROM sluice_state.files
                WHERE target {=} %4$s AND NOT EXISTS (SELECT FROM sluice_state.files WHERE %5$s) ON CONFLICT DO NOTHING
                """,
                storeFor(info),
                COLUMNS,
                oid(info.oid()),
                Sql.literal(table.sql()),
                isOf(info.oid())))
        > 0;
  }

  /**
   * Puts the history of the table with this OID under its present name. Any other under that name
   * follows its own table, or is deleted if that is gone.
   *
   * @return whether any was deleted
   */
  public boolean claimName(Session session, long oid) {
    String name = Sql.literal(table.sql());
    session.execute(
        sql(
            """
            UPDATE sluice_state.files SET target = %1$s WHERE %2$s AND target {<>} %1$s;
            UPDATE sluice_state.files SET target = pg_catalog.format('"%%s"."%%s"', pg_catalog.replace(nspname, '"', '""'), pg_catalog.replace(relname, '"', '""'))
            FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid {=} c.relnamespace
            WHERE target {=} %1$s AND relation {=} c.oid AND registry {=} %3$s AND NOT (%2$s)
            """,
            name, isOf(oid), REGISTRY));
    return session.execute(
            sql("DELETE FROM sluice_state.files WHERE target {=} %s AND NOT (%s)", name, isOf(oid)))
        > 0;
  }

  private static String isOf(long oid) {
    return sql("registry {=} %s AND relation {=} %s", REGISTRY, oid(oid));
  }

  private static String oid(long oid) {
    return "'" + oid + "'::pg_catalog.oid";
  }

  private static String storeFor(TableInfo info) {
    return info.is(TableInfo.Trait.UNLOGGED) ? "sluice_state.unlogged_files" : "sluice_state.files";
  }

  /** Waits for any other run that is adding files, and keeps them out until the commit. */
  public void lock(Session session) {
    session.execute(
        "SELECT pg_catalog.pg_advisory_xact_lock(pg_catalog.hashtext('sluice_state.files'), pg_catalog.hashtext(%s))"
            .formatted(Sql.literal(table.sql())));
  }

  /** Adds files. Of one that is there with the same bytes, only the stamp changes. */
  public void add(Session session, TableInfo info, List<LoadedFile> files) {
    String insert =
        """
        INSERT INTO %s (target, relation, %s)
        SELECT ?, ?::bigint::pg_catalog.oid, * FROM unnest(?, ?, ?, ?, ?, ?, ?)
        ON CONFLICT (registry, relation, file, sha256) DO UPDATE SET stamp = excluded.stamp RETURNING 1
        """
            .formatted(storeFor(info), COLUMNS);
    session.prepared(
        insert,
        List.of(
            table.sql(),
            info.oid(),
            texts(files, LoadedFile::name),
            numbers(files, LoadedFile::size),
            texts(files, LoadedFile::hash),
            texts(files, LoadedFile::stamp),
            numbers(files, LoadedFile::records),
            numbers(files, LoadedFile::rejected),
            texts(files, LoadedFile::load)),
        _ -> true);
  }

  private static String[] texts(List<LoadedFile> files, Function<LoadedFile, String> part) {
    return files.stream().map(part).toArray(String[]::new);
  }

  private static long[] numbers(List<LoadedFile> files, ToLongFunction<LoadedFile> part) {
    return files.stream().mapToLong(part).toArray();
  }
}
