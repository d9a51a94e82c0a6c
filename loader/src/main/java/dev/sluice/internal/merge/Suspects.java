package dev.sluice.internal.merge;

import static dev.sluice.internal.db.Builtins.sql;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.sluice.internal.catalog.Constraint;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.db.Sql;
import dev.sluice.internal.write.RowRule;
import java.util.ArrayList;
import java.util.List;

/**
 * Finds, as sets, the staged rows that a constraint may refuse, each kind by a query for their
 * ctid. Each row is later tried alone, so the server still gives every verdict, and a row suspected
 * wrongly only costs time.
 */
final class Suspects {
  private final MergeSql merge;
  private final TableInfo table;
  private final Stage stage;

  Suspects(MergeSql merge, Stage stage) {
    this.merge = merge;
    this.table = merge.table();
    this.stage = stage;
  }

  /** Returns queries for the rows that are bad whatever the other rows are. */
  List<String> invalid() {
    List<String> own = new ArrayList<>();
    RowRule.of(table).forEach(rule -> add(own, rule.columns(), rule.broken()));
    List<String> conditions = new ArrayList<>();
    if (!own.isEmpty()) {
      conditions.add(String.join(" OR ", own));
    }
    for (Constraint key : table.foreignKeys()) {
      Constraint.Parent parent = requireNonNull(key.parent());
      if (!parent.self() && parent.readable()) {
        add(conditions, key.columns(), orphan(key, parent.from()));
      }
    }
    return conditions.stream().map(this::where).toList();
  }

  /** Says whether a row that {@link #invalid} passes is sure to pass the checks and domains. */
  boolean seesEveryRule() {
    return RowRule.of(table).stream()
            .filter(rule -> rule.check() != null)
            .allMatch(rule -> rule.isExact() && merge.alwaysHas(rule.columns()))
        && !(stage.staging().sparse()
            && merge.columns().stream().anyMatch(column -> column.type().isDomain()));
  }

  boolean seesEveryParent() {
    return table.foreignKeys().stream()
        .allMatch(key -> requireNonNull(key.parent()).readable() && merge.alwaysHas(key.columns()));
  }

  /** Returns queries for the rows that clash with an earlier row or with the table. */
  List<String> clashing(boolean tableIsEmpty) {
    List<String> conditions = new ArrayList<>();
    List<String> repeats = new ArrayList<>();
    for (Constraint index : table.constraints()) {
      String present = merge.hasAll(index.columns());
      if (index.isUnique() && present != null) {
        repeats.add(Keys.repeats(stage.rows(), index, present, false));
        if (!tableIsEmpty && index.isPlainKey()) {
          add(
              conditions,
              index.columns(),
              "EXISTS (SELECT FROM %s AS t WHERE %s)"
                  .formatted(table.only(), Keys.same(index, "t")));
        }
      }
    }
    List<String> queries = new ArrayList<>(conditions.stream().map(this::where).toList());
    if (!repeats.isEmpty()) {
      // All at once: a row is safe only if it is the first for every key.
      queries.add(0, String.join(" UNION ALL ", repeats));
    }
    return queries;
  }

  /** Returns a query for the rows whose key another staged row has. */
  String repeated(Constraint key) {
    return Keys.repeats(stage.rows(), key, "true", true)
        + " UNION ALL "
        + Keys.repeats(stage.rows(), key, "true", false);
  }

  /** Returns a query for the rows whose key a row of another table of the stage's layout has. */
  String sharingKeyWith(String others, Constraint key) {
    return """
    SELECT ctid FROM (SELECT ctid, pg_catalog.bool_or(ctid IS NULL) OVER (%1$s) AS shared
      FROM (SELECT ctid, %2$s FROM %3$s AS s UNION ALL SELECT NULL, %2$s FROM %4$s AS s) AS s WHERE %5$s) AS s
    WHERE shared AND ctid IS NOT NULL
    """
        .formatted(
            Keys.partition(key),
            Sql.names(key.columns()),
            stage.rows(),
            stage.layout().unpacked(others),
            Keys.isIndexed(key));
  }

  /** Returns the foreign keys by which a staged row can refer to another. */
  List<Constraint> selfReferences() {
    return table.foreignKeys().stream()
        .filter(key -> {
          Constraint.Parent parent = requireNonNull(key.parent());
          return parent.self()
              && merge.hasAll(parent.columns()) != null
              && merge.hasAll(key.columns()) != null;
        })
        .toList();
  }

  /**
   * Returns a query for the rows whose parent is neither in the table nor in the stage, and all
   * their descendants. It looks up each row's children, and so needs an index on the key's columns.
   */
  String orphanLine(Constraint key) {
    Constraint.Parent parent = requireNonNull(key.parent());
    return sql(
        """
        WITH RECURSIVE line AS (
          SELECT s.ctid AS sluice_row, %1$s FROM %2$s AS s WHERE %3$s AND %4$s AND %5$s
          UNION SELECT child.* FROM line AS parent,
            LATERAL (SELECT s.ctid, %1$s FROM %2$s AS s WHERE %6$s OFFSET 0) AS child)
        SELECT sluice_row FROM line
        """,
        parent.columns().stream().map(column -> "s." + Sql.name(column)).collect(joining(", ")),
        stage.rows(),
        requireNonNull(merge.hasAll(key.columns())),
        orphan(key, parent.from()),
        orphan(key, stage.rows()),
        key.references("s"));
  }

  private static String orphan(Constraint key, String parents) {
    return "%s AND NOT EXISTS (SELECT FROM %s AS parent WHERE %s)"
        .formatted(key.needsParent(), parents, key.references("s"));
  }

  private String where(String condition) {
    return "SELECT s.ctid FROM " + stage.rows() + " AS s WHERE " + condition;
  }

  private void add(List<String> conditions, List<String> columns, String condition) {
    String present = merge.hasAll(columns);
    if (present != null) {
      conditions.add("(" + present + " AND " + condition + ")");
    }
  }
}
