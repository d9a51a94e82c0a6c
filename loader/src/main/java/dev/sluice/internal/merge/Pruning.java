package dev.sluice.internal.merge;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Message;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.catalog.Cascade;
import dev.sluice.internal.catalog.Constraint;
import dev.sluice.internal.catalog.Referrer;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.db.DbError;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.Sql;
import dev.sluice.internal.db.SystemPath;
import dev.sluice.internal.mapping.DeleteLimit;
import dev.sluice.internal.report.Reports;
import dev.sluice.internal.table.TargetTable;
import dev.sluice.report.Counts;
import dev.sluice.report.FailureKind;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import java.util.function.Supplier;

/**
 * Deletes the table's rows whose key the input lacks.
 *
 * <p>Each session's share is {@link #mark marked}, the total is {@link #review reviewed}, and then
 * each share is {@link Marked#deleteAround deleted around its merge}.
 *
 * <p>The rows go before the merge, which frees their unique values. Only rows that others depend on
 * wait until the load's tables have changed, since their children may be getting another parent.
 */
public final class Pruning {
  private static final String DELETE_TRIGGERS =
      """
      EXISTS (SELECT FROM pg_trigger WHERE NOT tgisinternal AND tgtype & 8 <> 0
        AND tgrelid IN (SELECT '%1$s'::oid UNION SELECT relid::oid FROM pg_partition_tree('%1$s'::oid)))
      """;

  private final TargetTable target;
  private final TableInfo table;
  private final Constraint key;
  private final Stage stage;
  private final List<Cascade> cascades;
  private final CascadeGuard guard;
  private final List<Referrer> loaded;
  private final String unwanted;
  private final boolean deletesAlone;
  private final Consumer<String> notices;

  public Pruning(Session session, TargetTable target, Stage stage, Consumer<String> notices) {
    this.notices = notices;
    this.target = target;
    this.stage = stage;
    table = target.info();
    key = requireNonNull(target.key());
    LongPredicate isLoaded =
        oid -> oid == table.oid() || target.settings().companions.includes(oid);
    loaded =
        Referrer.of(session, table).stream().filter(other -> isLoaded.test(other.root())).toList();
    cascades = Cascade.from(session, table);
    guard =
        new CascadeGuard(
            table,
            cascades.stream()
                .flatMap(cascade -> cascade.oids().stream())
                .filter(isLoaded::test)
                .distinct()
                .toList());
    unwanted = "pg_temp.sluice_unwanted_" + table.oid();
    deletesAlone =
        cascades.isEmpty() && !SystemPath.holds(session, DELETE_TRIGGERS.formatted(table.oid()));
  }

  /** One session's rows to delete. */
  public final class Marked {
    private final Session session;
    private final Share share;
    private final long rows;

    private Marked(Session session, Share share, long rows) {
      this.session = session;
      this.share = share;
      this.rows = rows;
    }

    public long rows() {
      return rows;
    }

    /** Deletes them, some before the merge and some after, and returns the counts of both. */
    public Counts deleteAround(Supplier<Counts> merge) {
      long early = beforeMerge(session, share.condition());
      Counts merged = merge.get();
      long last =
          target.settings().companions.deleteLast(session, open -> afterMerge(open, rows - early));
      return merged.plus(Reports.Counts.ofDeleted(early + last));
    }
  }

  /**
   * Notes the rows to delete from the share of a merge that is yet to run.
   *
   * @param staged how many rows the session's stage has
   * @param spares whether there are {@link SparedKeys}
   */
  public Marked mark(Session session, Merge merge, long staged, boolean spares) {
    merge.prepare(staged);
    // One join finds the changed rows too, unless a delete could go on to change others.
    Changes changes = deletesAlone ? merge.compare(staged, true) : null;
    String absent =
        changes != null
            ? changes.absentKeys() + " AS t WHERE true"
            : "%s AS t WHERE %s AND %s"
                .formatted(table.only(), merge.share().condition(), isNotIn(stage.rows()));
    long rows =
        session.execute(
            "CREATE TABLE %s AS SELECT %s FROM %s AND %s"
                .formatted(
                    unwanted,
                    Sql.names(key.columns()),
                    absent,
                    spares ? isNotIn(SparedKeys.TABLE) : "true"));
    return new Marked(session, merge.share(), rows);
  }

