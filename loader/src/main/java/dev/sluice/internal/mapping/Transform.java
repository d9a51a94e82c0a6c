package dev.sluice.internal.mapping;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.internal.base.Message;
import dev.sluice.internal.db.Sql;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The filter and the computed columns, as SQL over one input row.
 *
 * @param assignments each computed column's expression, by the column's real name
 * @param rawFields computed columns whose own field reaches the SQL as text
 */
public record Transform(
    @Nullable String filter, Map<String, String> assignments, Set<String> rawFields) {
  public static final Transform NONE = new Transform(null, Map.of(), Set.of());

  public static Transform of(TableSettings settings, ColumnMatcher matcher) {
    Map<String, String> assignments = new LinkedHashMap<>();
    settings.set.forEach(
        (column, sql) -> assignments.put(matcher.named(column, Message.of("--set")).name(), sql));
    return new Transform(settings.where, assignments, Set.of());
  }

  public boolean isEmpty() {
    return filter == null && assignments.isEmpty();
  }

  /** Returns the name by which the SQL refers to a field, or null if it does not. */
  public @Nullable String nameOf(String field) {
    if (isEmpty()) {
      return null;
    }
    String code =
        Sql.codeOf(requireNonNullElse(filter, "") + "\n" + String.join("\n", assignments.values()));
    if (code.contains(Sql.name(field))) {
      return field;
    }
    String clean = Names.clean(field);
    Pattern word = Pattern.compile("(?iU)(?<![\\w\":])" + Pattern.quote(clean) + "(?![\\w\"(])");
    return !clean.isEmpty() && word.matcher(code).find() ? clean : null;
  }
}
