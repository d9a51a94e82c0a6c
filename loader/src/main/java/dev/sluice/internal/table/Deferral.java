package dev.sluice.internal.table;

import dev.sluice.internal.base.Words;
import dev.sluice.internal.catalog.Site;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.catalog.TableInfo.Trait;
import dev.sluice.internal.db.Backoff;
import dev.sluice.internal.db.DbError;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.mapping.TableSettings;
import dev.sluice.options.Defer;
import dev.sluice.options.Mode;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Builds indexes, and checks foreign keys, once after the rows instead of for each. It all happens
 * inside the load's transaction and under an exclusive lock, so a crash leaves the table as it was.
 */
public final class Deferral {
  public static final Deferral NONE = new Deferral(List.of(), List.of(), ForeignKeyCheck.NONE);

  /** Indexes that nothing depends on, with the statements that bring back every property. */
  private static final String INDEXES =
      """
      SELECT CASE WHEN k.oid IS NULL THEN format('DROP INDEX %s', i.indexrelid::regclass)
               ELSE format('ALTER TABLE %s DROP CONSTRAINT %I', i.indrelid::regclass, k.conname) END AS drop,
        concat_ws('; ', pg_get_indexdef(i.indexrelid),
          CASE WHEN k.oid IS NOT NULL THEN format('ALTER TABLE %s ADD CONSTRAINT %I %s USING INDEX %I %s %s',
            i.indrelid::regclass, k.conname, CASE k.contype WHEN 'p' THEN 'PRIMARY KEY' ELSE 'UNIQUE' END, c.relname,
            CASE WHEN k.condeferrable THEN 'DEFERRABLE' END, CASE WHEN k.condeferred THEN 'INITIALLY DEFERRED' END) END,
          'COMMENT ON INDEX ' || i.indexrelid::regclass || ' IS ' || quote_literal(obj_description(c.oid, 'pg_class')),
          'COMMENT ON CONSTRAINT ' || quote_ident(k.conname) || ' ON ' || i.indrelid::regclass || ' IS '
            || quote_literal(obj_description(k.oid, 'pg_constraint')),
          CASE WHEN i.indisclustered THEN format('ALTER TABLE %s CLUSTER ON %I', i.indrelid::regclass, c.relname) END,
          CASE WHEN i.indisreplident
            THEN format('ALTER TABLE %s REPLICA IDENTITY USING INDEX %I', i.indrelid::regclass, c.relname) END,
          (SELECT string_agg(format('ALTER INDEX %s ALTER COLUMN %s SET STATISTICS %s', i.indexrelid::regclass, attnum, attstattarget), '; ')
           FROM pg_attribute WHERE attrelid = c.oid AND attstattarget >= 0)) AS restore,
        coalesce(s.spcname, '') AS tablespace,
        i.indisvalid AND NOT i.indisexclusion AND has_schema_privilege(c.relnamespace, 'CREATE')
          AND (s.oid IS NULL OR has_tablespace_privilege(s.oid, 'CREATE'))
          AND NOT EXISTS (SELECT FROM pg_depend d WHERE d.deptype <> 'i'
            AND ((d.refclassid = 'pg_class'::regclass AND d.refobjid = c.oid)
              OR (d.refclassid = 'pg_constraint'::regclass AND d.refobjid = k.oid)))
          AND NOT EXISTS (SELECT FROM pg_depend d
            WHERE d.classid = 'pg_class'::regclass AND d.objid = c.oid AND d.deptype IN ('e', 'x')) AS droppable,
        i.indimmediate AS immediate
      FROM pg_index i JOIN pg_class c ON c.oid = i.indexrelid
        LEFT JOIN pg_constraint k ON k.conindid = c.oid AND k.conrelid = i.indrelid AND k.contype IN ('p', 'u')
        LEFT JOIN pg_tablespace s ON s.oid = c.reltablespace
      WHERE i.indrelid = ?::oid ORDER BY i.indexrelid
      """;

