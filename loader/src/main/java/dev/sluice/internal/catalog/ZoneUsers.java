package dev.sluice.internal.catalog;

import dev.sluice.internal.base.Message;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.Sql;
import dev.sluice.internal.db.SystemPath;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds what would store a value that depends on the session's time zone: a default, the user's
 * SQL, a trigger, or a function that one of these calls. What it cannot read, such as a function in
 * C or SQL that is put together as it runs, it takes not to.
 */
final class ZoneUsers {
  private static final String TRIGGERS =
      """
      SELECT DISTINCT tgname, prosrc FROM pg_trigger JOIN pg_proc p ON p.oid = tgfoid
      WHERE tgrelid IN (SELECT ?::oid UNION SELECT relid FROM pg_partition_tree(?::oid))
        AND NOT tgisinternal AND tgenabled IN ('O', 'A') AND tgtype & ? <> 0
      """;

  private static final String FUNCTIONS =
      """
      SELECT proname, coalesce(pg_get_function_sqlbody(oid), prosrc) AS source, format_type(prorettype, NULL) AS type
      FROM pg_proc WHERE lower(proname) = ANY (string_to_array(?, ' ')) AND provolatile <> 'i'
        AND pronamespace <> 'pg_catalog'::regnamespace
        AND prolang NOT IN (SELECT oid FROM pg_language WHERE lanname IN ('c', 'internal'))
      """;

  /** The columns of tables that are named so, and of those beneath a view. */
  private static final String OTHER_COLUMNS =
      """
      SELECT attname, format_type(coalesce(nullif(typbasetype, 0), atttypid), NULL) AS type,
        pg_get_expr(adbin, adrelid) AS default_sql
      FROM pg_attribute JOIN pg_type t ON t.oid = atttypid LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum)
      WHERE attnum > 0 AND attrelid IN (
        SELECT oid FROM pg_class WHERE lower(relname) = ?
        UNION SELECT refobjid FROM pg_rewrite r JOIN pg_depend ON classid = 'pg_rewrite'::regclass AND objid = r.oid
        WHERE ev_class = ?::oid AND refclassid = 'pg_class'::regclass AND refobjid <> ev_class)
      """;

  private static final int ON_INSERT = 4;
  private static final int ON_UPDATE = 16;

  private static final Pattern CALL = Pattern.compile("(\\w+)\"?\\s*\\(");
  private static final Pattern COMMENT =
      Pattern.compile("(?s)('(?:[^']++|'')*+')|--[^\n]*|/\\*.*?\\*/");
  private static final Pattern ASSIGNMENT =
      Pattern.compile(
          "(?is)(|.*\\b(?:begin|then|else|loop)\\s)\\s*new\\.\"?([^\\s\":=]+)\"?\\s*:?=(.*)");
  private static final Pattern RESULT =
      Pattern.compile("(?is)(?:^\\s*select|.*\\breturn)\\s((?:(?!\\bfrom\\b).)*)");
  private static final Pattern WRITE =
      Pattern.compile("(?i)\\b(?:insert\\s+into|update)\\s+(?:only\\s+)?(?:[\\w\"]+\\.)?\"?(\\w+)");
  private static final Pattern DECLARED_INSTANT =
      Pattern.compile(
          "(?i)(?<=\\w\\s)\\s*(?<!\\bas\\s)(?:timestamptz|timestamp with time zone)\\s*(?=:?=|default\\b|$)");
  private static final Pattern LOCAL_TYPE =
      Pattern.compile("(?is).*(?<![\\w\"])(date|time|timestamp)(?![\\w\"(]| with\\b| zone).*");

  private record OtherColumn(String name, String type, @Nullable String defaultSql) {}

  private record Routine(String name, String source, String type) {}

  private final Session session;
  private final TableInfo table;
  private final ZoneDependence withColumns;
  private final ZoneDependence alone = new ZoneDependence(List.of());
  private final Set<String> followed = new HashSet<>();

  ZoneUsers(Session session, TableInfo table) {
    this.session = session;
    this.table = table;
    withColumns = new ZoneDependence(table.columns());
  }

  /** Describes the first default that needs the zone, among the columns that get no value. */
  Optional<String> amongDefaults(Set<String> provided) {
    Deque<OtherColumn> columns = new ArrayDeque<>();
    for (Column column : table.columns()) {
      if (!column.generated() && !"NULL".equals(column.defaultSql())) {
        columns.add(
            new OtherColumn(column.name(), column.type().names().base(), column.defaultSql()));
      }
    }
    if (table.is(TableInfo.Trait.VIEW)) {
      columns.addAll(otherColumns("", table.oid()));
    }
    return columns.stream()
        .filter(column -> !provided.contains(column.name()) && defaultNeedsZone(column))
        .map(column -> "The default of " + column.name() + ", " + column.defaultSql() + ",")
        .findFirst();
  }

