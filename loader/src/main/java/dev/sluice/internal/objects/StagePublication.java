package dev.sluice.internal.objects;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.catalog.Column;
import dev.sluice.internal.catalog.TableContext;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.catalog.TimeSettings;
import dev.sluice.internal.commit.CommitResult;
import dev.sluice.internal.commit.JointCommit;
import dev.sluice.internal.db.Backoff;
import dev.sluice.internal.db.DbError;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.Sessions;
import dev.sluice.internal.db.Sql;
import dev.sluice.internal.db.Timeouts;
import dev.sluice.internal.encode.WireFormat.Staging;
import dev.sluice.internal.mapping.TableSettings;
import dev.sluice.internal.mapping.Transform;
import dev.sluice.internal.merge.Merge;
import dev.sluice.internal.merge.Pruning;
import dev.sluice.internal.merge.Stage;
import dev.sluice.internal.plan.Fact;
import dev.sluice.internal.plan.Facts;
import dev.sluice.internal.plan.Planner;
import dev.sluice.internal.plan.Precaution;
import dev.sluice.internal.plan.RunSettings;
import dev.sluice.internal.report.Reports;
import dev.sluice.internal.table.Deferral;
import dev.sluice.internal.table.SequenceCatchUp;
import dev.sluice.internal.table.TargetTable;
import dev.sluice.internal.value.Encoders;
import dev.sluice.internal.value.ZoneOffsets;
import dev.sluice.internal.write.CopyPipe;
import dev.sluice.options.Mode;
import dev.sluice.report.CommitStatus;
import dev.sluice.report.Counts;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The transaction that moves the winning attempts' rows from a shared stage to the table.
 *
 * @param rowsByAttempt how many rows each winner wrote
 */
record StagePublication(
    Sessions sessions,
    TableContext context,
    TableSettings settings,
    Stage stage,
    Map<Long, Long> rowsByAttempt) {
  private static final Logger LOG = LoggerFactory.getLogger(SharedStage.class);
  private static final long FEWEST_ROWS_TO_DEFER = 100_000;

  CommitResult run() {
    return run(Set.of());
  }

  private CommitResult run(Set<Precaution> precautions) {
    Facts asked = Facts.of(new RunSettings(), settings, precautions).with(Fact.REREADABLE, true);
    Deferral deferral = Deferral.NONE;
    TargetTable target;
    CommitResult result;
    try (Session session = sessions.begin()) {
      TimeSettings time = TimeSettings.resolve(session, null, null);
      session.set(time.asSettings(null));
      target =
          Planner.locksExclusively(asked)
              ? TargetTable.openToReplace(session, context, settings, lockPatience(), LOG::info)
              : TargetTable.open(session, context, settings);
      target.requireRows(new Reports.Counts(rows(), 0, 0, 0, 0, 0, 0));
      Set<String> provided =
          stage.staging().columns().stream().map(Column::name).collect(Collectors.toSet());
      target.requireZone(session, time, provided, Transform.NONE);
      SequenceCatchUp sequences = SequenceCatchUp.of(session, target.info(), provided);
      Facts facts =
          asked
              .with(target)
              .with(Fact.POOLED, session.isPooled())
              .with(Fact.RULES, target.info().is(TableInfo.Trait.RULES));
      if (Planner.mayDefer(facts)) {
        deferral =
            Deferral.choose(
                session,
                context,
                target.info(),
                settings,
                new Deferral.Size(rows() >= FEWEST_ROWS_TO_DEFER, -1),
                false,
                lockPatience(),
                LOG::info);
      }
      target.beforeRows(session);
      Counts counts =
          Planner.pipesSharedStage(facts)
              ? pipe(session, target.info(), deferral)
              : merge(session, target, deferral);
      sequences.beforeCommit(session);
      result = JointCommit.ofOne(sessions, session, counts);
      if (result.status() == CommitStatus.NOTHING) {
        throw requireNonNull(result.error());
      }
    } catch (DbError e) {
      if (deferral.isNothing() || e.isConnectionLoss()) {
        throw e;
      }
      LOG.info("Starting again, in a plainer way, after: {}", e.describe());
      return run(Set.of(Precaution.NO_DEFERRAL));
    }
    if (result.status() == CommitStatus.ALL && target.needsAnalyze(result.committed())) {
      analyze(target);
    }
    return result;
  }

  private static Backoff lockPatience() {
    return new Backoff(Timeouts.DEFAULT.lock(), () -> {});
  }

  private long rows() {
    return rowsByAttempt.values().stream().mapToLong(Long::longValue).sum();
  }

  private String won() {
    return Staging.PLACE
        + " OPERATOR(pg_catalog.=) ANY ("
        + rowsByAttempt.keySet().stream()
            .map(Object::toString)
            .collect(joining(",", "'{", "}'::bigint[])"));
  }

  private Counts pipe(Session session, TableInfo table, Deferral deferral) {
    List<Column> columns = stage.staging().columns();
    String names = Sql.names(columns.stream().map(Column::name).toList());
    boolean inOrder = table.showsOrder(columns::contains);
    // PostGIS stores shapes that its binary input refuses.
    boolean binary =
        columns.stream()
            .map(Column::type)
            .allMatch(
                type -> Encoders.of(type, ZoneOffsets.NONE) != null && !type.scalar().isSpatial());
    String query =
        "SELECT %s FROM %s WHERE %s%s"
            .formatted(names, stage.name(), won(), inOrder ? " ORDER BY " + Staging.ORDINAL : "");
    CopyPipe.Moved moved;
    try (Session reader = sessions.begin()) {
      deferral.begin(session);
      moved = CopyPipe.copy(reader, query, session, table.sql() + " (" + names + ")", binary);
    }
    requireAll(moved.read());
    deferral.finish(session, LOG::debug);
    return new Reports.Counts(moved.stored(), 0, 0, 0, rows() - moved.stored(), 0, 0);
  }

  /** The lock keeps out an attempt that lost and is still writing. */
  private Counts merge(Session session, TargetTable target, Deferral deferral) {
    session.execute(
        "LOCK TABLE %1$s; DELETE FROM %1$s WHERE NOT (%2$s)".formatted(stage.name(), won()));
    requireAll(session.number("SELECT pg_catalog.count(*) FROM " + stage.name()));
    var merge =
        new Merge(
            session,
            stage,
            stage.mergeInto(session, target.info(), settings.mode, target.key()),
            1,
            LOG::debug);
    return settings.mode == Mode.SYNC
        ? sync(session, target, merge)
        : merge.runWhole(rows(), deferral);
  }

  private Counts sync(Session session, TargetTable target, Merge merge) {
    var pruning = new Pruning(session, target, stage, LOG::warn);
    Pruning.Marked unwanted = pruning.mark(session, merge, rows(), false);
    pruning
        .review(session, unwanted.rows())
        .ifPresent(refusal -> {
          throw refusal;
        });
    return unwanted.deleteAround(() -> merge.runWhole(rows(), Deferral.NONE));
  }

  private void requireAll(long found) {
    if (found != rows()) {
      throw new Failure(
          "The stage holds %s of the %s written. Did the server restart?"
              .formatted(Words.count(found), Words.count(rows(), "row")),
          "");
    }
  }

  private void analyze(TargetTable target) {
    try (Session session = sessions.begin()) {
      target.analyze(session);
      session.commit();
    } catch (DbError e) {
      LOG.warn("The rows are committed, but {} could not be analyzed", target.name(), e);
    }
  }
}
