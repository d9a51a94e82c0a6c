package dev.sluice.internal.db;

import java.util.regex.Pattern;

/**
 * Writes SQL that runs under the user's search path, as it must where it sets off defaults and
 * triggers, and that no operator on that path can capture.
 */
public final class Builtins {
  private static final Pattern OPERATOR = Pattern.compile("\\{([-+*/<>=~|&]+)}");

  private Builtins() {}

  /**
   * Fills in a template, in which {@code {+}} is PostgreSQL's own plus, and so on. Qualified
   * operators all have one precedence, and so need parentheses among themselves.
   */
  public static String sql(String template, Object... values) {
    return OPERATOR.matcher(template).replaceAll("OPERATOR(pg_catalog.$1)").formatted(values);
  }
}