  private static final String FOREIGN_KEYS =
      """
      SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname) AS drop,
        concat_ws('; ', format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname, pg_get_constraintdef(k.oid)),
          'COMMENT ON CONSTRAINT ' || quote_ident(conname) || ' ON ' || conrelid::regclass || ' IS '
            || quote_literal(obj_description(k.oid, 'pg_constraint'))) AS restore,
        '' AS tablespace, true AS immediate, confrelid::regclass::text AS parent,
        convalidated AND has_table_privilege(confrelid, 'REFERENCES') AND has_table_privilege(confrelid, 'UPDATE, DELETE, TRUNCATE')
          AND NOT EXISTS (SELECT FROM pg_trigger WHERE tgconstraint = k.oid AND tgenabled <> 'O')
          AND NOT EXISTS (SELECT FROM pg_constraint WHERE conparentid = k.oid) AS droppable
      FROM pg_constraint k WHERE conrelid = ?::oid AND contype = 'f' ORDER BY k.oid
      """;

  private static final long BUILD_MEMORY_KB = 256 * 1024;

  private record Dropped(
      String drop,
      String restore,
      String tablespace,
      boolean droppable,
      boolean immediate,
      String parent) {}

  /**
   * Scanning a table for the load's own rows pays while it is at most this many times the input.
   */
  private static final int LARGEST_TABLE_TO_SCAN = 8;

  /**
   * The size of a load.
   *
   * @param large whether it may repay any deferring
   * @param bytes its size, or -1
   */
  public record Size(boolean large, long bytes) {}

  private final List<Dropped> indexes;
  private final List<Dropped> droppedKeys;
  private final ForeignKeyCheck check;

  private Deferral(List<Dropped> indexes, List<Dropped> droppedKeys, ForeignKeyCheck check) {
    this.indexes = indexes;
    this.droppedKeys = droppedKeys;
    this.check = check;
  }

  /**
   * Decides what to defer, and takes the locks for it. By default, a table that turns out to be in
   * use keeps its indexes.
   *
   * @param patience how to wait for a lock that the user asked for; null to take no lock at all
   */
  public static Deferral choose(
      Session session,
      Site site,
      TableInfo table,
      TableSettings settings,
      Size size,
      @Nullable Backoff patience,
      Consumer<String> notices) {
    boolean asked = settings.defer == Defer.INDEXES || settings.defer == Defer.ALL;
    if (settings.defer == Defer.NONE || !table.is(Trait.CONSTRAINED) || !(asked || size.large())) {
      return NONE;
    } else if (!suits(site, table, settings.defer)) {
      if (asked) {
        notices.accept("Nothing is deferred: that takes an ordinary table that this role owns.");
      }
      return NONE;
    }
    Deferral deferral = find(session, site, table, settings, size, true);
    if (asked && deferral.isExclusive()) {
      notices.accept(
          "Deferring locks "
              + String.join(" and ", deferral.locks(table))
              + " against all readers and writers until the load ends.");
    }
    if (patience == null || !deferral.isExclusive()) {
      return deferral;
    } else if (asked) {
      Locks.requireExclusive(session, deferral.locks(table), patience, notices);
      return deferral;
    }
    boolean locked =
        settings.mode == Mode.REPLACE
            || Locks.lockIf(session, table.sql(), () -> isEmpty(session, table));
    return locked ? deferral : find(session, site, table, settings, size, false);
  }

  /**
   * Says whether the table is of a kind, and the role has the rights, for anything to be deferred.
   */
  private static boolean suits(Site site, TableInfo table, Defer defer) {
    // Triggers may look rows up by an index, and event triggers would see, or replicate, the DDL.
    boolean watched = table.is(Trait.TRIGGERS) || site.has(Site.Fact.EVENT_TRIGGERS);
    return table.is(Trait.PLAIN)
        && table.is(Trait.OWNED)
        && Stream.of(Trait.INHERITED, Trait.DISTRIBUTED, Trait.ROW_SECURITY).noneMatch(table::is)
        && !(watched && defer == Defer.AUTO);
  }

  public static boolean isEmpty(Session session, TableInfo table) {
    return session.holds("NOT EXISTS (SELECT FROM " + table.only() + ")");
  }

