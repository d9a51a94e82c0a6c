package dev.sluice.internal.schema;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.collectingAndThen;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import dev.sluice.internal.catalog.Catalog;
import dev.sluice.internal.catalog.TableContext;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.catalog.TableName;
import dev.sluice.internal.commit.CommitResult;
import dev.sluice.internal.commit.JointCommit;
import dev.sluice.internal.control.Cancellation;
import dev.sluice.internal.control.Listeners;
import dev.sluice.internal.control.Meters;
import dev.sluice.internal.db.Backoff;
import dev.sluice.internal.db.Connector;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.Sessions;
import dev.sluice.internal.input.Origin;
import dev.sluice.internal.input.ReadSettings;
import dev.sluice.internal.load.AfterScript;
import dev.sluice.internal.load.FailureReport;
import dev.sluice.internal.load.LoadRun;
import dev.sluice.internal.load.UserSql;
import dev.sluice.internal.mapping.TableSettings;
import dev.sluice.internal.plan.RunSettings;
import dev.sluice.internal.report.Totals;
import dev.sluice.internal.table.Locks;
import dev.sluice.internal.table.Replacement;
import dev.sluice.internal.table.TargetTable;
import dev.sluice.options.Mode;
import dev.sluice.options.OptionException;
import dev.sluice.report.CommitStatus;
import dev.sluice.report.LoadException;
import dev.sluice.report.LoadReport;
import dev.sluice.report.Preview;
import dev.sluice.report.Reject;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Loads many tables in one transaction. Each is an ordinary load that joins it, as it would join a
 * caller's.
 */
public final class SchemaLoad implements AutoCloseable {
  private final Supplier<List<Origin.Found>> origins;
  private final ReadSettings read;
  private final TableSettings settings;
  private final RunSettings run;
  private final Sessions sessions;
  private final Cancellation cancellation;
  private final Listeners listeners;
  private final Meters meters = new Meters();
  private final HeldRejects rejects = new HeldRejects();
  private final List<Member> members = new ArrayList<>();

  /** The tables that have rows, of those that the load is to empty or prune. */
  private final Set<Member> filled = new HashSet<>();

  private String schema = "";
  private String deferredKeys = "";
  private CommitStatus status = CommitStatus.NOTHING;
  private @Nullable LoadReport committed;

  public SchemaLoad(
      Connector connector,
      Supplier<List<Origin.Found>> origins,
      ReadSettings read,
      TableSettings settings,
      RunSettings run) {
    this.origins = origins;
    this.read = read;
    this.settings = settings;
    this.run = run;
    sessions = new Sessions(connector, run.timeouts, this::notice);
    cancellation = new Cancellation(sessions::haltAll, run.cancelled);
    listeners = new Listeners(run, cancellation::isAsked);
  }

  public void checkpoint() {
    cancellation.check();
  }

  public void notice(String text) {
    listeners.notice(text);
  }

  public LoadReport load() {
    return inTransaction(session -> {
      open(session, settings.mode == Mode.REPLACE);
      List<LoadReport> reports =
          new ArrayList<>(members.stream().map(member -> load(session, member)).toList());
      for (int index = members.size() - 1; index >= 0; index--) {
        reports.set(
            index, Totals.withDeleted(reports.get(index), members.get(index).finish(session)));
      }
      if (!deferredKeys.isEmpty()) {
        session.execute("SET CONSTRAINTS " + deferredKeys + " IMMEDIATE");
      }
      LoadReport report = Totals.ofTables(schema, reports, meters.timing().elapsed());
      commit(session, report);
      afterCommit(session);
      return report;
    });
  }

  /** No table is written to, so each is planned and counted as if it were loaded by itself. */
  public Preview preview() {
    return inTransaction(session -> {
      open(session, false);
      return Totals.ofPreviews(
          schema,
          members.stream().map(member -> perform(session, member, LoadRun::preview)).toList());
    });
  }

  private <R> R inTransaction(Function<Session, R> work) {
    cancellation.watchCaller();
    try {
      List<NamedInputs> inputs =
          origins.get().stream()
              .flatMap(origin -> NamedInputs.of(origin, read, cancellation::check).stream())
              .toList();
      try (Session session = sessions.begin()) {
        if (settings.before != null) {
          UserSql.runBefore(session, settings.before);
        }
        findTables(session, inputs);
        return work.apply(session);
      }
    } catch (LoadException | OptionException e) {
      throw e;
    } catch (RuntimeException e) {
      cancellation.absorbInterrupt();
      throw FailureReport.ofSet(
          cancellation.isAsked() ? Cancellation.failure() : e,
          sessions,
          status,
          requireNonNullElse(committed, meters.idleReport()),
          run.wording);
    }
  }

