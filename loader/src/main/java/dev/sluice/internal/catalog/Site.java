package dev.sluice.internal.catalog;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.internal.db.Session;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;

/**
 * Where a load is going, as far as can be known before the table is locked.
 *
 * @param name the table's full name, whether or not it exists
 * @param leftovers scratch tables of this role, which a load may have left behind
 * @param cacheBytes the size of the server's shared buffers
 */
public record Site(TableName name, Set<Fact> facts, List<String> leftovers, long cacheBytes) {

  /** Each is a column of the query, by the same name. */
  public enum Fact {
    TABLE_EXISTS,
    TABLE_LOCKABLE,
    MAY_USE_TEMP,
    MAY_CREATE_SCHEMA,
    MAY_SILENCE_TRIGGERS,
    LEDGER_EXISTS,
    LEDGER_USABLE,
    PUBLISHES_ALL_TABLES,
    EVENT_TRIGGERS,
    TIMESCALE,
    CITUS,
    MONEY_HAS_POINT,
    CHECKS_CLIENT
  }

  private static final String QUERY =
      """
      WITH ledger AS (
        SELECT c.oid, c.relnamespace FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
        WHERE n.nspname = 'sluice_state' AND c.relname IN ('ledger', 'unlogged_ledger'))
      SELECT n.nspname, c.relname, current_schema(),
        c.oid IS NOT NULL AS table_exists,
        c.relkind IN ('r', 'p') AND has_table_privilege(c.oid, 'INSERT') AS table_lockable,
        has_database_privilege(current_database(), 'TEMP') AS may_use_temp,
        has_database_privilege(current_database(), 'CREATE') AS may_create_schema,
        %s AS may_silence_triggers,
        EXISTS (TABLE ledger) AS ledger_exists,
        (SELECT count(*) = 2 FROM ledger WHERE has_schema_privilege(relnamespace, 'USAGE')
           AND has_table_privilege(oid, 'SELECT') AND has_table_privilege(oid, 'INSERT')
           AND has_table_privilege(oid, 'DELETE')) AS ledger_usable,
        EXISTS (SELECT FROM pg_publication WHERE puballtables) AS publishes_all_tables,
        EXISTS (SELECT FROM pg_event_trigger WHERE evtenabled <> 'D') AS event_triggers,
        EXISTS (SELECT FROM pg_extension WHERE extname = 'timescaledb') AS timescale,
        EXISTS (SELECT FROM pg_extension WHERE extname = 'citus') AS citus,
        1.5::money::text LIKE '%%1.5%%' AS money_has_point,
        current_setting('client_connection_check_interval', true) = '0' AND version() ILIKE '%%linux%%'
          AS checks_client,
        pg_size_bytes(current_setting('shared_buffers')) AS cache_bytes,
        ARRAY(SELECT oid::regclass::text FROM pg_class
              WHERE relname LIKE 'sluice\\_scratch\\_%%' AND relkind = 'r' AND pg_has_role(relowner, 'USAGE')
                AND obj_description(oid, 'pg_class') = ?) AS leftovers
      FROM (SELECT coalesce(to_regclass(?), to_regclass(?)) AS oid) AS found
        LEFT JOIN pg_class c ON c.oid = found.oid LEFT JOIN pg_namespace n ON n.oid = c.relnamespace
      """;

  /** Marks a table as Sluice's own, to be dropped once no load holds it. */
  public static final String SCRATCH_COMMENT =
      "Scratch table of a Sluice load. Safe to drop when none is running.";

  /** Finds the table as SQL would, or else by the very letters written. */
  public static Site find(Session session, String written) {
    TableName folded = TableName.folded(written);

    String maySilence =
        session.majorVersion() >= 15
            ? "has_parameter_privilege('session_replication_role', 'SET')"
            : "current_setting('is_superuser')::bool";
    return session.select(
        QUERY.formatted(maySilence),
        results -> results.next(row -> read(row, folded)).get(0),
        SCRATCH_COMMENT,
        folded.sql(),
        TableName.verbatim(written).sql());
  }

  private static Site read(ResultSet row, TableName folded) throws SQLException {
    Set<Fact> facts = Rows.flags(row, Fact.class);
    String schema =
        folded.schema().isEmpty()
            ? requireNonNullElse(row.getString("current_schema"), "")
            : folded.schema();
    TableName name =
        facts.contains(Fact.TABLE_EXISTS)
            ? new TableName(row.getString("nspname"), row.getString("relname"))
            : new TableName(schema, folded.table());
    return new Site(name, facts, Rows.strings(row, "leftovers"), row.getLong("cache_bytes"));
  }

  public boolean has(Fact fact) {
    return facts.contains(fact);
  }

  /** Returns SQL that keeps the table's columns as they are until the transaction ends. */
  public String lock() {
    // LOCK needs a right on the whole of an ordinary table; planning an INSERT takes the same lock.
    return has(Fact.TABLE_LOCKABLE) || !has(Fact.TABLE_EXISTS)
        ? "LOCK TABLE ONLY " + name.sql() + " IN ROW EXCLUSIVE MODE"
        : "EXPLAIN INSERT INTO " + name.sql() + " DEFAULT VALUES";
  }

  public Site withName(TableName other) {
    return new Site(other, facts, leftovers, cacheBytes);
  }
}
