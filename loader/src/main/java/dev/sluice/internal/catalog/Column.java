package dev.sluice.internal.catalog;

import dev.sluice.internal.value.PgType;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A table's column.
 *
 * @param defaultSql the expression for an omitted value, or null if that is NULL
 * @param sequence the sequence that numbers the column, here or in the table that this is a
 *     partition of
 */
public record Column(
    String name,
    PgType type,
    boolean notNull,
    @Nullable String defaultSql,
    @Nullable String sequence,
    Access access) {
  private static final Pattern LITERAL = Pattern.compile("'((?:[^'\\\\]|'')*+)'::(.+)");

  /** How the role may give the column a value. */
  public enum Access {
    FULL,
    /** GENERATED ALWAYS AS IDENTITY, which no UPDATE may set. */
    INSERT_ONLY,
    GENERATED,
    DENIED
  }

  public boolean generated() {
    return access == Access.GENERATED;
  }

  public boolean loadable() {
    return access == Access.FULL || access == Access.INSERT_ONLY;
  }

  /** Says whether an omitted value comes from a sequence, and so shows the order of the rows. */
  public boolean isNumbered() {
    return defaultSql != null && defaultSql.contains("nextval(");
  }

  /** Returns the default's text if it is a plain constant, which a client can fill in itself. */
  public @Nullable String constantDefault() {
    if (defaultSql == null) {
      return null;
    }
    Matcher literal = LITERAL.matcher(defaultSql);
    if (literal.matches()) {
      return literal.group(2).equals(type.names().bare())
          ? literal.group(1).replace("''", "'")
          : null;
    }
    String plain = type.isInteger() ? "\\d+" : type.isNumber() ? "[\\d.]+" : "true|false";
    return defaultSql.matches(plain) ? defaultSql : null;
  }
}
