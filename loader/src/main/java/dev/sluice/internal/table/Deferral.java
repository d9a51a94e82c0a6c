package dev.sluice.internal.table;

import static java.util.Objects.requireNonNull;

import dev.sluice.internal.base.Words;
import dev.sluice.internal.catalog.Constraint;
import dev.sluice.internal.catalog.Site;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.catalog.TableInfo.Trait;
import dev.sluice.internal.db.Backoff;
import dev.sluice.internal.db.DbError;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.Sql;
import dev.sluice.internal.mapping.TableSettings;
import dev.sluice.options.Defer;
import dev.sluice.options.Mode;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Builds indexes, and checks foreign keys, once after the rows instead of for each. It all happens
 * inside the load's transaction and under an exclusive lock, so a crash leaves the table as it was.
 */
public final class Deferral {
  public static final Deferral NONE = new Deferral(List.of(), List.of(), List.of());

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

  private final List<Dropped> indexes;
  private final List<Dropped> droppedKeys;
  private final List<Constraint> silencedKeys;

  private Deferral(
      List<Dropped> indexes, List<Dropped> droppedKeys, List<Constraint> silencedKeys) {
    this.indexes = indexes;
    this.droppedKeys = droppedKeys;
    this.silencedKeys = silencedKeys;
  }

  /**
   * Decides what to defer, and takes the locks for it. By default, a table that turns out to be in
   * use is simply loaded the ordinary way.
   *
   * @param patience how to wait for a lock that the user asked for; null to take no lock at all
   */
  public static Deferral choose(
      Session session,
      Site site,
      TableInfo table,
      TableSettings settings,
      boolean large,
      @Nullable Backoff patience,
      Consumer<String> notices) {
    Defer defer = settings.defer;
    boolean asked = defer == Defer.INDEXES || defer == Defer.ALL;
    boolean replacing = settings.mode == Mode.REPLACE;
    if (settings.mode.usesKey() || !(asked || large)) {
      return NONE;
    } else if (!suits(site, table, defer)) {
      if (asked && table.is(Trait.CONSTRAINED)) {
        notices.accept("Nothing is deferred: that takes an ordinary table that this role owns.");
      }
      return NONE;
    }
    boolean empty = replacing || isEmpty(session, table);
    Deferral deferral = empty || asked ? find(session, site, table, defer, empty) : NONE;
    if (asked && !deferral.isNothing()) {
      notices.accept(
          "Deferring locks "
              + String.join(" and ", deferral.locks(table))
              + " against all readers and writers until the load ends.");
    }
    if (patience == null || deferral.isNothing()) {
      return deferral;
    } else if (asked) {
      Locks.requireExclusive(session, deferral.locks(table), patience, notices);
      return find(session, site, table, defer, replacing || isEmpty(session, table));
    }
    return replacing || Locks.lockIf(session, table.sql(), () -> isEmpty(session, table))
        ? deferral
        : NONE;
  }

  /**
   * Says whether the table is of a kind, and the role has the rights, for anything to be deferred.
   */
  private static boolean suits(Site site, TableInfo table, Defer defer) {
    // Triggers may look rows up by an index, and event triggers would see, or replicate, the DDL.
    boolean watched = table.is(Trait.TRIGGERS) || site.has(Site.Fact.EVENT_TRIGGERS);
    return defer != Defer.NONE
        && table.is(Trait.PLAIN)
        && table.is(Trait.OWNED)
        && table.is(Trait.CONSTRAINED)
        && Stream.of(Trait.INHERITED, Trait.DISTRIBUTED, Trait.ROW_SECURITY).noneMatch(table::is)
        && !(watched && defer == Defer.AUTO);
  }

  public static boolean isEmpty(Session session, TableInfo table) {
    return session.holds("NOT EXISTS (SELECT FROM " + table.only() + ")");
  }