  private static Deferral find(
      Session session,
      Site site,
      TableInfo table,
      TableSettings settings,
      Size size,
      boolean mayLock) {
    Defer defer = settings.defer;
    boolean empty = settings.mode == Mode.REPLACE || isEmpty(session, table);
    boolean drops = mayLock && !settings.mode.usesKey() && (empty || defer != Defer.AUTO);
    List<Dropped> indexes = list(session, INDEXES, table, false);
    // A deferrable index is rechecked by a trigger too.
    boolean silences =
        defer != Defer.INDEXES
            && ForeignKeyCheck.isPossible(site, table, settings.mode)
            && indexes.stream().allMatch(index -> index.immediate() || (drops && index.droppable()))
            && (empty
                || defer == Defer.ALL
                || settings.mode.usesKey()
                || session.holds(
                    "pg_relation_size("
                        + table.oid()
                        + ") <= "
                        + LARGEST_TABLE_TO_SCAN * size.bytes()));
    List<Dropped> keys =
        defer == Defer.ALL && !silences ? list(session, FOREIGN_KEYS, table, true) : List.of();
    return new Deferral(
        indexes.stream().filter(index -> drops && index.droppable()).toList(),
        keys.stream().filter(Dropped::droppable).toList(),
        !silences
            ? ForeignKeyCheck.NONE
            : empty ? ForeignKeyCheck.ofWholeTable(table) : ForeignKeyCheck.ofOwnRows(table));
  }

  /** Returns this for rows that come from a stage, which has or lacks each key's columns. */
  public Deferral fromStage(TableInfo table, String stage, Predicate<List<String>> hasColumns) {
    if (check.equals(ForeignKeyCheck.ofWholeTable(table))) {
      return this;
    }
    boolean staged = check.keys().stream().allMatch(key -> hasColumns.test(key.columns()));
    return new Deferral(
        indexes,
        droppedKeys,
        staged ? new ForeignKeyCheck(check.keys(), stage) : ForeignKeyCheck.NONE);
  }

  private static List<Dropped> list(Session session, String sql, TableInfo table, boolean keys) {
    return session.select(
        sql,
        results ->
            results.next(
                row ->
                    new Dropped(
                        row.getString("drop"),
                        row.getString("restore"),
                        row.getString("tablespace"),
                        row.getBoolean("droppable"),
                        row.getBoolean("immediate"),
                        keys ? row.getString("parent") : "")),
        table.oid());
  }

  /**
   * Says whether the error only asks for the ordinary way. Its message is a notice for the user.
   */
  public static boolean gaveWay(DbError error) {
    return error.is("55S01");
  }

  public boolean isNothing() {
    return !isExclusive() && check.keys().isEmpty();
  }

  /** Says whether anything is dropped, so that no other session may touch the table. */
  public boolean isExclusive() {
    return !indexes.isEmpty() || !droppedKeys.isEmpty();
  }

  /** Returns the tables that must be locked exclusively. */
  private List<String> locks(TableInfo table) {
    return Stream.concat(Stream.of(table.sql()), droppedKeys.stream().map(Dropped::parent))
        .distinct()
        .toList();
  }

  public String describe() {
    int keys = droppedKeys.size() + check.keys().size();
    String built = indexes.size() + (indexes.size() == 1 ? " index" : " indexes") + " built";
    String checked = Words.count(keys, "foreign key") + " checked";
    return (keys == 0 ? built : indexes.isEmpty() ? checked : built + " and " + checked)
        + " after the rows";
  }

  public void begin(Session session) {
    Stream.concat(droppedKeys.stream(), indexes.stream())
        .forEach(object -> session.execute(object.drop()));
    check.silence(session);
  }

  /** Throws a {@link DbError} about a row, with no line, if the rows break a constraint. */
  public void finish(Session session, Consumer<String> phase) {
    if (!check.keys().isEmpty()) {
      phase.accept("checking foreign keys");
      check.run(session);
    }
    if (!isExclusive()) {
      return;
    }
    session.raiseMemory("maintenance_work_mem", BUILD_MEMORY_KB);
    // A table with trigger events still pending cannot be altered.
    session.checkConstraintsNow();
    for (int index = 0; index < indexes.size(); index++) {
      phase.accept("building index " + (index + 1) + " of " + indexes.size());
      session.setOnce(Map.of("default_tablespace", indexes.get(index).tablespace()));
      session.execute(indexes.get(index).restore());
    }
    for (Dropped key : droppedKeys) {
      phase.accept("checking foreign keys");
      session.execute(key.restore());
    }
  }
}
