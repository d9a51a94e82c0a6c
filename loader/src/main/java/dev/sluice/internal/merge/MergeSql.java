package dev.sluice.internal.merge;

import static dev.sluice.internal.db.Builtins.sql;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.catalog.Column;
import dev.sluice.internal.catalog.Constraint;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.db.Sql;
import dev.sluice.internal.encode.WireFormat.Staging;
import dev.sluice.internal.report.Reports;
import dev.sluice.options.Mode;
import dev.sluice.report.Counts;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a merge is to do, and the parts of SQL that all its statements share. */
public final class MergeSql {
  private static final String FLAGS = "s." + Staging.ABSENT;

  private final TableInfo table;
  private final Mode mode;
  private final @Nullable Constraint key;
  private final List<Column> columns;
  private final Set<String> given;

  /** For each of the columns that some rows lack, the place of its flag, from 1. */
  private final Map<String, Integer> absences;

  MergeSql(
      TableInfo table,
      Mode mode,
      @Nullable Constraint key,
      List<Column> columns,
      Map<String, Integer> absences) {
    this.table = table;
    this.mode = mode;
    this.key = key;
    this.columns = columns;
    this.given = columns.stream().map(Column::name).collect(toSet());
    this.absences = absences;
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
    if (!given.containsAll(names)) {
      return null;
    }
    return Stream.concat(
            Stream.of("true"),
            names.stream().filter(absences::containsKey).map(name -> "NOT " + lacks(name, FLAGS)))
        .collect(joining(" AND "));
  }

  boolean mayHave(Column column) {
    return given.contains(column.name());
  }

  boolean alwaysHas(List<String> names) {
    return given.containsAll(names) && names.stream().noneMatch(absences::containsKey);
  }

  /** Says whether the server numbers new rows, so that their order shows. */
  boolean numbersRows() {
    return table.numbersRows(column -> alwaysHas(List.of(column.name())));
  }

  /** Returns the columns that an existing row takes from the input. */
  List<Column> changing() {
    return columns.stream()
        .filter(column -> mode == Mode.UPSERT && column.access() == Column.Access.FULL)
        .filter(column -> !requireNonNull(key).columns().contains(column.name()))
        .toList();
  }

  /** Returns the input's and the generated columns on which rows with different keys can clash. */
  List<Column> inOtherKeys() {
    List<String> own = requireNonNull(key).columns();
    Set<String> names =
        table.constraints().stream()
            .filter(index -> index.isUnique() || index.kind() == Constraint.Kind.EXCLUSION)
            .flatMap(index -> index.columns().stream())
            .filter(name -> !own.contains(name))
            .collect(toSet());
    return table.columns().stream()
        .filter(column -> names.contains(column.name()))
        .filter(column -> column.generated() || given.contains(column.name()))
        .toList();
  }

  List<Column> changingInOtherKeys() {
    return changing().stream().filter(inOtherKeys()::contains).toList();
  }

  /** Returns the lock that keeps a present row as the merge needs it. */
  String rowLock() {
    return mode == Mode.UPSERT ? "NO KEY UPDATE" : "KEY SHARE";
  }

  /** Returns the statement for rows that are matched by no key. */
  MergeStatement append(String source) {
    boolean inOrder = table.showsOrder(column -> alwaysHas(List.of(column.name())));
    return new MergeStatement(
        List.of(), insertFrom(source) + (inOrder ? " ORDER BY s." + Staging.ORDINAL : ""));
  }

  /** Returns an INSERT of the rows "s", to which a WHERE can be added. */
  String insertFrom(String source) {
    return "INSERT INTO %s %s OVERRIDING SYSTEM VALUE SELECT %s FROM %s AS s"
        .formatted(table.sql(), columnList(columns), insertedValues(), source);
  }

  static String columnList(List<Column> columns) {
    return columns.isEmpty()
        ? ""
        : "(" + Sql.names(columns.stream().map(Column::name).toList()) + ")";
  }

  String insertedValues() {
    return columns.stream().map(column -> value(column, defaultOf(column))).collect(joining(", "));
  }

  /**
   * The catalog leaves out the cast to the column's type, without which a CASE might pick another.
   */
  static String defaultOf(Column column) {
    return cast(requireNonNullElse(column.defaultSql(), "NULL"), column);
  }

  String assignments(Function<Column, String> value) {
    return changing().stream()
        .map(column -> Sql.name(column.name()) + " = " + value.apply(column))
        .collect(joining(", "));
  }

  /**
   * Returns the condition under which these values change a stored row. They are compared by their
   * stored bytes: that works for every type, and tells 1.0 from 1.00.
   */
  static String differs(List<Column> columns, String stored, Function<Column, String> value) {
    return columns.isEmpty()
        ? "false"
        : "pg_catalog.record_image_ne(%s, %s)"
            .formatted(row(columns, column -> stored(stored, column)), row(columns, value));
  }

  static String stored(String row, Column column) {
    return row + "." + Sql.name(column.name());
  }

  static String row(List<Column> columns, Function<Column, String> value) {
    return columns.stream()
        .map(column -> cast(value.apply(column), column))
        .collect(joining(", ", "ROW(", ")"));
  }

  static String cast(String value, Column column) {
    return "CAST(" + value + " AS " + column.type().names().bare() + ")";
  }

  /** Returns the column's value in row "s". */
  String value(Column column, String whenAbsent) {
    return unlessAbsent(column, FLAGS, "s." + Sql.name(column.name()), whenAbsent);
  }

  String unlessAbsent(Column column, String flags, String value, String whenAbsent) {
    return absences.containsKey(column.name())
        ? "CASE WHEN %s THEN %s ELSE %s END"
            .formatted(lacks(column.name(), flags), whenAbsent, value)
        : value;
  }

  private String lacks(String column, String flags) {
    return sql(
        "(pg_catalog.substr(%s, %s, 1) {=} '1')", flags, requireNonNull(absences.get(column)));
  }

  /** Sorts {@code rows} staged rows by the three counts of a {@link MergeStatement}. */
  Counts counts(long rows, long inserted, long updated, long missed) {
    if (missed > 0 && !table.maySuppressRows()) {
      throw new Failure(
          "This role could not update " + Words.count(missed, "row") + " of " + table.name() + ".",
          table.is(TableInfo.Trait.ROW_SECURITY) ? "Row-level security may hide them." : "");
    }
    long loaded = mode == Mode.UPSERT ? rows - missed : inserted;
    return new Reports.Counts(loaded, 0, 0, 0, rows - loaded, updated, loaded - inserted - updated);
  }
}
