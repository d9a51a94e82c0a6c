package dev.sluice.internal.merge;

import static java.util.Objects.requireNonNull;

import dev.sluice.internal.catalog.Constraint;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.db.DbError;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.Sql;
import dev.sluice.internal.encode.BadRecord;
import dev.sluice.internal.encode.WireFormat.Staging;
import dev.sluice.internal.report.Reports;
import dev.sluice.internal.table.Deferral;
import dev.sluice.options.Mode;
import dev.sluice.report.Counts;
import java.sql.SQLException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Moves staged rows into the table with the outcome of applying them one by one in input order, but
 * as a set wherever that is sure to give the same.
 *
 * <p>It tries the shortcuts, then the plain statement, and at last goes row by row. Each try is
 * under a savepoint, and is either of the whole stage or of what is left once the suspects are out.
 */
public final class Merge {
  private static final Logger LOG = LoggerFactory.getLogger(Merge.class);
  private static final String STAGE_STATISTICS = "20";
  private static final long WORK_MEMORY_KB = 128 * 1024;
  private static final long FEWEST_ROWS_TO_PLAN_FOR = 1000;

  /** The shortcuts that a try takes. */
  private record Way(boolean joins, Deferral deferral) {
    static final Way PLAIN = new Way(false, Deferral.NONE);

    boolean isPlain() {
      return !joins && deferral.isNothing();
    }
  }

  private final Session session;
  private final Stage stage;
  private final MergeSql sql;
  private final TableInfo table;
  private final @Nullable Constraint key;
  private final Suspects suspects;
  private final long workMemoryKb;
  private final Consumer<String> phase;
  private Consumer<String> notices = LOG::info;
  private @Nullable OnConflictSql onConflict;
  private @Nullable RowByRowMerge rowByRow;
  private @Nullable Changes changes;
  private Share share = Share.WHOLE;
  private boolean prepared;
  private boolean compared;
  private boolean keysRepeat;
  private boolean readOnce;
  private Counts counts = Counts.NONE;

  /** {@code merges} is how many run side by side, and so share the memory that one would take. */
  public Merge(Session session, Stage stage, MergeSql sql, int merges, Consumer<String> phase) {
    this.workMemoryKb = WORK_MEMORY_KB / merges;
    this.session = session;
    this.stage = stage;
    this.sql = sql;
    this.table = sql.table();
    this.key = sql.key();
    this.suspects = new Suspects(sql, stage);
    this.phase = phase;
  }

  /** Says whom to tell when a deferral gives way to another session. */
  public Merge onNotice(Consumer<String> listener) {
    notices = listener;
    return this;
  }

  /** Says whether the stage has the only copy of the rows, so that the load cannot start again. */
  public Merge readOnce(boolean only) {
    readOnce = only;
    return this;
  }

  /** Says which of the table's keys the stage takes. */
  public Merge of(Share keys) {
    share = keys;
    return this;
  }

  Share share() {
    return share;
  }

  /** Merges all the rows, and throws if any is bad. */
  public Counts runWhole(long rows, Deferral deferral) {
    if (key != null) {
      run(rows, 0, deferral, false);
      if (rowByRow != null) {
        rowByRow.requireNoneRefused();
        rowByRow.drop();
      }
      return counts;
    }
    // With no key, the role need not have the right to the row-by-row merge's temporary tables.
    prepare(rows);
    Way shortcut = new Way(false, deferral);
    return !shortcut.isPlain()
            && attempt(DbError::isSurvivable, () -> applyAsSet(shortcut, rows)) == null
        ? counts
        : applyAsSet(Way.PLAIN, rows);
  }

  /**
   * Merges the good rows. Those refused are then to be had from {@link #forEachRefused}.
   *
   * @param room how many may be refused before there is no point in going on
   * @param troubled whether some row is already known to be bad
   */
  public Counts run(long rows, long room, Deferral deferral, boolean troubled) {
    if (rows == 0) {
      return Counts.NONE;
    }
    prepare(rows);
    keysRepeat = key != null && !share.distinct().getAsBoolean() && repeats().exist();
    if (!keysRepeat) {
      compare(rows, false);
    }
    Way shortcut = new Way(mayJoin(), deferral);
    boolean merged =
        (!shortcut.isPlain() && tryAsSet(shortcut, rows, room, troubled))
            || tryAsSet(Way.PLAIN, rows, room, troubled);
    if (!merged) {
      sift(room);
    }
    retryOrphans(room);
    if (changes != null) {
      changes.drop();
    }
    return counts;
  }