  private boolean defaultNeedsZone(OtherColumn column) {
    String sql = column.defaultSql();
    return sql != null && valueNeedsZone(alone, sql, ZoneDependence.isZoned(column.type()));
  }

  /** Describes the first of the user's expressions that needs the zone. */
  Optional<Message> amongExpressions(Map<String, String> assignments, List<String> others) {
    return assignments.entrySet().stream()
        .filter(set -> valueNeedsZone(withColumns, set.getValue(), isZoned(set.getKey())))
        .map(set -> Message.of("--set %s", set.getKey()))
        .findFirst()
        .or(() ->
            others.stream()
                .filter(sql -> valueNeedsZone(withColumns, sql, false))
                .map(sql -> Message.of("The expression %s", sql))
                .findFirst());
  }

  private boolean isZoned(String columnName) {
    return table.columns().stream()
        .anyMatch(
            column -> column.name().equalsIgnoreCase(columnName) && ZoneDependence.isZoned(column));
  }

  /** Describes the first trigger that needs the zone. */
  Optional<String> amongTriggers(boolean updates) {
    if (!table.is(TableInfo.Trait.TRIGGERS)) {
      return Optional.empty();
    }
    return SystemPath.select(
            session,
            TRIGGERS,
            results ->
                results.next(row -> new Routine(row.getString(1), row.getString(2), "trigger")),
            table.oid(),
            table.oid(),
            updates ? ON_INSERT | ON_UPDATE : ON_INSERT)
        .stream()
        .filter(trigger -> needsZone(trigger, withColumns))
        .map(trigger -> "The trigger " + trigger.name())
        .findFirst();
  }

  private boolean valueNeedsZone(ZoneDependence dependence, String sql, boolean zonedColumn) {
    List<Routine> called = calledBy(sql);
    String plain = sql;
    for (Routine function : called) {
      if (ZoneDependence.isZoned(function.type())) {
        plain =
            plain.replaceAll(
                "(?i)([\\w\"]+\\.)?\"?\\b" + Pattern.quote(function.name()) + "\"?\\([^()]*\\)",
                "now()");
      }
    }
    return dependence.ofValue(plain, zonedColumn) || anyNeedsZone(called);
  }

  private boolean anyNeedsZone(List<Routine> functions) {
    return functions.stream()
        .anyMatch(function -> followed.add(function.source()) && needsZone(function, alone));
  }

  private boolean needsZone(Routine routine, ZoneDependence dependence) {
    String source = COMMENT.matcher(routine.source()).replaceAll("$1 ");
    // An instant that is passed on may end up in a variable or a column that has no zone.
    boolean keepsLocalTimes = LOCAL_TYPE.matcher(Sql.codeOf(source)).matches();
    for (String statement : source.split(";", -1)) {
      Matcher assignment = ASSIGNMENT.matcher(statement);
      Matcher result = RESULT.matcher(statement);
      boolean needs;
      if (assignment.matches() && !isVariable(assignment.group(3), dependence)) {
        needs =
            dependence.ofStatement(assignment.group(1))
                || valueNeedsZone(dependence, assignment.group(3), isZoned(assignment.group(2)));
      } else if (result.matches() && dependence.hasInstant(result.group(1))) {
        needs = dependence.ofValue(result.group(1), ZoneDependence.isZoned(routine.type()));
      } else {
        needs =
            dependence.ofStatement(DECLARED_INSTANT.matcher(statement).replaceAll(""))
                || (keepsLocalTimes && dependence.hasInstant(statement))
                || writeNeedsZone(statement, dependence);
      }
      if (needs) {
        return true;
      }
    }
    return anyNeedsZone(calledBy(source));
  }

  private static boolean isVariable(String expression, ZoneDependence dependence) {
    return expression.strip().matches("\\w+") && !dependence.hasInstant(expression);
  }

  private boolean writeNeedsZone(String statement, ZoneDependence dependence) {
    Matcher write = WRITE.matcher(statement);
    return write.find()
        && otherColumns(write.group(1).toLowerCase(Locale.ROOT), 0).stream()
            .anyMatch(column ->
                defaultNeedsZone(column)
                    || (dependence.hasInstant(statement)
                        && column.type().matches("date|.* without time zone")));
  }

  private List<Routine> calledBy(String sql) {
    List<String> names =
        CALL.matcher(Sql.codeOf(sql)).results().map(call -> call.group(1)).toList();
    return names.isEmpty()
        ? List.of()
        : SystemPath.select(
            session,
            FUNCTIONS,
            results ->
                results.next(
                    row -> new Routine(row.getString(1), row.getString(2), row.getString(3))),
            String.join(" ", names).toLowerCase(Locale.ROOT));
  }

  private List<OtherColumn> otherColumns(String tableName, long view) {
    return SystemPath.select(
        session,
        OTHER_COLUMNS,
        results ->
            results.next(
                row -> new OtherColumn(row.getString(1), row.getString(2), row.getString(3))),
        tableName,
        view);
  }
}