  private void findTables(Session session, List<NamedInputs> inputs) {
    SchemaTables tables = SchemaTables.read(session, requireNonNull(settings.schema));
    schema = tables.schema();
    Map<String, NamedInputs> byTable =
        inputs.stream()
            .collect(
                groupingBy(
                    input -> tables.tableFor(input, settings.create, read.strict),
                    LinkedHashMap::new,
                    collectingAndThen(toList(), NamedInputs::join)));
    TableOrder order = TableOrder.of(byTable.keySet(), tables.references());
    var shared =
        new Member.Shared(
            byTable.keySet().stream()
                .map(tables.oids()::get)
                .filter(Objects::nonNull)
                .collect(toSet()));
    List<TableContext> contexts =
        TableContext.find(
            session,
            order.tables().stream().map(table -> new TableName(schema, table).sql()).toList());
    for (int index = 0; index < contexts.size(); index++) {
      members.add(
          new Member(
              contexts.get(index), requireNonNull(byTable.get(order.tables().get(index))), shared));
    }
    // Checked at once, a key's violation has a line.
    session.checkConstraintsNow();
    deferredKeys =
        order.deferred().stream().map(TableOrder.Reference::name).distinct().collect(joining(", "));
    if (!deferredKeys.isEmpty()) {
      session.execute("SET CONSTRAINTS " + deferredKeys + " DEFERRED");
    }
  }

  /** Locks and describes the tables that exist. */
  private void open(Session session, boolean empties) {
    List<Member> existing =
        members.reversed().stream()
            .filter(member -> member.context.has(TableContext.Fact.TABLE_EXISTS))
            .toList();
    List<String> lockable =
        existing.stream()
            .filter(member -> member.context.has(TableContext.Fact.TABLE_LOCKABLE))
            .map(member -> member.context.name().sql())
            .toList();
    if (empties && !lockable.isEmpty()) {
      Locks.requireExclusive(
          session, lockable, new Backoff(run.timeouts.lock(), cancellation::check), this::notice);
    }
    existing.reversed().forEach(member -> session.executeWithNext(member.context.lock()));
    List<TableInfo> tables = describe(session, existing);
    for (Member member : existing) {
      TableInfo table =
          TargetTable.of(member.context, requireNonNull(member.info), settings).info();
      if (settings.mode.removesRows() && Replacement.mayHaveRows(session, table)) {
        filled.add(member);
      }
    }
    if (empties && !tables.isEmpty()) {
      Replacement.empty(session, tables);
      // They have new files now, and no statistics.
      describe(session, existing);
    }
  }

  private static List<TableInfo> describe(Session session, List<Member> existing) {
    List<TableInfo> tables =
        Catalog.read(session, existing.stream().map(member -> member.context).toList());
    for (int index = 0; index < tables.size(); index++) {
      existing.get(index).info = tables.get(index);
    }
    return tables;
  }

  private LoadReport load(Session session, Member member) {
    LoadReport report = perform(session, member, LoadRun::load);
    rejects.holdFiles(report.rejects());
    if (filled.contains(member)) {
      Replacement.requireRows(member.context.name(), report.counts());
    }
    return report;
  }

  private <R> R perform(Session session, Member member, Function<LoadRun, R> work) {
    RunSettings own = run.clone();
    own.onReject = run.onReject == null ? null : rejects::hold;
    // The set is emptied as one, and a table with no rows has none to prune.
    Mode mode =
        switch (settings.mode) {
          case REPLACE -> Mode.APPEND;
          case SYNC -> filled.contains(member) ? Mode.SYNC : Mode.UPSERT;
          default -> settings.mode;
        };
    return session.lend(connector -> {
      try (LoadRun load = member.start(connector, read, settings, mode, own)) {
        return work.apply(load);
      }
    });
  }

  private void commit(Session session, LoadReport report) {
    CommitResult result =
        cancellation.uninterrupted(() -> JointCommit.ofOne(sessions, session, report.counts()));
    status = result.status();
    if (status != CommitStatus.NOTHING) {
      rejects.keepFiles();
    }
    result.requireAll();
    committed = report;
    cancellation.rowsCommitted();
  }

  private void afterCommit(Session session) {
    session.close();
    Consumer<Reject> listener = run.onReject;
    if (listener != null) {
      listeners.deliver(rejects::forEach, listener);
    }
    if (settings.after != null) {
      new AfterScript(sessions::commitAlone, cancellation, listeners::result).run(settings.after);
    }
  }

  @Override
  public void close() {
    cancellation.absorbInterrupt();
    try (cancellation;
        sessions;
        rejects) {
      listeners.close();
    }
  }
}
