package dev.sluice.internal.merge;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Message;
import dev.sluice.internal.base.Words;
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
import java.util.stream.Stream;

/**
 * Deletes the table's rows whose key the input lacks.
 *
 * <p>They go before the merge, which frees their unique values. Only a row that the load's own
 * tables refer to waits until those have changed, since its children may be getting another parent.
 */
public final class Pruning {
  private final TargetTable target;
  private final TableInfo table;
  private final Constraint key;
  private final Stage stage;
  private final List<Referrer> referrers;
  private final List<Referrer> loaded;
  private final String unwanted;

  public Pruning(Session session, TargetTable target, Stage stage) {
    this.target = target;
    this.stage = stage;
    table = target.info();
    key = requireNonNull(target.key());
    referrers = Referrer.of(session, table);
    loaded =
        referrers.stream()
            .filter(other ->
                other.root() == table.oid() || target.settings().companions.includes(other.root()))
            .toList();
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
    referrers.stream()
        .flatMap(other -> other.effect().stream())
        .distinct()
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
                    Message.of(given == null ? "half" : "--max-deletes allows")),
                Message.of("If the input is whole, use --max-deletes %s.", deletes)));
  }

  /** Deletes the rows that need not wait, and returns how many. */
  public long beforeMerge(Session session, String share) {
    session.execute("ANALYZE " + unwanted);
    String free =
        loaded.stream().map(other -> " AND NOT " + isReferredTo(other, "")).collect(joining());
    boolean mayBeNull =
        key.nullsDistinct()
            && !key.columns().stream().allMatch(name -> table.column(name).orElseThrow().notNull());
    // A key with a NULL matches no other, not even its own copy.
    return deleteUnwanted(session, free)
        + (mayBeNull
            ? delete(session, "WHERE %s AND NOT (%s)".formatted(share, Keys.isIndexed(key)))
            : 0);
  }

  /** Deletes the rest, and returns how many. */
  public long afterMerge(Session session) {
    loaded.stream()
        .filter(other -> other.effect().isPresent())
        .forEach(other -> requireNoneWanted(session, other));
    long deleted = loaded.isEmpty() ? 0 : deleteUnwanted(session, "");
    session.execute("DROP TABLE " + unwanted);
    return deleted;
  }

  /** A cascade would delete or change rows that the input has. */
  private void requireNoneWanted(Session session, Referrer other) {
    String wanted =
        other.root() != table.oid()
            ? ""
            : " AND NOT EXISTS (SELECT FROM %s AS s WHERE %s)"
                .formatted(unwanted, Keys.same(key, "child"));
    List<String> keys =
        session.query(
            "SELECT ROW(s.*)::pg_catalog.text FROM %s AS t JOIN %s AS s ON %s WHERE %s LIMIT 1"
                .formatted(
                    table.only(), unwanted, Keys.same(key, "t"), isReferredTo(other, wanted)),
            row -> row.getString(1));
    if (!keys.isEmpty()) {
      throw new Failure(
          "The input lacks the row of %s with the key %s, but a row that stays in %s refers to it."
              .formatted(target.name(), keys.getFirst(), other.table()),
          "");
    }
  }

  private static String isReferredTo(Referrer other, String only) {
    return "EXISTS (SELECT FROM %s AS child WHERE %s%s)"
        .formatted(other.table(), other.refers(), only);
  }

  private long deleteUnwanted(Session session, String only) {
    return delete(
        session, "USING %s AS s WHERE %s%s".formatted(unwanted, Keys.same(key, "t"), only));
  }

  /** No record is to blame for an error here, so none must be looked for. */
  private long delete(Session session, String clauses) {
    try {
      return session.execute("DELETE FROM %s AS t %s".formatted(table.only(), clauses));
    } catch (DbError e) {
      throw !e.isAboutARow()
          ? e
          : new Failure(
              FailureKind.SERVER,
              "A row that the input lacks cannot be deleted: " + e.describe(),
              Message.of("Use --mode upsert to keep such rows."),
              e);
    }
  }
}
