package dev.sluice.internal.merge;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.catalog.Column;
import dev.sluice.internal.catalog.Constraint;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.db.Sql;
import dev.sluice.internal.encode.Wire.Staging;
import dev.sluice.options.Mode;
import dev.sluice.report.Counts;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The statements that move staged rows into the table.
 *
 * <p>An upsert is an UPDATE and an INSERT under one snapshot, not ON CONFLICT: that is faster, and
 * it does not hold a row that will only be updated to the NOT NULL of columns that the input lacks.
 */
public final class MergeSql {
  private final TableInfo table;
  private final Mode mode;
  private final @Nullable Constraint key;
  private final List<Column> columns;

  /** For each column that some rows lack, the condition under which the row "s" lacks it. */
  private final Map<String, String> absences;

  public MergeSql(
      TableInfo table,
      Mode mode,
      @Nullable Constraint key,
      List<Column> columns,
      Map<String, String> absences) {
    this.table = table;
    this.mode = mode;
    this.key = key;
    this.columns = columns;
    this.absences = absences;
  }

  /** Returns the unique index that --key, or else the primary key, stands for. */
  public static Constraint keyOf(TableInfo table, List<String> wanted) {
    return table.constraints().stream()
        .filter(Constraint::isPlainKey)
        .filter(
            index ->
                wanted.isEmpty()
                    ? index.kind() == Constraint.Kind.PRIMARY_KEY
                    : Set.copyOf(wanted).equals(Set.copyOf(index.columns())))
        .findFirst()
        .orElseThrow(
            () ->
                wanted.isEmpty()
                    ? new Failure(
                        table.name() + " has no primary key to match rows by.",
                        "Name a unique key with --key.")
                    : new Failure(
                        table.name()
                            + " has no unique index on exactly ("
                            + String.join(", ", wanted)
                            + ").",
                        "Create one, or name another --key."));
  }

  TableInfo table() {
    return table;
  }

  Mode mode() {
    return mode;
  }

  @Nullable Constraint key() {
    return key;
  }

  boolean hasAbsences() {
    return !absences.isEmpty();
  }

  List<Column> columns() {
    return columns;
  }

  /** Returns the condition under which row "s" has all these columns, or null if no row has. */
  @Nullable String hasAll(List<String> names) {
    if (!columns.stream().map(Column::name).toList().containsAll(names)) {
      return null;
    }
    return Stream.concat(
            Stream.of("true"),
            names.stream().filter(absences::containsKey).map(name -> "NOT " + absences.get(name)))
        .collect(joining(" AND "));
  }

  /** Returns the condition under which the index compares a row with others at all. */
  static String isIndexed(Constraint index) {
    Stream<String> notNull =
        index.nullsDistinct()
            ? index.keys().stream().map(part -> "(" + part + ") IS DISTINCT FROM NULL")
            : Stream.empty();
    return Stream.concat(Stream.of("(" + index.condition() + ")"), notNull)
        .collect(joining(" AND "));
  }

  /**
   * Returns a query for the place of every row of the stage that is not the first, or last, with
   * its key.
   */
  static String repeats(String stage, Constraint index, String only, boolean lastWins) {
    return "SELECT ctid FROM (SELECT ctid, row_number() OVER (PARTITION BY %s ORDER BY %s%s) AS n FROM %s AS s WHERE %s AND %s) AS ranked WHERE n > 1"
        .formatted(
            String.join(", ", index.keys()),
            Staging.ORDINAL,
            lastWins ? " DESC" : "",
            stage,
            isIndexed(index),
            only);
  }

  /** Returns the condition under which rows "t" and "s" have the same key. */
  static String sameKey(Constraint index) {
    return IntStream.range(0, index.keys().size())
        .mapToObj(
            part -> {
              String name = Sql.name(index.columns().get(part));
              String equal = "t." + name + " = s." + index.keys().get(part);
              return index.nullsDistinct()
                  ? equal
                  : "(%1$s OR t.%2$s IS NULL AND s.%2$s IS NULL)".formatted(equal, name);
            })
        .collect(joining(" AND "));
  }

