package dev.sluice.internal.catalog;

import dev.sluice.internal.base.Message;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.db.Sql;
import dev.sluice.options.OptionException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A table's schema and name, exactly as the catalog spells them. */
public record TableName(String schema, String table) {
  private static final Pattern PARTS =
      Pattern.compile("(?:(\"(?:[^\"]|\"\")+\"|[^\".]+)\\.)?(\"(?:[^\"]|\"\")+\"|[^\".]+)");

  /** Returns the name as SQL reads it: unquoted parts in lower case. The schema may be empty. */
  public static TableName folded(String written) {
    return parse(written, true);
  }

  /** Returns the name with unquoted parts in the case that they were written in. */
  public static TableName verbatim(String written) {
    return parse(written, false);
  }

  private static TableName parse(String written, boolean fold) {
    Matcher parts = PARTS.matcher(written);
    if (!parts.matches()) {
      throw new OptionException(
          Message.of(
              "--table must be NAME or SCHEMA.NAME, with double quotes around a part that holds a dot, not %s.",
              Words.quoted(written)));
    }
    return new TableName(
        parts.group(1) == null ? "" : part(parts.group(1), fold), part(parts.group(2), fold));
  }

  private static String part(String written, boolean fold) {
    if (written.startsWith("\"")) {
      return written.substring(1, written.length() - 1).replace("\"\"", "\"");
    }
    return fold
        ? Pattern.compile("[A-Z]")
            .matcher(written)
            .replaceAll(c -> c.group().toLowerCase(Locale.ROOT))
        : written;
  }

  public String sql() {
    return (schema.isEmpty() ? "" : Sql.name(schema) + ".") + Sql.name(table);
  }

  @Override
  public String toString() {
    return (schema.isEmpty() ? "" : schema + ".") + table;
  }
}
