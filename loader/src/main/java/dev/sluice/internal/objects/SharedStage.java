package dev.sluice.internal.objects;

import static java.util.stream.Collectors.joining;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.catalog.Catalog;
import dev.sluice.internal.catalog.Column;
import dev.sluice.internal.catalog.Constraint;
import dev.sluice.internal.catalog.Site;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.catalog.TableName;
import dev.sluice.internal.catalog.TimeSettings;
import dev.sluice.internal.db.Backoff;
import dev.sluice.internal.db.Connector;
import dev.sluice.internal.db.DbError;
import dev.sluice.internal.db.Patience;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.Sessions;
import dev.sluice.internal.db.Sql;
import dev.sluice.internal.encode.Wire.Staging;
import dev.sluice.internal.input.ReadSettings;
import dev.sluice.internal.mapping.ColumnMatcher;
import dev.sluice.internal.mapping.TableSettings;
import dev.sluice.internal.merge.Merge;
import dev.sluice.internal.merge.MergeSql;
import dev.sluice.internal.merge.Stage;
import dev.sluice.internal.plan.Compatibility;
import dev.sluice.internal.plan.Planner;
import dev.sluice.internal.plan.RunSettings;
import dev.sluice.internal.table.Aftercare;
import dev.sluice.internal.table.Deferral;
import dev.sluice.internal.table.HeldScratch;
import dev.sluice.internal.table.Locks;
import dev.sluice.internal.table.Replacement;
import dev.sluice.internal.table.Scratch;
import dev.sluice.internal.value.Encoders;
import dev.sluice.internal.value.ZoneOffsets;
import dev.sluice.internal.write.Relay;
import dev.sluice.options.Mode;
import dev.sluice.report.Counts;
import dev.sluice.sink.SluiceException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A stage that other processes write to, and the transaction that merges it. */
public final class SharedStage implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(SharedStage.class);
  private static final long FEWEST_ROWS_TO_DEFER = 100_000;

  private final TableSettings settings;
  private final Sessions sessions;
  private final HeldScratch scratch;
  private final Site site;
  private final TableName name;
  private final Stage stage;
  private final @Nullable Constraint key;

  public SharedStage(Connector connector, TableSettings settings, List<String> names) {
    Compatibility.check(new ReadSettings(), settings, new RunSettings());
    Compatibility.refuse(
        settings.transforms()
            || settings.create
            || settings.before != null
            || settings.after != null,
        "A staged load takes only a table's mode, key and deferring.");
    this.settings = settings;
    scratch = new HeldScratch(connector, LOG::info);
    sessions = scratch.sessions();
    Session session = scratch.guard();
    try {
      site = Site.find(session, settings.name);
      Scratch.sweep(session, site);
      TableInfo table = describe(session);
      var matcher = new ColumnMatcher(table, settings, false);
      List<Column> columns =
          names.stream().map(column -> matcher.named(column, "The input")).toList();
      key =
          settings.mode.usesKey()
              ? MergeSql.keyOf(
                  table,
                  settings.key.stream().map(part -> matcher.named(part, "The key").name()).toList())
              : null;
      requireEnough(table, columns, key);
      name = Scratch.newName(site.name().schema());
      stage = new Stage(name.sql(), new Staging(columns, false, false));
      // A crash empties it, which publishing notices by the count.
      stage.create(session, "UNLOGGED");
      session.execute("ALTER TABLE " + name.sql() + " SET (autovacuum_enabled = false)");
      scratch.publish(name, table);
    } catch (RuntimeException e) {
      scratch.close();
      throw e instanceof Failure failure ? failure.whole() : e;
    }
  }

  private TableInfo describe(Session session) {
    TableInfo table = Catalog.lockAndRead(session, site, "");
    new Planner(site, table, settings, new RunSettings()).check();
    return table;
  }

  private void requireEnough(
      TableInfo table, List<Column> columns, @Nullable Constraint matchedBy) {
    Set<String> given = columns.stream().map(Column::name).collect(Collectors.toSet());
    if (given.size() < columns.size()) {
      throw new Failure(
          "Two of the input's columns are for the same column of " + table.name() + ".", "");
    } else if (matchedBy != null && !given.containsAll(matchedBy.columns())) {
      throw new Failure(
          "The input lacks the key ("
              + String.join(", ", matchedBy.columns())
              + ") by which rows are matched.",
          "");
    }
    for (Column column :
        settings.mode.usesKey() || table.is(TableInfo.Trait.TRIGGERS)
            ? List.<Column>of()
            : table.columns()) {
      if (column.notNull() && column.defaultSql() == null && !given.contains(column.name())) {
        throw new Failure(
            "The input lacks the column "
                + column.name()
                + ", which is NOT NULL and has no default.",
            "");
      }
    }
  }

  public String name() {
    return name.sql();
  }

  public List<Map.Entry<String, String>> columns() {
    return stage.staging().columns().stream()
        .map(column -> Map.entry(column.name(), column.type().names().base()))
        .toList();
  }

  public Counts publish(Map<Long, Long> rowsByAttempt) {
    long rows = rowsByAttempt.values().stream().mapToLong(Long::longValue).sum();
    boolean replacing = settings.mode == Mode.REPLACE;
    try (Session session = sessions.begin()) {
      session.set(TimeSettings.resolve(session, null, null).asSettings(null));

      if (replacing) {
        Replacement.requireRows(rows);
        Locks.requireExclusive(
            session,
            List.of(site.name().sql()),
            new Backoff(Patience.DEFAULT.lock(), () -> {}),
            LOG::info);
      }
      TableInfo table = describe(session);
      Deferral deferral =
          Deferral.choose(
              session,
              site,
              table,
              settings,
              new Deferral.Size(rows >= FEWEST_ROWS_TO_DEFER, -1),
              new Backoff(Patience.DEFAULT.lock(), () -> {}),
              LOG::info);
      if (replacing) {
        Replacement.empty(session, table);
      }
      String won =
          Staging.PLACE
              + " = ANY ("
              + rowsByAttempt.keySet().stream()
                  .map(Object::toString)
                  .collect(joining(",", "'{", "}'::bigint[])"));
      Counts counts =
          key == null && table.whyNotCopy() == null
              ? relay(session, table, deferral, won, rows)
              : merge(session, table, deferral, won, rows);
      sessions.commitAndFindOut(session, new Backoff(Patience.DEFAULT.silence(), () -> {}));
      care(table, counts);
      return counts;
    } catch (Failure e) {
      throw e.whole();
    } catch (DbError e) {
      throw new SluiceException(site.name() + " refused the rows: " + e.describe(), e.getCause());
    }
  }

  private Counts relay(Session session, TableInfo table, Deferral deferral, String won, long rows) {
    List<Column> columns = stage.staging().columns();
    String names = Sql.names(columns.stream().map(Column::name).toList());
    boolean inOrder = table.is(TableInfo.Trait.TRIGGERS) || table.numbersRows(columns::contains);
    boolean binary =
        columns.stream().allMatch(column -> Encoders.of(column.type(), ZoneOffsets.NONE) != null);
    String query =
        "SELECT "
            + names
            + " FROM "
            + stage.name()
            + " WHERE "
            + won
            + (inOrder ? " ORDER BY " + Staging.ORDINAL : "");
    deferral.begin(session);
    Relay.Moved moved;
    try (Session reader = sessions.begin()) {
      moved = Relay.copy(reader, query, session, table.sql() + " (" + names + ")", binary);
    }
    requireAll(moved.read(), rows);
    deferral.finish(session, LOG::debug);
    return new Counts(moved.stored(), 0, 0, 0, rows - moved.stored(), 0, 0);
  }

  /** The lock keeps out an attempt that lost and is still writing. */
  private Counts merge(Session session, TableInfo table, Deferral deferral, String won, long rows) {
    session.execute(
        "LOCK TABLE "
            + stage.name()
            + "; DELETE FROM "
            + stage.name()
            + " WHERE NOT ("
            + won
            + ")");
    requireAll(session.number("SELECT count(*) FROM " + stage.name()), rows);
    return new Merge(
            session, stage, stage.mergeInto(session, table, settings.mode, key), 1, LOG::debug)
        .runWhole(rows, deferral);
  }

  private static void requireAll(long found, long written) {
    if (found != written) {
      throw new Failure(
          "The stage holds "
              + Words.count(found)
              + " of the "
              + Words.count(written, "row")
              + " written. Did the server restart?",
          "");
    }
  }

  private void care(TableInfo table, Counts counts) {
    try (Session session = sessions.begin()) {
      Aftercare.advanceSequences(
          session, table, columns().stream().map(Map.Entry::getKey).collect(Collectors.toSet()));
      if (Aftercare.needsAnalyze(table, counts, settings.mode == Mode.REPLACE)) {
        Aftercare.analyze(session, table);
      }
      session.commit();
    } catch (DbError e) {
      LOG.warn(
          "The rows are committed, but the sequences or statistics of {} could not be updated",
          table.name(),
          e);
    }
  }

  @Override
  public void close() {
    scratch.close();
  }
}
