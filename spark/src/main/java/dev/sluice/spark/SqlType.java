package dev.sluice.spark;

import java.io.Serializable;
import java.util.regex.Pattern;

/**
 * A PostgreSQL type, taken apart.
 *
 * @param name without modifiers or brackets, such as {@code timestamp with time zone}
 */
record SqlType(String name, boolean array) implements Serializable {
  private static final Pattern MODIFIERS = Pattern.compile("\\((\\d{1,9}(?:,-?\\d{1,9})?)\\)");

  /** Reads the spelling of the server's {@code format_type}. */
  static SqlType parse(String spelling) {
    return new SqlType(
        MODIFIERS.matcher(spelling).replaceFirst("").replace("[]", ""), spelling.endsWith("[]"));
  }

  SqlType element() {
    return new SqlType(name, false);
  }

  boolean isJson() {
    return !array && (name.equals("json") || name.equals("jsonb"));
  }
}
