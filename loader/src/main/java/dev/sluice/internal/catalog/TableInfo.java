package dev.sluice.internal.catalog;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What the catalog says of the table being loaded.
 *
 * @param storage the file nodes of it and its partitions, which change when it is truncated
 * @param relations how many tables, partitions, indexes and TOAST tables a writer may come to lock
 */
public record TableInfo(
    TableName name,
    long oid,
    Set<Trait> traits,
    List<Column> columns,
    List<Constraint> constraints,
    List<Long> storage,
    double estimatedRows,
    int relations) {

  /** Each is a column of the catalog query, by the same name. Most cover the partitions too. */
  public enum Trait {
    PLAIN,
    PARTITIONED,
    VIEW,
    /** A view that COPY can write to, through an INSTEAD OF trigger. */
    INSTEAD_TRIGGER,
    FOREIGN,
    /** TimescaleDB or Citus. */
    DISTRIBUTED,
    INHERITED,
    LOGGED,
    UNLOGGED,
    TEMPORARY,
    ROW_SECURITY,
    RULES,
    TRIGGERS,
    /** A trigger that fires once for each statement, or at the end of the transaction. */
    WHOLE_LOAD_TRIGGERS,
    /** A trigger that raises INFO, which no setting keeps from the client. */
    NOISY_TRIGGERS,
    CONSTRAINED,
    /** A unique or exclusion index, on which two transactions can wait for each other. */
    EXCLUSIVE_KEYS,
    REFERENCED,
    /** Autovacuum will analyze it, or each of its partitions, none of which has statistics. */
    AUTOVACUUMED,
    OWNED
  }

  public boolean is(Trait trait) {
    return traits.contains(trait);
  }

  public TableInfo renamed(TableName other) {
    return new TableInfo(
        other, oid, traits, columns, constraints, storage, estimatedRows, relations);
  }

  TableInfo with(List<Constraint> found) {
    return new TableInfo(name, oid, traits, columns, found, storage, estimatedRows, relations);
  }

  public String sql() {
    return name.sql();
  }

  /** Returns the table as a FROM item that leaves out the tables that merely inherit from it. */
  public String only() {
    return (is(Trait.PLAIN) && !is(Trait.DISTRIBUTED) ? "ONLY " : "") + sql();
  }

  public List<Column> loadable() {
    return columns.stream().filter(Column::loadable).toList();
  }

  public Optional<Column> column(String columnName) {
    return columns.stream().filter(column -> column.name().equals(columnName)).findFirst();
  }

  public List<Constraint> foreignKeys() {
    return constraints.stream().filter(c -> c.kind() == Constraint.Kind.FOREIGN_KEY).toList();
  }

  /** Says whether the server numbers the rows, so that their order shows. */
  public boolean numbersRows(Predicate<Column> given) {
    return columns.stream().anyMatch(column -> column.isNumbered() && !given.test(column));
  }

  /** Says whether the order in which rows arrive shows, in their numbers or to a trigger. */
  public boolean showsOrder(Predicate<Column> given) {
    return is(Trait.TRIGGERS) || numbersRows(given);
  }

  public boolean refersToItself() {
    return foreignKeys().stream().anyMatch(key -> requireNonNull(key.parent()).self());
  }

  /** Returns the reason that COPY cannot write to this table, or null. */
  public @Nullable String whyNotCopy() {
    if (is(Trait.ROW_SECURITY)) {
      return "COPY refuses row-level security";
    } else if (is(Trait.VIEW) && !is(Trait.INSTEAD_TRIGGER)) {
      return "COPY refuses a view";
    }
    return is(Trait.NOISY_TRIGGERS) ? "a trigger's messages would stall COPY" : null;
  }

  /** Says whether the server may rightly store fewer rows than it was sent. */
  public boolean maySuppressRows() {
    return is(Trait.TRIGGERS) || is(Trait.RULES) || is(Trait.VIEW) || is(Trait.FOREIGN);
  }
}
