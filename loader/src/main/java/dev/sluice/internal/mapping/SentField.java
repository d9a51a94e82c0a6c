package dev.sluice.internal.mapping;

import dev.sluice.internal.catalog.Column;
import dev.sluice.internal.value.PgType;
import org.jspecify.annotations.Nullable;

/**
 * One value that is sent for each row.
 *
 * @param name its name in SQL
 * @param field where the splitter puts it
 * @param column the column that it is stored in as it is, or null if only the user's SQL reads it
 * @param cast the type that it has in that SQL
 */
public record SentField(String name, PgType type, int field, @Nullable Column column, String cast) {
  public static SentField of(Column column, int field) {
    return new SentField(column.name(), column.type(), field, column, column.type().names().bare());
  }

  /**
   * Returns this with the column's own modifier, so that SQL sees the value as it would be stored.
   */
  public SentField asStored() {
    return new SentField(name, type, field, column, type.names().base());
  }

  public static SentField input(String name, PgType type, int field, String cast) {
    return new SentField(name, type, field, null, cast);
  }
}
