package dev.sluice.internal.table;

import static java.util.stream.Collectors.joining;

import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.Sql;
import dev.sluice.internal.db.SystemPath;
import dev.sluice.internal.mapping.SentField;
import dev.sluice.internal.mapping.Transform;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What the SQL of --where and --set may run. It is not parsed: any word in it, even in a string, is
 * taken for the name of whatever has that name.
 */
public final class TransformCode {
  private static final Pattern WORD = Pattern.compile("[\\w$\\P{ASCII}]+");

  /** A subquery, a second statement, or a name in escapes. */
  private static final Pattern OPAQUE =
      Pattern.compile("(?i)(?<![\\w\"])(select|values|table)(?![\\w\"])|;|u&");

  /** Operators and casts are called without a word. Built-in objects have OIDs below 16384. */
  private static final String PLAIN =
      """
      NOT EXISTS (SELECT FROM pg_proc p WHERE (%s) AND NOT CASE WHEN oid < 16384
          THEN provolatile <> 'v' AND proname !~ '^current_setting$|_to_xml'
          ELSE provolatile = 'i' AND prolang IN (SELECT oid FROM pg_language WHERE lanname IN ('c', 'internal')) END)
        AND NOT EXISTS (SELECT FROM pg_type WHERE typtype = 'd' AND oid >= 16384 AND (%s))
        AND NOT EXISTS (SELECT FROM (SELECT oprcode::oid FROM pg_operator WHERE oid >= 16384
            UNION ALL SELECT castfunc FROM pg_cast WHERE oid >= 16384) AS unnamed (function)
          WHERE function >= 16384 AND NOT EXISTS (SELECT FROM pg_depend
            WHERE classid = 'pg_proc'::regclass AND objid = function AND deptype = 'e' OFFSET 0))
      """;

  private TransformCode() {}

  /** Says whether the SQL is known to read no table, and to have no side effect. */
  public static boolean isPlain(Session session, Transform transform, List<SentField> slots) {
    String sql =
        Stream.of(
                Stream.ofNullable(transform.filter()),
                transform.assignments().values().stream(),
                slots.stream().filter(slot -> slot.column() == null).map(SentField::cast))
            .flatMap(parts -> parts)
            .collect(joining("\n"));
    return !OPAQUE.matcher(Sql.codeOf(sql)).find()
        && SystemPath.holds(session, PLAIN.formatted(named("proname", sql), named("typname", sql)));
  }

  /** Returns the condition that the SQL may mean the name in this catalog column. */
  private static String named(String column, String sql) {
    String words =
        words(sql)
            .flatMap(word -> Stream.of(word, word.toLowerCase(Locale.ROOT)))
            .distinct()
            .map(Sql::literal)
            .collect(joining(", "));
    return "%1$s = ANY (ARRAY[%2$s]::name[]) OR strpos(%3$s, '\"' || replace(%1$s, '\"', '\"\"') || '\"') > 0"
        .formatted(column, words, Sql.literal(sql));
  }

  /** Counts the places where the SQL may mean this name. */
  static long mentions(String sql, String name) {
    return WORD.matcher(name).matches()
        ? words(sql).filter(name::equalsIgnoreCase).count()
        : Pattern.compile(Sql.name(name), Pattern.LITERAL).matcher(sql).results().count();
  }

  private static Stream<String> words(String sql) {
    return WORD.matcher(sql).results().map(MatchResult::group);
  }
}