  /**
   * Finds the changed rows of an upsert ahead of it, where that pays. Nothing of this load may
   * change a row of the table between this and the merge.
   *
   * @return null if it has not
   */
  @Nullable Changes compare(long rows, boolean withAbsent) {
    if (compared || sql.mode() != Mode.UPSERT || key == null) {
      return changes;
    }
    compared = true;
    var found = new Changes(session, stage, sql, key);
    if (found.mayPay(rows) && new JoinSql(sql, key).isSafe()) {
      // A role may lack the right to read xmax, for one.
      session.attempt(
          DbError::isSurvivable,
          () -> {
            if (found.areFew(rows)) {
              found.find(share, withAbsent);
              changes = found;
            }
          });
    }
    return changes;
  }

  /** Counts what an upsert would do, and writes nothing to the table. No constraint is checked. */
  public Counts forecast(long rows) {
    long superseded = repeats().supersede();
    return session
        .query(
            new JoinSql(sql, requireNonNull(key)).forecast(stage.rows()),
            row -> sql.counts(rows - superseded, row.getLong(1), row.getLong(2), 0))
        .getFirst()
        .plus(new Reports.Counts(0, 0, 0, 0, superseded, 0, 0));
  }

  /** Readies the session and the stage for joins of so many rows, once. */
  void prepare(long rows) {
    if (!prepared) {
      analyze(rows);
      prepared = true;
    }
  }

  private void analyze(long rows) {
    phase.accept("merging");
    if (rows >= FEWEST_ROWS_TO_PLAN_FOR) {
      session.raiseMemory("work_mem", workMemoryKb);
    }
    // The planner needs the stage's size to choose between probing the table and scanning it.
    Set<String> keys = new LinkedHashSet<>(List.of(Staging.ORDINAL));
    table.constraints().stream()
        .filter(constraint -> !constraint.isCheck() && sql.hasAll(constraint.columns()) != null)
        .forEach(constraint -> keys.addAll(constraint.columns()));
    keys.removeIf(stage.layout()::isPacked);
    session.setOnce(Map.of("jit", "off", "default_statistics_target", STAGE_STATISTICS));
    session.execute("ANALYZE " + stage.name() + " (" + Sql.names(keys) + ")");
  }

  private boolean mayJoin() {
    return key != null
        && new JoinSql(sql, key).isSafe()
        && (sql.mode() == Mode.UPSERT
            ? !(keysRepeat && repeats().leaveTraces())
            : suspects.seesEveryRule());
  }

  private boolean tryAsSet(Way way, long rows, long room, boolean troubled) {
    if (keysRepeat && !way.joins() && !onConflict().takesRepeats()) {
      return false;
    }
    boolean sortable = !table.is(TableInfo.Trait.TRIGGERS) && (way.joins() || !keysRepeat);
    // The table never sees a row that the join drops, so one that is bad has to be found first.
    boolean dropsRows = way.joins() && (keysRepeat || sql.mode() != Mode.UPSERT);
    boolean expectsBadRows = troubled || (key != null && room > 0);
    if (!sortable || !(dropsRows || expectsBadRows)) {
      DbError error =
          attempt(
              way.isPlain() ? DbError::isAboutARow : DbError::isSurvivable,
              () -> applyAsSet(way, rows));
      if (error == null) {
        return true;
      } else if (!error.isAboutARow()
          || way.joins()
          || (key != null && error.dependsOnOtherRows())) {
        return false;
      }
    }
    return sortable && trySorted(way, rows, room);
  }

  /** Sorting is a shortcut too: a role may insert rows that it may not read, for one. */
  private boolean trySorted(Way way, long rows, long room) {
    RowByRowMerge aside = rowByRow();
    return attempt(
            DbError::isSurvivable,
            () -> {
              long invalid = withSameKeys(aside.setAside(suspects.invalid()));
              Counts sifted = invalid == 0 ? Counts.NONE : aside.applySuspects(room);
              if (invalid > room && table.refersToItself() && aside.refusedForGood() > room) {
                // Going on would blame the rows that refer to the bad one.
                return sifted;
              }
              long clashing = aside.setAside(clashing(way));
              for (Constraint reference : suspects.selfReferences()) {
                clashing += withSameKeys(aside.setOrphansAside(reference, suspects));
              }
              Counts set = applyAsSet(way, rows - invalid - clashing);
              sifted = sifted.plus(clashing == 0 ? Counts.NONE : aside.applySuspects(room));
              if (keysRepeat
                  && sifted.loaded() > 0
                  && (sql.numbersRows() || !sql.inOtherKeys().isEmpty())) {
                throw unsure(
                    "rows that are numbered, or can clash on another key, went in out of turn");
              }
              return set.plus(sifted);
            })
        == null;
  }

