package dev.sluice.internal.write;

import dev.sluice.internal.catalog.Column;
import dev.sluice.internal.catalog.Constraint;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.db.Sql;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A NOT NULL or a check, which judges a row by its own values.
 *
 * @param columns those that it reads
 * @param broken the condition under which a row breaks it
 * @param check null for a NOT NULL
 */
public record RowRule(List<String> columns, String broken, @Nullable Constraint check) {
  /** Returns the table's rules, NOT NULL first, as the server applies them. */
  public static List<RowRule> of(TableInfo table) {
    return Stream.concat(
            table.columns().stream().filter(Column::notNull).map(RowRule::notNull),
            table.constraints().stream().filter(Constraint::isCheck).map(RowRule::check))
        .toList();
  }

  /** IS NULL would also hold for a composite value whose fields are all NULL. */
  private static RowRule notNull(Column column) {
    return new RowRule(
        List.of(column.name()), Sql.name(column.name()) + " IS NOT DISTINCT FROM NULL", null);
  }

  private static RowRule check(Constraint check) {
    return new RowRule(check.columns(), "NOT (" + check.condition() + ")", check);
  }

  /** Says whether {@link #broken} gives the table's own verdict on values outside the table. */
  public boolean isExact() {
    return check == null || (check.kind() == Constraint.Kind.CHECK && !columns.isEmpty());
  }
}
