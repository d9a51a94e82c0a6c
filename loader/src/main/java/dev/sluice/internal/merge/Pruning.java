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
import dev.sluice.internal.mapping.DeleteLimit;
import dev.sluice.internal.table.TargetTable;
import dev.sluice.report.FailureKind;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import java.util.stream.Stream;

/**
 * Deletes the table's rows whose key the input lacks.
 *
 * <p>They go before the merge, which frees their unique values. Only rows that others depend on
 * wait until the load's tables have changed, since their children may be getting another parent.
 */
public final class Pruning {
  private final TargetTable target;
  private final TableInfo table;
  private final Constraint key;
  private final Stage stage;
  private final List<Cascade> cascades;
  private final CascadeGuard guard;
  private final List<Referrer> loaded;
  private final String unwanted;

  public Pruning(Session session, TargetTable target, Stage stage) {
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
  }

  /**
   * Notes the rows to delete, and returns how many they are.
   *
   * @param share the condition for a row "t" to be one whose key would be in this session's stage
   * @param spares whether there are {@link SparedKeys}
   */
  public long mark(Session session, String share, boolean spares) {
    String absent =
        Stream.concat(
                Stream.of(stage.rows()), spares ? Stream.of(SparedKeys.TABLE) : Stream.empty())
            .map(rows ->
                "NOT EXISTS (SELECT FROM %s AS s WHERE %s)".formatted(rows, Keys.same(key, "t")))
            .collect(joining(" AND "));
    return session.execute(
        "CREATE TABLE %s AS SELECT %s FROM %s AS t WHERE %s AND %s"
            .formatted(unwanted, Sql.names(key.columns()), table.only(), share, absent));
  }

  /** Says what else so many deletes would do, and returns the refusal if they are too many. */
  public Optional<Failure> review(Session session, long deletes, Consumer<String> notices) {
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
  public long beforeMerge(Session session, String share) {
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
  public long afterMerge(Session session, long left) {
    long deleted = left > 0 ? deleteOrFail(session, ofUnwanted()) : 0;
    session.execute("DROP TABLE " + unwanted);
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