  /** Rows with one key must be applied in order, so they all follow any that was set aside. */
  private long withSameKeys(long setAside) {
    return setAside == 0 || !keysRepeat
        ? setAside
        : setAside
            + rowByRow()
                .setAside(
                    List.of(suspects.sharingKeyWith(RowByRowMerge.SUSPECTS, requireNonNull(key))));
  }

  private List<String> clashing(Way way) {
    if (key == null) {
      return suspects.clashing(session.holds("NOT EXISTS (SELECT FROM " + table.only() + ")"));
    }
    // A row that lacks a column leaves an earlier row's value in it, so it cannot just supersede
    // it.
    boolean inTurn = sql.hasAbsences() || !suspects.seesEveryRule() || !suspects.seesEveryParent();
    return way.joins() && keysRepeat && sql.mode() == Mode.UPSERT && inTurn
        ? List.of(suspects.repeated(key))
        : List.of();
  }

  /** Adds the work's counts, or returns the error that undid it. */
  private @Nullable DbError attempt(Predicate<DbError> expected, Supplier<Counts> work) {
    Counts[] done = {Counts.NONE};
    DbError error =
        session.attempt(
            expected,
            () -> {
              done[0] = work.get();
              if (readOnce) {
                Deferral.stopGivingWay(session);
              }
            });
    if (error == null) {
      counts = counts.plus(done[0]);
    } else if (Deferral.gaveWay(error)) {
      notices.accept(requireNonNull(error.getMessage()));
    } else {
      LOG.debug("Trying another way after: {}", error.describe());
    }
    return error;
  }

  private Counts applyAsSet(Way way, long rows) {
    long superseded = way.joins() && keysRepeat ? repeats().supersede() : 0;
    String changed = changes == null || keysRepeat ? stage.rows() : changes.rows();
    MergeStatement statement =
        way.joins()
            ? new JoinSql(sql, requireNonNull(key)).shortcut(changed, session.majorVersion())
            : plain(stage.rows());
    Deferral deferral =
        way.deferral()
            .fromStage(
                table,
                stage.name(),
                columns ->
                    sql.alwaysHas(columns) && columns.stream().noneMatch(stage.layout()::isPacked));
    deferral.begin(session);
    statement.before().forEach(query -> session.execute("SELECT " + query));
    long[] figures =
        sql.mode() == Mode.UPSERT
            ? session
                .query(
                    statement.sql(),
                    row -> new long[] {row.getLong(1), row.getLong(2), row.getLong(3)})
                .get(0)
            : new long[] {session.execute(statement.sql()), 0, 0};
    if (way.joins() && figures[2] > 0) {
      throw unsure("another session deleted a row or changed its key");
    }
    deferral.finish(session, phase);
    return sql.counts(rows - superseded, figures[0], figures[1], figures[2])
        .plus(new Reports.Counts(0, 0, 0, 0, superseded, 0, 0));
  }

  /** Returns the error with which a shortcut has its own work undone. */
  private static DbError unsure(String reason) {
    return new DbError(new SQLException(reason, "40001"));
  }

  private void sift(long room) {
    phase.accept("finding bad rows");
    counts = counts.plus(rowByRow().apply(stage.name(), room));
  }

  /**
   * A row refused for lack of a parent in its own table may have gained it since. They are tried
   * again as a set, which takes a chain in any order, and a cycle.
   */
  private void retryOrphans(long room) {
    if (rowByRow == null || !table.refersToItself()) {
      return;
    }
    keysRepeat = false;
    long loaded = -1;
    while (rowByRow.refusedForGood() <= room) {
      long orphans = counts.loaded() > loaded ? rowByRow.restageOrphans() : 0;
      if (orphans == 0) {
        return;
      }
      loaded = counts.loaded();
      analyze(orphans);
      if (!trySorted(Way.PLAIN, orphans, room)) {
        sift(room);
      }
    }
    rowByRow.forgetOrphans();
  }

  private MergeStatement plain(String source) {
    return key == null ? sql.append(source) : onConflict().statement(source);
  }

  private Repeats repeats() {
    return new Repeats(session, stage, sql, requireNonNull(key));
  }

  private OnConflictSql onConflict() {
    if (onConflict == null) {
      onConflict = new OnConflictSql(session, sql, requireNonNull(key));
    }
    return onConflict;
  }

  private RowByRowMerge rowByRow() {
    if (rowByRow == null) {
      rowByRow = new RowByRowMerge(session, stage, sql, this::plain);
    }
    return rowByRow;
  }

  public void forEachRefused(IntFunction<String> fileNames, Consumer<BadRecord> action) {
    if (rowByRow != null) {
      rowByRow.forEachRefused(fileNames, action);
    }
  }

  /** Drops the stage and all that was made from it. */
  public void cleanUp() {
    if (rowByRow != null) {
      rowByRow.drop();
    }
    stage.drop(session);
  }
}
