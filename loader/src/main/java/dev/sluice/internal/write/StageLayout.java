package dev.sluice.internal.write;

import dev.sluice.internal.catalog.Column;
import dev.sluice.internal.db.Sql;
import dev.sluice.internal.encode.WireFormat.Staging;
import java.util.List;

/**
 * Where a stage keeps each column. A table may have all the 1,600 columns that PostgreSQL allows,
 * and its stage needs a few more, so the last ones are packed into one composite value.
 */
public record StageLayout(List<Column> direct, List<Column> packed) {
  /** The column of the composite value. */
  public static final String REST = "sluice_rest";

  public static StageLayout of(Staging staging) {
    List<Column> all = staging.columns();
    int split = Math.min(all.size(), Staging.MOST_DIRECT_COLUMNS);
    return new StageLayout(all.subList(0, split), all.subList(split, all.size()));
  }

  public boolean isPacked(String column) {
    return packed.stream().anyMatch(candidate -> candidate.name().equals(column));
  }

  /** Returns the target by which an INSERT assigns one of the table's columns. */
  String target(String column) {
    return (isPacked(column) ? REST + "." : "") + Sql.name(column);
  }

  /** Returns the expression that reads one of the table's columns from the stage. */
  public String stored(String column) {
    return isPacked(column) ? "((" + REST + ")." + Sql.name(column) + ")" : Sql.name(column);
  }

  /** Returns a table of this layout as a FROM item that has every column by name, and ctid. */
  public String unpacked(String table) {
    return packed.isEmpty() ? table : "(SELECT ctid, *, (%s).* FROM %s)".formatted(REST, table);
  }
}
