package dev.sluice.internal.merge;

import static java.util.Objects.requireNonNull;

import dev.sluice.internal.catalog.Constraint;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.Sql;
import dev.sluice.internal.encode.BadRecord;
import dev.sluice.internal.encode.Wire.Staging;
import dev.sluice.internal.table.Deferral;
import dev.sluice.options.Mode;
import dev.sluice.report.Counts;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Moves staged rows into the table with the outcome of applying them one by one in input order, but
 * as a set wherever that is sure to give the same.
 */
public final class Merge {
  private static final int MERGE_RETURNS_SINCE = 17;
  private static final String STAGE_STATISTICS = "20";
  private static final long WORK_MEMORY_KB = 128 * 1024;
  private static final long FEWEST_ROWS_TO_PLAN_FOR = 1000;

  private final Session session;
  private final Stage stage;
  private final MergeSql sql;
  private final TableInfo table;
  private final long workMemoryKb;
  private final Consumer<String> phase;
  private @Nullable StagedSifter sifter;
  private boolean keysAreDistinct;
  private Counts counts = Counts.NONE;

  /** {@code merges} is how many run side by side, and so share the memory that one would take. */
  public Merge(Session session, Stage stage, MergeSql sql, int merges, Consumer<String> phase) {
    this.workMemoryKb = WORK_MEMORY_KB / merges;
    this.session = session;
    this.stage = stage;
    this.sql = sql;
    this.table = sql.table();
    this.phase = phase;
  }

  /** Merges in one go, and throws if any row is bad. */
  public Counts runWhole(long rows, Deferral deferral) {
    prepare(rows);
    return applyAsSet(rows, deferral);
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
    boolean predictable = !table.is(TableInfo.Trait.TRIGGERS);
    // Where a key repeats, a bad row must not supersede a good one, so it has to be found first.
    boolean hopeful =
        predictable
            ? !troubled && (sql.key() == null || (room == 0 && !keysRepeat()))
            : !repeatsBuildUp() || !keysRepeat();
    if ((hopeful && tryWhole(rows, deferral)) || (predictable && trySorted(rows, room, deferral))) {
      return counts;
    }
    phase.accept("finding bad rows");
    return sifter().apply(stage.name(), room);
  }

  private void prepare(long rows) {
    phase.accept("merging");
    if (rows >= FEWEST_ROWS_TO_PLAN_FOR) {
      session.raiseMemory("work_mem", workMemoryKb);
    }
    // The planner needs the stage's size to choose between probing the table and scanning it.
    Set<String> keys = new LinkedHashSet<>(List.of(Staging.ORDINAL));
    table.constraints().stream()
        .filter(constraint -> !constraint.isCheck() && sql.hasAll(constraint.columns()) != null)
        .forEach(constraint -> keys.addAll(constraint.columns()));
    session.setOnce(Map.of("jit", "off", "default_statistics_target", STAGE_STATISTICS));
    session.execute("ANALYZE " + stage.name() + " (" + Sql.names(keys) + ")");
  }

  private boolean keysRepeat() {
    keysAreDistinct =
        session.number("SELECT count(*) FROM (" + repeatedKeys(true) + ") AS repeats") == 0;
    return !keysAreDistinct;
  }

  private boolean tryWhole(long rows, Deferral deferral) {
    return attempt(() -> counts = applyAsSet(rows, deferral));
  }

  private boolean trySorted(long rows, long room, Deferral deferral) {
    StagedSifter aside = sifter();
    var suspects = new Suspects(sql, stage.name());
    return attempt(
        () -> {
          long invalid = aside.setAside(suspects.invalid());
          counts = invalid == 0 ? Counts.NONE : aside.applySuspects(room);
          if (invalid > room && table.refersToItself() && aside.refused() > room) {
            // Going on would blame the rows that refer to the bad one.
            return;
          }
          long conflicting =
              aside.setAside(
                  sql.key() == null
                      ? suspects.conflicting(Deferral.isEmpty(session, table))
                      : repeatsBuildUp()
                          ? List.of(
                              "ctid = ANY (ARRAY("
                                  + repeatedKeys(true)
                                  + " UNION "
                                  + repeatedKeys(false)
                                  + "))")
                          : List.of());
          counts = counts.plus(applyAsSet(rows - invalid - conflicting, deferral));
          counts = counts.plus(conflicting == 0 ? Counts.NONE : aside.applySuspects(room));
        });
  }

  /** A role may insert rows that it may not read, and then only the row-by-row way is open. */
  private boolean attempt(Runnable work) {
    return session.attempt(error -> error.isAboutARow() || error.is("42501"), work) == null;
  }

  private Counts applyAsSet(long rows, Deferral planned) {
    Constraint key = sql.key();
    long superseded =
        key == null || keysAreDistinct
            ? 0
            : session.execute(
                "DELETE FROM %s WHERE ctid = ANY (ARRAY(%s))"
                    .formatted(stage.name(), repeatedKeys(sql.mode() == Mode.UPSERT)));
    boolean inOrder =
        table.is(TableInfo.Trait.TRIGGERS)
            || table.numbersRows(column -> "true".equals(sql.hasAll(List.of(column.name()))));
    boolean oneJoin =
        sql.mode() == Mode.UPSERT
            && !inOrder
            && !table.is(TableInfo.Trait.ROW_SECURITY)
            && session.majorVersion() >= MERGE_RETURNS_SINCE;
    String statement =
        oneJoin ? sql.applyWithMerge(stage.name()) : sql.apply(stage.name(), inOrder);
    long winners = rows - superseded;
    Deferral deferral =
        planned.fromStage(table, stage.name(), columns -> "true".equals(sql.hasAll(columns)));
    deferral.begin(session);
    Counts applied =
        sql.mode() == Mode.UPSERT
            ? session
                .query(
                    statement,
                    row -> sql.counts(winners, row.getLong(1), row.getLong(2), row.getLong(3)))
                .get(0)
            : sql.counts(winners, session.execute(statement), 0, 0);
    deferral.finish(session, phase);
    return applied.plus(new Counts(0, 0, 0, 0, superseded, 0, 0));
  }

  /**
   * A row that lacks a column leaves an earlier row's value in it, so it cannot simply supersede
   * it.
   */
  private boolean repeatsBuildUp() {
    return sql.mode() == Mode.UPSERT && sql.hasAbsences();
  }

  private String repeatedKeys(boolean lastWins) {
    return MergeSql.repeats(stage.name(), requireNonNull(sql.key()), "true", lastWins);
  }

  private StagedSifter sifter() {
    if (sifter == null) {
      sifter = new StagedSifter(session, stage, sql);
    }
    return sifter;
  }

  public void forEachRefused(IntFunction<String> fileNames, Consumer<BadRecord> action) {
    if (sifter != null) {
      sifter.forEachRefused(fileNames, action);
    }
  }

  /** Drops the stage and all that was made from it. */
  public void cleanUp() {
    if (sifter != null) {
      sifter.drop();
    }
    session.execute("DROP TABLE " + stage.name());
  }
}