  /** Returns an INSERT; for an upsert, a query for the rows inserted, updated and found. */
  String apply(String source, boolean inOrder) {
    String exists =
        key == null
            ? ""
            : "EXISTS (SELECT FROM %s AS t WHERE %s)".formatted(table.only(), sameKey(key));
    String insert =
        "INSERT INTO %s %s OVERRIDING SYSTEM VALUE SELECT %s FROM %s AS s%s%s"
            .formatted(
                table.sql(),
                columnList(),
                insertedValues(),
                source,
                key == null ? "" : " WHERE NOT " + exists,
                inOrder ? " ORDER BY s." + Staging.ORDINAL : "");
    if (mode != Mode.UPSERT) {
      return insert;
    }
    // A policy can hide a row from the UPDATE alone. That row must not pass for unchanged.
    String same =
        "EXISTS (SELECT FROM %s AS t WHERE %s AND NOT %s)"
            .formatted(
                table.only(),
                sameKey(requireNonNull(key)),
                changing().isEmpty() ? "false" : differs());
    String found =
        table.is(TableInfo.Trait.ROW_SECURITY)
            ? "(SELECT count(*) FROM updated) + (SELECT count(*) FROM %s AS s WHERE %s)"
                .formatted(source, same)
            : table.maySuppressRows()
                ? "(SELECT count(*) FROM %s AS s WHERE %s)".formatted(source, exists)
                : "-1";
    return "WITH updated AS (%s), inserted AS (%s RETURNING 1) SELECT (SELECT count(*) FROM inserted), (SELECT count(*) FROM updated), %s"
        .formatted(update(source, requireNonNull(key)), insert, found);
  }

  /**
   * Returns the same upsert with one join instead of two. It keeps no order, and needs PostgreSQL
   * 17.
   */
  String applyWithMerge(String source) {
    return """
        WITH merged AS (MERGE INTO %s AS t USING %s AS s ON %s %s
          WHEN NOT MATCHED THEN INSERT %s OVERRIDING SYSTEM VALUE VALUES (%s) RETURNING merge_action() = 'INSERT' AS added)
        SELECT count(*) FILTER (WHERE added), count(*) FILTER (WHERE NOT added), -1 FROM merged
        """
        .formatted(
            table.only(),
            source,
            sameKey(requireNonNull(key)),
            changing().isEmpty()
                ? ""
                : "WHEN MATCHED AND " + differs() + " THEN UPDATE SET " + assignments(),
            columnList(),
            insertedValues());
  }

  private String columnList() {
    return columns.isEmpty()
        ? ""
        : "(" + Sql.names(columns.stream().map(Column::name).toList()) + ")";
  }

  private String insertedValues() {
    return columns.stream()
        .map(column -> value(column, requireNonNullElse(column.defaultSql(), "NULL")))
        .collect(joining(", "));
  }

  private String update(String source, Constraint index) {
    return changing().isEmpty()
        ? "SELECT WHERE false"
        : "UPDATE %s AS t SET %s FROM %s AS s WHERE %s AND %s RETURNING 1"
            .formatted(table.only(), assignments(), source, sameKey(index), differs());
  }

  private List<Column> changing() {
    return columns.stream()
        .filter(
            column ->
                !requireNonNull(key).columns().contains(column.name())
                    && column.access() == Column.Access.FULL)
        .toList();
  }

  private String assignments() {
    return changing().stream()
        .map(column -> Sql.name(column.name()) + " = " + value(column, stored(column)))
        .collect(joining(", "));
  }

  /**
   * Rows are compared by their stored bytes: that works for every type, and tells 1.0 from 1.00.
   */
  private String differs() {
    return "record_image_ne(%s, %s)"
        .formatted(
            row(changing(), MergeSql::stored),
            row(changing(), column -> value(column, stored(column))));
  }

  private static String stored(Column column) {
    return "t." + Sql.name(column.name());
  }

  private static String row(List<Column> columns, Function<Column, String> value) {
    return columns.stream()
        .map(column -> "CAST(" + value.apply(column) + " AS " + column.type().names().bare() + ")")
        .collect(joining(", ", "ROW(", ")"));
  }

  private String value(Column column, String whenAbsent) {
    String staged = "s." + Sql.name(column.name());
    String absent = absences.get(column.name());
    return absent == null
        ? staged
        : "CASE WHEN %s THEN %s ELSE %s END".formatted(absent, whenAbsent, staged);
  }

  /** Sorts {@code rows} staged rows by the three figures of {@link #apply}. */
  Counts counts(long rows, long inserted, long updated, long found) {
    long unchanged =
        mode != Mode.UPSERT ? 0 : found < 0 ? rows - inserted - updated : found - updated;
    long loaded = Math.min(inserted + updated + unchanged, rows);
    if (mode == Mode.UPSERT && loaded < rows && !table.maySuppressRows()) {
      throw new Failure(
          "Row-level security keeps this role from updating "
              + Words.count(rows - loaded, "row")
              + " of "
              + table.name()
              + ".",
          "");
    }
    return new Counts(loaded, 0, 0, 0, rows - loaded, updated, unchanged);
  }
}