  /**
   * Works out what can be deferred. With {@code empty}, every row in the table will be the load's.
   */
  private static Deferral find(
      Session session, Site site, TableInfo table, Defer defer, boolean empty) {
    List<Dropped> indexes = list(session, INDEXES, table, false);
    // Replica mode silences every trigger, including those that recheck a deferrable index.
    boolean silences =
        defer != Defer.INDEXES
            && empty
            && site.has(Site.Fact.MAY_SILENCE_TRIGGERS)
            && !table.is(Trait.TRIGGERS)
            && !table.is(Trait.RULES)
            && indexes.stream().allMatch(index -> index.immediate() || index.droppable())
            && table.foreignKeys().stream()
                .allMatch(key -> requireNonNull(key.parent()).lockable());
    List<Dropped> keys =
        defer == Defer.ALL && !silences ? list(session, FOREIGN_KEYS, table, true) : List.of();
    return new Deferral(
        indexes.stream().filter(Dropped::droppable).toList(),
        keys.stream().filter(Dropped::droppable).toList(),
        silences ? table.foreignKeys() : List.of());
  }

  private static List<Dropped> list(Session session, String sql, TableInfo table, boolean keys) {
    return session.jdbi(
        handle ->
            handle
                .select(sql, table.oid())
                .map(
                    (row, context) ->
                        new Dropped(
                            row.getString("drop"),
                            row.getString("restore"),
                            row.getString("tablespace"),
                            row.getBoolean("droppable"),
                            row.getBoolean("immediate"),
                            keys ? row.getString("parent") : ""))
                .list());
  }

  public boolean isNothing() {
    return indexes.isEmpty() && droppedKeys.isEmpty() && silencedKeys.isEmpty();
  }

  /** Returns the tables that must be locked exclusively. */
  private List<String> locks(TableInfo table) {
    return Stream.concat(Stream.of(table.sql()), droppedKeys.stream().map(Dropped::parent))
        .distinct()
        .toList();
  }

  public String describe() {
    int keys = droppedKeys.size() + silencedKeys.size();
    String built = indexes.size() + (indexes.size() == 1 ? " index" : " indexes") + " built";
    String checked = Words.count(keys, "foreign key") + " checked";
    return (keys == 0 ? built : indexes.isEmpty() ? checked : built + " and " + checked)
        + " after the rows";
  }

  public void begin(Session session) {
    Stream.concat(droppedKeys.stream(), indexes.stream())
        .forEach(object -> session.execute(object.drop()));
    if (!silencedKeys.isEmpty()) {
      session.setOnce(Map.of("session_replication_role", "replica"));
    }
  }

  /** Throws a {@link DbError} about a row, with no line, if the rows break a constraint. */
  public void finish(Session session, TableInfo table, Consumer<String> phase) {
    if (isNothing()) {
      return;
    } else if (!silencedKeys.isEmpty()) {
      session.setOnce(Map.of("session_replication_role", "origin"));
      phase.accept("checking foreign keys");
      silencedKeys.forEach(key -> check(session, table, key));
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

  /**
   * Locks each parent row as the row-by-row check would, so that none can be deleted before we
   * commit.
   */
  private static void check(Session session, TableInfo table, Constraint key) {
    Constraint.Parent parent = requireNonNull(key.parent());
    String orphans =
        """
        (WITH child AS MATERIALIZED (SELECT DISTINCT %s FROM %s WHERE %s)
         SELECT (SELECT count(*) FROM child)
           <> (SELECT count(*) FROM (SELECT FROM child JOIN %s AS parent ON %s FOR KEY SHARE OF parent) AS found))
        """
            .formatted(
                Sql.names(key.columns()),
                table.only(),
                key.needsParent(),
                parent.from(),
                key.references("child"));
    if (session.holds(orphans)) {
      throw new DbError(
          new SQLException(
              "a row violates the foreign key " + key.name(), DbError.FOREIGN_KEY_VIOLATION));
    }
  }
}
