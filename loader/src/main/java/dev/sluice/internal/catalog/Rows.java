package dev.sluice.internal.catalog;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Reads the column types that catalog queries return. */
public final class Rows {
  private Rows() {}

  public static List<String> strings(ResultSet row, String column) throws SQLException {
    java.sql.Array array = row.getArray(column);
    return array == null ? List.of() : List.of((String[]) array.getArray());
  }

  public static List<Long> longs(ResultSet row, String column) throws SQLException {
    return List.of((Long[]) row.getArray(column).getArray());
  }

  /** Returns the constants for which the column of the same name is true. */
  static <E extends Enum<E>> Set<E> flags(ResultSet row, Class<E> type) throws SQLException {
    Set<E> flags = EnumSet.noneOf(type);
    for (E flag : type.getEnumConstants()) {
      if (row.getBoolean(flag.name().toLowerCase(Locale.ROOT))) {
        flags.add(flag);
      }
    }
    return flags;
  }
}
