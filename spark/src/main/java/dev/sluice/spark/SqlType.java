package dev.sluice.spark;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A PostgreSQL type, taken apart.
 *
 * @param name without modifiers or brackets, such as {@code timestamp with time zone}
 * @param modifiers the numbers in its parentheses
 */
record SqlType(String name, List<Integer> modifiers, boolean array) implements Serializable {
  private static final Pattern MODIFIERS = Pattern.compile("\\((\\d{1,9}(?:,-?\\d{1,9})?)\\)");

  /** Reads the spelling of the server's {@code format_type}. */
  static SqlType parse(String spelling) {
    Matcher numbers = MODIFIERS.matcher(spelling);
    List<Integer> modifiers =
        numbers.find()
            ? Arrays.stream(numbers.group(1).split(",", -1)).map(Integer::valueOf).toList()
            : List.of();
    return new SqlType(
        numbers.replaceFirst("").replace("[]", ""), modifiers, spelling.endsWith("[]"));
  }

  SqlType element() {
    return new SqlType(name, modifiers, false);
  }

  boolean isJson() {
    return !array && (name.equals("json") || name.equals("jsonb"));
  }

  /** Returns the length, precision or scale at this place, which is boundless if not declared. */
  int limit(int place) {
    return place < modifiers.size() ? modifiers.get(place) : Integer.MAX_VALUE;
  }
}
