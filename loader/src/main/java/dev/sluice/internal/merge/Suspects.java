package dev.sluice.internal.merge;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.sluice.internal.catalog.Column;
import dev.sluice.internal.catalog.Constraint;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.db.Sql;
import java.util.ArrayList;
import java.util.List;

/**
 * Finds, as sets, the staged rows that a constraint may refuse. Each is later tried alone, so the
 * server still gives every verdict, and a row suspected wrongly only costs time.
 */
final class Suspects {
  private final MergeSql merge;
  private final TableInfo table;
  private final String stage;

  Suspects(MergeSql merge, String stage) {
    this.merge = merge;
    this.table = merge.table();
    this.stage = stage;
  }

  /** Returns conditions on row "s" for rows that are bad whatever the other rows are. */
  List<String> invalid() {
    List<String> own = new ArrayList<>();
    for (Column column : merge.columns()) {
      if (column.notNull()) {
        add(own, List.of(column.name()), Sql.name(column.name()) + " IS NOT DISTINCT FROM NULL");
      }
    }
    List<String> conditions = new ArrayList<>();
    for (Constraint constraint : table.constraints()) {
      if (constraint.isCheck()) {
        add(own, constraint.columns(), "NOT (" + constraint.condition() + ")");
      } else if (constraint.parent() != null
          && !constraint.parent().self()
          && constraint.parent().readable()) {
        add(conditions, constraint.columns(), orphan(constraint, constraint.parent().from()));
      }
    }
    if (!own.isEmpty()) {
      conditions.add(0, String.join(" OR ", own));
    }
    return conditions;
  }

  /**
   * Returns conditions for rows that clash with the table or an earlier row, or lack a parent among
   * them.
   */
  List<String> conflicting(boolean tableIsEmpty) {
    List<String> conditions = new ArrayList<>();
    List<String> repeats = new ArrayList<>();
    for (Constraint index : table.constraints()) {
      String present = merge.hasAll(index.columns());
      if (index.isUnique() && present != null) {
        repeats.add(MergeSql.repeats(stage, index, present, false));
        if (!tableIsEmpty && index.isPlainKey()) {
          add(
              conditions,
              index.columns(),
              "EXISTS (SELECT FROM %s AS t WHERE %s)"
                  .formatted(table.only(), MergeSql.sameKey(index)));
        }
      }
    }
    if (!repeats.isEmpty()) {
      // All at once: a row is safe only if it is the first for every key.
      conditions.add(0, "ctid = ANY (ARRAY(" + String.join(" UNION ALL ", repeats) + "))");
    }
    for (Constraint key : table.foreignKeys()) {
      Constraint.Parent parent = requireNonNull(key.parent());
      if (parent.self() && merge.hasAll(parent.columns()) != null) {
        add(conditions, key.columns(), orphanLine(key, parent));
      }
    }
    return conditions;
  }

  /** A row whose parent is suspect is suspect too. */
  private String orphanLine(Constraint key, Constraint.Parent parent) {
    String keys =
        parent.columns().stream().map(column -> "s." + Sql.name(column)).collect(joining(", "));
    return """
        ctid = ANY (ARRAY(WITH RECURSIVE line AS (
          SELECT s.ctid AS sluice_row, %1$s FROM %2$s AS s WHERE %3$s AND %4$s
          UNION SELECT s.ctid, %1$s FROM line AS parent JOIN %2$s AS s ON %5$s) SELECT sluice_row FROM line))
        """
        .formatted(
            keys, stage, orphan(key, parent.from()), orphan(key, stage), key.references("s"));
  }

  private static String orphan(Constraint key, String parents) {
    return "%s AND NOT EXISTS (SELECT FROM %s AS parent WHERE %s)"
        .formatted(key.needsParent(), parents, key.references("s"));
  }

  private void add(List<String> conditions, List<String> columns, String condition) {
    String present = merge.hasAll(columns);
    if (present != null) {
      conditions.add("(" + present + " AND " + condition + ")");
    }
  }
}
