package dev.sluice.internal.catalog;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.SystemPath;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;

/**
 * Where a load is going, as far as can be known before the table is locked.
 *
 * @param name the table's full name, whether or not it exists
 * @param leftovers tables of this role that are named like scratch tables
 * @param lockSlots the size of the server's shared lock table
 */
public record TableContext(
    TableName name, Set<Fact> facts, List<String> leftovers, long lockSlots) {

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
    /** A new logged table in the table's schema would be sent to subscribers. */
    PUBLISHES_NEW_TABLES,
    /** The database's owner could read, and so dump, a new table of this role in that schema. */
    OWNER_READS_NEW_TABLES,
    EVENT_TRIGGERS,
    TIMESCALE,
    CITUS,
    MONEY_HAS_POINT,
    CHECKS_CLIENT
  }

  /** Finds the tables, and the schema that a new one would be in, for the next query. */
  private static final String RESOLVE =
      """
      SELECT pg_catalog.set_config('sluice.tables', ARRAY(
               SELECT coalesce(pg_catalog.to_regclass(folded), pg_catalog.to_regclass(verbatim), 0)::pg_catalog.oid
               FROM ROWS FROM (pg_catalog.unnest(?::pg_catalog.text[]), pg_catalog.unnest(?::pg_catalog.text[]))
                 WITH ORDINALITY AS written(folded, verbatim, nth) ORDER BY nth)::pg_catalog.text, true),
        pg_catalog.set_config('sluice.schema', coalesce(
          CASE WHEN ? THEN pg_catalog.current_schema()::pg_catalog.text ELSE ? END, ''), true)
      """;

  private static final String QUERY =
      """
      WITH ledger AS (
        SELECT c.oid, c.relnamespace FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
        WHERE n.nspname = 'sluice_state' AND c.relname IN ('ledger', 'unlogged_ledger'))
      SELECT nth, coalesce(n.nspname::text, current_setting('sluice.schema')) AS schema, c.relname,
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
        EXISTS (SELECT FROM pg_publication WHERE puballtables) OR %s AS publishes_new_tables,
        (SELECT pg_has_role(datdba, current_user, 'USAGE')
           OR pg_has_role(datdba, to_regrole('pg_read_all_data'), 'USAGE')
           OR EXISTS (SELECT FROM pg_default_acl, aclexplode(defaclacl)
                      WHERE pg_get_userbyid(defaclrole) = current_user AND defaclobjtype = 'r'
                        AND defaclnamespace IN (0, n.oid) AND privilege_type = 'SELECT'
                        AND (grantee = 0 OR pg_has_role(datdba, grantee, 'USAGE')))
         FROM pg_database WHERE datname = current_database()) AS owner_reads_new_tables,
        EXISTS (SELECT FROM pg_event_trigger WHERE evtenabled <> 'D') AS event_triggers,
        EXISTS (SELECT FROM pg_extension WHERE extname = 'timescaledb') AS timescale,
        EXISTS (SELECT FROM pg_extension WHERE extname = 'citus') AS citus,
        1.5::money::text LIKE '%%1.5%%' AS money_has_point,
        current_setting('client_connection_check_interval', true) = '0' AND version() ILIKE '%%linux%%'
          AS checks_client,
        current_setting('max_locks_per_transaction')::bigint
          * (current_setting('max_connections')::int + current_setting('max_prepared_transactions')::int) AS lock_slots,
        ARRAY(SELECT oid::regclass::text FROM pg_class
              WHERE relname LIKE 'sluice\\_scratch\\_%%' AND relkind = 'r' AND pg_has_role(relowner, 'USAGE'))
          AS leftovers
      FROM unnest(current_setting('sluice.tables')::oid[]) WITH ORDINALITY AS wanted(rel, nth)
        LEFT JOIN pg_class c ON c.oid = rel
        LEFT JOIN pg_namespace n
          ON n.oid = coalesce(c.relnamespace, (SELECT oid FROM pg_namespace WHERE nspname = current_setting('sluice.schema')))
      ORDER BY nth
      """;

  /** Finds the table as SQL would, or else by the very letters written. */
  public static TableContext find(Session session, String written) {
    return find(session, List.of(written)).getFirst();
  }

  /** Finds tables whose names have the same schema, or none. */
  public static List<TableContext> find(Session session, List<String> written) {
    List<TableName> folded = written.stream().map(TableName::folded).toList();
    String schema = folded.getFirst().schema();
    boolean recent = session.majorVersion() >= 15;
    String published = recent ? "n.oid IN (SELECT pnnspid FROM pg_publication_namespace)" : "false";
    String maySilence =
        recent
            ? "has_parameter_privilege('session_replication_role', 'SET')"
            : "current_setting('is_superuser')::bool";
    return SystemPath.selectAfter(
        session,
        RESOLVE,
        QUERY.formatted(maySilence, published),
        results -> {
          results.next(ResultSet::getRow);
          return results.next(row -> read(row, folded.get(row.getInt("nth") - 1)));
        },
        folded.stream().map(TableName::sql).toArray(String[]::new),
        written.stream().map(name -> TableName.verbatim(name).sql()).toArray(String[]::new),
        schema.isEmpty(),
        schema);
  }

  private static TableContext read(ResultSet row, TableName folded) throws SQLException {
    return new TableContext(
        new TableName(
            row.getString("schema"), requireNonNullElse(row.getString("relname"), folded.table())),
        Rows.flags(row, Fact.class),
        Rows.strings(row, "leftovers"),
        row.getLong("lock_slots"));
  }

  /**
   * Says whether a new table may be committed under another name while it is filled. Subscribers
   * and event triggers would see that name, and a dump fails on a table that it cannot read.
   */
  public boolean mayHideNewTable() {
    return has(Fact.OWNER_READS_NEW_TABLES)
        && !has(Fact.PUBLISHES_NEW_TABLES)
        && !has(Fact.EVENT_TRIGGERS);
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

  public TableContext withName(TableName other) {
    return new TableContext(other, facts, leftovers, lockSlots);
  }
}
