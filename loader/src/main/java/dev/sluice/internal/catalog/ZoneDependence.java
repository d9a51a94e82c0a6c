package dev.sluice.internal.catalog;

import dev.sluice.internal.db.Sql;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * Tells from the text of SQL whether its result may depend on the session's time zone. Each instant
 * becomes one sign, and the uses of an instant that need no zone are reduced away. Any other use
 * counts as needing it.
 */
final class ZoneDependence {
  /** Stands for a value of type timestamptz. No SQL holds a NUL. */
  private static final String INSTANT = "\0";

  private static final String TIMESTAMPTZ =
      "(?:timestamptz|timestamp(?:\\(\\d\\))? with time zone|tstz(?:multi)?range)\\b(?:\\(\\d\\))?(?:\\[])?";

  private static final Pattern ZONED_TYPE =
      Pattern.compile(".*(timestamp.* with time zone|tstz).*");

  /** A time with an offset, or a word such as 'infinity'. */
  private static final String ABSOLUTE =
      "'(?:[^']*\\d:\\d\\d[\\d.]* ?(?:[-+]\\d[\\d:]*|z|utc)[^']{0,3}|[^'\\d]*)'";

  /** An interval with no days in it, whose length is the same in every zone. */
  private static final String HOURS = "'-?(?:\\d+:[\\d:.]+|[\\d.]+ ?(?:hour|min|sec|milli)[a-z]*)'";

  private static final String OPERAND =
      "(?:[\\w.\"]+|[\\w.]*\\((?:[^()\0]++|\\([^()\0]*+\\))*+\\))(?:::\\w+)?";

  private static final Pattern LOCAL_DAY =
      Pattern.compile("'(?:today|tomorrow|yesterday|now)'(?!::(?!date|time|text\\)?::))");

  private static final Pattern NEEDS_ZONE =
      Pattern.compile(
          "(?<![\\w\"])(?:localtime(?:stamp)?|current_date|current_time|timetz|time with time zone|at local|"
              + "(?:timeofday|make_timestamptz|to_timestamp)(?=\\()|age(?=\\((?:[^(),]++|\\([^()]*+\\))*+\\))|"
              + TIMESTAMPTZ
              + ")(?![\\w\"])");

  private record Rule(Pattern from, String to) {
    Rule(String from, String to) {
      this(Pattern.compile(from.replace("@", INSTANT)), to.replace("@", INSTANT));
    }
  }

  private static final List<Rule> LITERALS =
      List.of(
          new Rule(
              "(?:" + ABSOLUTE + "|\\bnull)::" + TIMESTAMPTZ + "|" + TIMESTAMPTZ + " " + ABSOLUTE,
              "@"),
          new Rule("'\\d{4}-\\d\\d-\\d\\d[ t][\\d:.]+ ?(?:[-+]\\d[\\d:]*|z|utc)'(?!::)", "@"),
          new Rule(HOURS + "::interval|interval " + HOURS, "hours"),
          new Rule("date_part\\('epoch'(?:::text)?,", "extract(epoch from "),
          new Rule("'(?:[^']++|'')*+'(?:::text)?", " literal "));

  private static final List<Rule> REDUCTIONS =
      List.of(
          new Rule("\\s{2,}|[\\t\\r\\n]", " "),
          new Rule("(?<=[(,]) | (?=[),])|\\bpg_catalog\\.", ""),
          new Rule("(?<![\\w.\"])(?:now|(?:clock|statement|transaction)_timestamp) ?\\(\\)", "@"),
          new Rule("\\bcurrent_timestamp\\b(?: ?\\(\\d\\))?", "@"),
          new Rule("\\bto_timestamp\\((?:[^(),@]++|\\([^()@]*+\\))*+\\)", "@"),
          new Rule("(?<![\\w\"])\\(@\\)|@::" + TIMESTAMPTZ + "|@ ?[-+] ?hours\\b", "@"),
          new Rule(
              "\\b(?:coalesce|greatest|least|tstzrange)\\((?:(?:@|null),)*(?:@|null)(?:(?<=@),literal)?\\)(?<!null,null\\))",
              "@"),
          new Rule(
              "@ at time zone " + OPERAND + "|\\btimezone\\(" + OPERAND + ",@\\)", "(local_time)"),
          new Rule(
              "\\bdate_trunc\\(literal,@,literal\\)|\\btimezone\\("
                  + OPERAND
                  + ","
                  + OPERAND
                  + "\\)",
              "@"),
          new Rule("\\bextract\\(epoch from ?@\\)", "0"),
          new Rule(
              "(?<![-+] ?)@ ?(?:-|[<>=!]{1,2}|is (?:not )?distinct from) ?@(?! ?(?:[-+:]|at ))",
              "0"),
          new Rule("(?<![-+] ?)@ (?:is (?:not )?null\\b|between @ and @(?! ?[-+:]))", "0"));

  /** Applies once nothing else does, when an operand that is an instant has become the sign. */
  private static final Rule PLACED_IN_ZONE =
      new Rule("(?<![\\w.\":])" + OPERAND + " at time zone " + OPERAND, "@");

  private final Pattern instantColumns;

  ZoneDependence(Collection<Column> columns) {
    List<String> names =
        columns.stream()
            .filter(ZoneDependence::isZoned)
            .map(column -> Pattern.quote(column.name().toLowerCase(Locale.ROOT)))
            .toList();
    String any = names.isEmpty() ? "(?!)" : "(?:" + String.join("|", names) + ")";
    instantColumns =
        Pattern.compile(
            "(?<![\\w\".:])(?:(?:new|old)\\.)?(?:\""
                + any
                + "\"|"
                + any
                + ")(?![\\w\"(]| time zone| zone)");
  }

  static boolean isZoned(Column column) {
    return isZoned(column.type().names().base());
  }

  static boolean isZoned(String type) {
    return ZONED_TYPE.matcher(type).matches();
  }

  /** Says whether storing the expression needs the zone, in a column that holds instants or not. */
  boolean ofValue(String expression, boolean zonedColumn) {
    String code = reduce(expression);
    return NEEDS_ZONE.matcher(code).find()
        || (zonedColumn ? !code.equals(INSTANT) && !code.equals("null") : code.contains(INSTANT));
  }

  /**
   * Says whether a statement of a function needs the zone, given that an instant which it merely
   * passes on stays one.
   */
  boolean ofStatement(String statement) {
    String code = reduce(statement);
    return NEEDS_ZONE.matcher(code).find()
        || Pattern.compile(
                "(?:to_char|date|date_trunc|date_part|extract|cast)\\([^()]*\0|\0 ?(?:::|[-+<>]|\\|\\|)|(?:[<>]=?|\\|\\|) ?\0")
            .matcher(code)
            .find();
  }

  boolean hasInstant(String statement) {
    return reduce(statement).contains(INSTANT);
  }

  private String reduce(String sql) {
    String code = sql.toLowerCase(Locale.ROOT).replace(INSTANT, "");
    if (LOCAL_DAY.matcher(code).find()) {
      return "current_date";
    }
    code = instantColumns.matcher(Sql.codeOf(apply(LITERALS, code))).replaceAll(INSTANT);
    for (String before = ""; !before.equals(code); ) {
      before = code;
      code = apply(REDUCTIONS, code).strip();
      code = code.equals(before) ? apply(List.of(PLACED_IN_ZONE), code) : code;
    }
    return code;
  }

  private static String apply(List<Rule> rules, String sql) {
    String code = sql;
    for (Rule rule : rules) {
      code = rule.from().matcher(code).replaceAll(rule.to());
    }
    return code;
  }
}