  private String isNotIn(String rows) {
    return "NOT EXISTS (SELECT FROM %s AS s WHERE %s)".formatted(rows, Keys.same(key, "t"));
  }

  /** Says what else so many deletes would do, and returns the refusal if they are too many. */
  public Optional<Failure> review(Session session, long deletes) {
    if (deletes == 0) {
      return Optional.empty();
    }
    cascades.stream()
        .map(Cascade::effect)
        .forEach(effect ->
            notices.accept(
                "Deleting %s from %s also %s."
                    .formatted(Words.count(deletes, "row"), target.name(), effect)));
    DeleteLimit given = target.settings().maxDeletes;
    long needed = requireNonNullElse(given, DeleteLimit.HALF).rowsNeededFor(deletes);
    long rows =
        session.number(
            "SELECT pg_catalog.count(*) FROM (SELECT FROM %s LIMIT %s) AS enough"
                .formatted(table.only(), Long.toString(needed)));
    return rows >= needed
        ? Optional.empty()
        : Optional.of(
            new Failure(
                Message.of(
                    "The input lacks %s of the %s of %s, and a sync deletes no more than %s.",
                    Words.count(deletes),
                    Words.count(rows, "row"),
                    target.name(),
                    given == null ? "half" : Message.of("--max-deletes allows")),
                Message.of("If the input is whole, use --max-deletes %s.", deletes)));
  }

  /** Deletes the rows that need not wait, and returns how many. */
  private long beforeMerge(Session session, String share) {
    session.execute("ANALYZE " + unwanted);
    String free =
        loaded.stream()
            .map(other ->
                " AND NOT EXISTS (SELECT FROM %s AS child WHERE %s)"
                    .formatted(other.table(), other.refers()))
            .collect(joining());
    long[] deleted = {0};
    session.attempt(DbError::isAboutARow, () -> deleted[0] = delete(session, ofUnwanted() + free));
    boolean mayBeNull =
        key.nullsDistinct()
            && !key.columns().stream().allMatch(name -> table.column(name).orElseThrow().notNull());
    // A key with a NULL matches no other, not even its own copy.
    return deleted[0]
        + (mayBeNull
            ? deleteOrFail(session, "WHERE %s AND NOT (%s)".formatted(share, Keys.isIndexed(key)))
            : 0);
  }

  /** Deletes the rest, if the caller has counted any, and returns how many. */
  private long afterMerge(Session session, long left) {
    long deleted = left > 0 ? deleteOrFail(session, ofUnwanted()) : 0;
    session.execute("DROP TABLE " + unwanted);
    if (deleted < left) {
      notices.accept(
          "A trigger kept, or another session took, "
              + Words.count(left - deleted, "row")
              + " that the input lacks.");
    }
    return deleted;
  }

  private String ofUnwanted() {
    return "USING %s AS s WHERE %s".formatted(unwanted, Keys.same(key, "t"));
  }

  /** No record is to blame for an error here, so none must be looked for. */
  private long deleteOrFail(Session session, String clauses) {
    try {
      return delete(session, clauses);
    } catch (DbError e) {
      throw !e.isAboutARow()
          ? e
          : new Failure(
              FailureKind.SERVER,
              "A row of "
                  + target.name()
                  + " that the input lacks cannot be deleted: "
                  + e.describe(),
              Message.of("Use --mode upsert to keep such rows."),
              e);
    }
  }

  private long delete(Session session, String clauses) {
    return guard.run(
        session, () -> session.execute("DELETE FROM %s AS t %s".formatted(table.only(), clauses)));
  }
}
