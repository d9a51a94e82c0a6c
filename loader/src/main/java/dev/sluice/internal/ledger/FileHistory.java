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

/** The files that one table has had. It goes by the table's name, as a dump keeps that. */
public record FileHistory(TableName table) {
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

  /** Takes over the history that the table had under a name that is gone. */
  public void followRename(Session session, TableInfo info) {
    session.execute(
        sql(
            """
            UPDATE sluice_state.files SET target = %1$s WHERE relation {=} '%2$s' AND target {<>} %1$s
              AND NOT EXISTS (SELECT FROM sluice_state.files WHERE target {=} %1$s)
              AND NOT EXISTS (SELECT FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid {=} c.relnamespace
                              WHERE ARRAY[nspname, relname]::pg_catalog.text[] {=} pg_catalog.parse_ident(target))
            """,
            Sql.literal(table.sql()), Long.toString(info.oid())));
  }

  /** Says whether the history is that of an earlier table of this name. */
  public boolean isOfAnother(Session session, long oid) {
    return session.holds(
        sql(
            "EXISTS (SELECT FROM sluice_state.files WHERE target {=} %s AND relation {<>} '%s')",
            Sql.literal(table.sql()), Long.toString(oid)));
  }

  /** Makes the history this table's own, as after a restore. */
  public void adopt(Session session, long oid) {
    session.execute(
        sql(
            "UPDATE sluice_state.files SET relation = '%s' WHERE target {=} %s",
            Long.toString(oid), Sql.literal(table.sql())));
  }

  public void clear(Session session) {
    session.execute(
        sql("DELETE FROM sluice_state.files WHERE target {=} %s", Sql.literal(table.sql())));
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
        INSERT INTO sluice_state.%s (target, relation, %s)
        SELECT ?, ?::bigint::pg_catalog.oid, * FROM unnest(?, ?, ?, ?, ?, ?, ?)
        ON CONFLICT (target, file, sha256) DO UPDATE SET stamp = excluded.stamp RETURNING 1
        """
            .formatted(info.is(TableInfo.Trait.UNLOGGED) ? "unlogged_files" : "files", COLUMNS);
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
