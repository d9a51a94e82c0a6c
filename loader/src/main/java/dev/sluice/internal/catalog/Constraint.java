package dev.sluice.internal.catalog;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.sluice.internal.db.Sql;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A check, unique index, exclusion constraint or foreign key of a table.
 *
 * @param columns every column that it reads; for a key, in key order
 * @param condition for a check, its expression; for an index, its predicate or "true"
 * @param keys for an index, each part of its key
 * @param arbiter whether ON CONFLICT can match rows by it
 */
public record Constraint(
    Kind kind,
    String name,
    List<String> columns,
    String condition,
    List<KeyPart> keys,
    boolean nullsDistinct,
    boolean arbiter,
    @Nullable Parent parent) {

  public enum Kind {
    CHECK,
    /**
     * A check whose outcome can hang on a column's own collation, which its values do not carry.
     */
    COLLATED_CHECK,
    PRIMARY_KEY,
    UNIQUE,
    EXCLUSION,
    FOREIGN_KEY
  }

  /**
   * A column or expression of an index, and how its operator class compares it.
   *
   * @param sql the expression with its collation
   * @param equality the operator, qualified
   * @param type the type that the operator takes, or empty if it takes the value as it is
   * @param usual whether sorting and grouping by that type find the same values equal
   */
  public record KeyPart(String sql, String equality, String type, boolean usual) {
    public String cast(String value) {
      return type.isEmpty() ? value : "CAST(" + value + " AS " + type + ")";
    }
  }

  /**
   * The table that a foreign key refers to.
   *
   * @param self whether it can hold the table's own rows, also as its parent or partition
   * @param from the table as a FROM item
   * @param matchFull whether a key must be all NULL or not at all
   * @param readable whether the role may read all of its rows
   * @param lockable whether it may lock them too
   */
  public record Parent(
      String from,
      List<String> columns,
      List<String> operators,
      boolean self,
      boolean matchFull,
      boolean readable,
      boolean lockable) {}

  public boolean isCheck() {
    return kind == Kind.CHECK || kind == Kind.COLLATED_CHECK;
  }

  public boolean isUnique() {
    return kind == Kind.PRIMARY_KEY || kind == Kind.UNIQUE;
  }

  /** Says whether this is a unique index over whole columns and all rows. */
  public boolean isPlainKey() {
    return isUnique()
        && condition.equals("true")
        && keys.size() == columns.size()
        && keys.stream().noneMatch(key -> key.sql().startsWith("("));
  }

  /** Returns the condition under which a foreign key of row {@code child} matches row "parent". */
  public String references(String child) {
    Parent target = requireNonNull(parent);
    return IntStream.range(0, columns.size())
        .mapToObj(i ->
            "parent.%s %s %s.%s"
                .formatted(
                    Sql.name(target.columns().get(i)),
                    target.operators().get(i),
                    child,
                    Sql.name(columns.get(i))))
        .collect(joining(" AND "));
  }

  /** Returns the condition under which a foreign key needs a parent row. */
  public String needsParent() {
    String joiner = requireNonNull(parent).matchFull() ? " OR " : " AND ";
    return columns.stream()
        .map(column -> Sql.name(column) + " IS NOT NULL")
        .collect(joining(joiner, "(", ")"));
  }
}
