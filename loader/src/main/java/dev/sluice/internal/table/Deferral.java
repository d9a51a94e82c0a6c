package dev.sluice.internal.table;

import dev.sluice.internal.base.Words;
import dev.sluice.internal.catalog.TableContext;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.catalog.TableInfo.Trait;
import dev.sluice.internal.db.Backoff;
import dev.sluice.internal.db.DbError;
import dev.sluice.internal.db.LockWatcher;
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
 * inside the load's transaction, so a crash leaves the table as it was. After any error between
 * {@link #begin} and the commit, the caller rolls back and loads with {@link #NONE}.
 */
public final class Deferral {
  public static final Deferral NONE =
      new Deferral(List.of(), List.of(), ForeignKeyCheck.NONE, null);

  private static final long BUILD_MEMORY_KB = 256 * 1024;

  /**
   * The size of a load.
   *
   * @param large whether it may repay any deferring
   * @param bytes its size, or -1
   */
  public record Size(boolean large, long bytes) {}

  private final List<Rebuildable> indexes;
  private final List<Rebuildable> droppedKeys;
  private final ForeignKeyCheck check;

  /** The lock for {@link #begin} to take, unless the load holds all that it needs. */
  private final @Nullable YieldingLock lock;

  private Deferral(
      List<Rebuildable> indexes,
      List<Rebuildable> droppedKeys,
      ForeignKeyCheck check,
      @Nullable YieldingLock lock) {
    this.indexes = indexes;
    this.droppedKeys = droppedKeys;
    this.check = check;
    this.lock = lock;
  }

  /**
   * Decides what to defer. It takes locks only for a deferral that the user asked for.
   *
   * @param runsUserSql whether --where or --set may read a table, or have a side effect
   * @param patience how to wait for those; null to take none
   */
  public static Deferral choose(
      Session session,
      TableContext context,
      TableInfo table,
      TableSettings settings,
      Size size,
      boolean runsUserSql,
      @Nullable Backoff patience,
      Consumer<String> notices) {
    boolean asked = settings.defer == Defer.INDEXES || settings.defer == Defer.ALL;
    if (settings.defer == Defer.NONE || !table.is(Trait.CONSTRAINED) || !(asked || size.large())) {
      return NONE;
    } else if (!isOrdinaryAndOwned(table)
        || (table.is(Trait.PARTITIONED)
            && !mayRebuildPartitions(session, context, table, settings.mode, size))) {
      if (asked) {
        notices.accept(
            "Nothing is deferred: that takes an ordinary table that this role owns, or a partitioned one that is empty.");
      }
      return NONE;
    } else if (!asked) {
      return runsUserSql ? NONE : automatic(session, context, table, settings, size);
    }
    Deferral deferral = asked(session, context, table, settings, size);
    if (!deferral.isExclusive()) {
      return deferral;
    }
    List<String> tables =
        Stream.concat(Stream.of(table.sql()), deferral.droppedKeys.stream().map(Rebuildable::name))
            .distinct()
            .toList();
    notices.accept(
        "Deferring locks "
            + String.join(" and ", tables)
            + " against all readers and writers until the load ends.");
    if (patience == null) {
      return deferral;
    }
    Locks.requireExclusive(session, tables, patience, notices);
    // Others could still change the indexes while it waited.
    return asked(session, context, table, settings, size);
  }

  private static boolean isOrdinaryAndOwned(TableInfo table) {
    return (table.is(Trait.PARTITIONED) || (table.is(Trait.PLAIN) && !table.is(Trait.INHERITED)))
        && table.is(Trait.OWNED)
        && Stream.of(Trait.DISTRIBUTED, Trait.ROW_SECURITY).noneMatch(table::is);
  }

  private static boolean mayRebuildPartitions(
      Session session, TableContext context, TableInfo table, Mode mode, Size size) {
    return !mode.usesKey()
        && PartitionTree.mayBeRebuilt(session, context, table, mode == Mode.REPLACE, size.bytes());
  }

  /** Defers only what nobody can tell from a plain load. */
  private static Deferral automatic(
      Session session, TableContext context, TableInfo table, TableSettings settings, Size size) {
    // Triggers may look rows up by an index, and event triggers would see, or replicate, the DDL.
    if (table.is(Trait.TRIGGERS) || context.has(TableContext.Fact.EVENT_TRIGGERS)) {
      return NONE;
    }
    DeferralFacts facts = DeferralFacts.of(session, table, settings.mode, size.bytes());
    if (!facts.code().plain() || !facts.roomToSort()) {
      return NONE;
    }
    List<Rebuildable> indexes =
        facts.empty() && facts.mayDropIndexes()
            ? Rebuildable.indexes(session, table).stream()
                .filter(index -> index.builtIn() && !index.identifiesPublishedRows())
                .toList()
            : List.of();
    YieldingLock lock = null;
    if (!indexes.isEmpty() && !facts.locked()) {
      lock = new YieldingLock(table, facts.code().sequences());
      if (!facts.noStandby() || !lock.isLikelyToBeHad(session)) {
        lock = null;
        indexes = List.of();
      }
    }
    if (table.is(Trait.PARTITIONED) && indexes.isEmpty()) {
      // Without a lock on the partitions, one could get a key or a trigger of its own.
      return NONE;
    }
    boolean repays = facts.empty() || settings.mode.usesKey() || facts.quickToScan();
    ForeignKeyCheck check =
        repays && facts.maySilenceTriggers(indexes)
            ? ForeignKeyCheck.of(session, context, table, settings.mode, facts.empty())
            : ForeignKeyCheck.NONE;
    return new Deferral(indexes, List.of(), check, lock);
  }

  private static Deferral asked(
      Session session, TableContext context, TableInfo table, TableSettings settings, Size size) {
    DeferralFacts facts = DeferralFacts.of(session, table, settings.mode, size.bytes());
    List<Rebuildable> indexes =
        facts.mayDropIndexes() ? Rebuildable.indexes(session, table) : List.of();
    if (settings.defer == Defer.INDEXES || (table.is(Trait.PARTITIONED) && indexes.isEmpty())) {
      return new Deferral(indexes, List.of(), ForeignKeyCheck.NONE, null);
    }
    ForeignKeyCheck check =
        !settings.transforms() && facts.maySilenceTriggers(indexes)
            ? ForeignKeyCheck.of(session, context, table, settings.mode, facts.empty())
            : ForeignKeyCheck.NONE;
    // An update may have to cascade through a key from the table to itself.
    List<Rebuildable> keys =
        check.keys().isEmpty()
            ? Rebuildable.foreignKeys(session, table).stream()
                .filter(key -> settings.mode != Mode.UPSERT || key.relation() != table.oid())
                .toList()
            : List.of();
    return new Deferral(indexes, keys, check, null);
  }

  public static boolean isEmpty(Session session, TableInfo table) {
    return session.holds("NOT EXISTS (SELECT FROM " + table.only() + ")");
  }

  /**
   * Says whether the error only asks for the ordinary way. Its message is a notice for the user.
   */
  public static boolean gaveWay(DbError error) {
    return LockWatcher.gaveWay(error);
  }

  /** Keeps the lock until the commit, for a load that could not start again from here on. */
  public static void stopGivingWay(Session session) {
    LockWatcher.end(session);
  }

  /** Returns this for rows that come from a stage, which has or lacks each key's columns. */
  public Deferral fromStage(TableInfo table, String stage, Predicate<List<String>> hasColumns) {
    return new Deferral(indexes, droppedKeys, check.fromStage(stage, hasColumns), lock);
  }

  /** Returns the columns that are each a foreign key to be checked. */
  public List<String> keyColumns() {
    return check.keys().stream()
        .filter(key -> key.columns().size() == 1)
        .map(key -> key.columns().getFirst())
        .toList();
  }

  public boolean isNothing() {
    return !isExclusive() && check.keys().isEmpty();
  }

  /** Says whether anything is dropped, so that no other session may touch the table. */
  public boolean isExclusive() {
    return !indexes.isEmpty() || !droppedKeys.isEmpty();
  }

  public String describe() {
    int keys = droppedKeys.size() + check.keys().size();
    long whole = indexes.stream().filter(index -> !index.isAttached()).count();
    String built = whole + (whole == 1 ? " index" : " indexes") + " built";
    String checked = Words.count(keys, "foreign key") + " checked";
    return (keys == 0 ? built : indexes.isEmpty() ? checked : built + " and " + checked)
        + " after the rows";
  }

  /** From here to the commit, any statement of the session may fail by {@linkplain #gaveWay}. */
  public void begin(Session session) {
    if (lock != null) {
      lock.take(session, indexes);
    }
    Stream.concat(droppedKeys.stream(), indexes.stream())
        .filter(object -> !object.isAttached())
        .forEach(object -> session.executeWithNext(object.drop()));
    check.silence(session);
    if (isExclusive()) {
      session.sendHeld();
    }
  }

  /** Throws a {@link DbError} about a row, with no line, if the rows break a constraint. */
  public void finish(Session session, Consumer<String> phase) {
    finish(session, new SentKeys(List.of()), phase);
  }

  /** The same, given the values that the session's rows have in the {@link #keyColumns}. */
  public void finish(Session session, SentKeys sent, Consumer<String> phase) {
    if (!check.keys().isEmpty()) {
      phase.accept("checking foreign keys");
      check.run(session, sent);
    }
    if (!isExclusive()) {
      return;
    }
    // Other access methods may take it all as shared memory, of which a container has little.
    if (indexes.stream().allMatch(Rebuildable::builtIn)) {
      session.raiseMemory("maintenance_work_mem", BUILD_MEMORY_KB);
    }
    // A table with trigger events still pending cannot be altered.
    session.checkConstraintsNow();
    for (int index = 0; index < indexes.size(); index++) {
      phase.accept("building index " + (index + 1) + " of " + indexes.size());
      session.setOnce(Map.of("default_tablespace", indexes.get(index).tablespace()));
      session.execute(indexes.get(index).restore());
    }
    for (Rebuildable key : droppedKeys) {
      phase.accept("checking foreign keys");
      session.execute(key.restore());
    }
    if (lock != null) {
      Locks.waitAsUsual(session);
      session.sendHeld();
    }
  }
}
