package dev.sluice.internal.load;

import static java.util.stream.Collectors.joining;

import dev.sluice.internal.base.Message;
import dev.sluice.internal.catalog.Column;
import dev.sluice.internal.db.Sql;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The SQL that would load values in a well-known form that their column cannot read. It removes
 * only what it has seen, so a value in any other form still stops the load.
 */
final class Conversions {
  private static final String SIGN = "[A-Z]{0,2}\\p{Sc}|[A-Z]{3}|%";
  private static final Pattern AMOUNT =
      Pattern.compile(
          "\\h*[-+]?(?:(%1$s)\\h*[-+]?([\\d.,\\h']*\\d)|([\\d.,\\h']*\\d)\\h*(%1$s))\\h*"
              .formatted(SIGN));
  private static final Pattern DAY_NUMBER = Pattern.compile("[1-7]\\d{4}(\\.\\d+)?");

  /** The reserved words that people name columns by. */
  private static final String RESERVED =
      "all|analy[sz]e|any|array|asc?|both|case|cast|check|column|create|current_.*|default|desc|do|end|for|foreign|from|full|group|in|is|left|like|limit|offset|on|only|or|order|primary|references|right|select|table|to|union|unique|user|when|where|window";

  private Conversions() {}

  /** Returns the advice for the first of these values, or an empty message. */
  static Message forValues(Column column, List<String> values) {
    Matcher amount = AMOUNT.matcher(values.getFirst());
    if (column.type().isNumber() && amount.matches()) {
      String sign = amount.group(1) != null ? amount.group(1) : amount.group(4);
      return Message.of(
          "Use %s to load the number without its %s",
          withoutSign(column, sign, values), sign + " sign");
    } else if (column.type().hasDate() && values.stream().allMatch(DAY_NUMBER.asMatchPredicate())) {
      return Message.of(
          "Use --type %s=%s --set %s=%s if these are a spreadsheet's day numbers",
          column.name(),
          "numeric",
          column.name(),
          "date '1899-12-30' + round(%s * 86400) * interval '1 second'".formatted(nameOf(column)));
    }
    return Message.of("");
  }

  private static Message withoutSign(Column column, String sign, List<String> values) {
    List<String> numbers =
        values.stream()
            .map(AMOUNT::matcher)
            .filter(Matcher::matches)
            .map(amount -> amount.group(2) != null ? amount.group(2) : amount.group(3))
            .toList();
    boolean point = numbers.stream().anyMatch(number -> showsDecimalMark(number, '.', ','));
    boolean comma = numbers.stream().anyMatch(number -> showsDecimalMark(number, ',', '.'));
    boolean unmarked = numbers.stream().allMatch(number -> number.matches("[^.,]*"));
    if (point == comma && !unmarked) {
      // Only the user knows what 1,234 is.
      return Message.of("--type %s=%s --set %s=SQL", column.name(), "text", column.name());
    }
    String separators = (point ? "," : comma ? "." : "") + seen(" '", numbers);
    String number =
        "regexp_replace(%s, '%s', '', 'g')"
            .formatted(
                nameOf(column),
                (sign.replace("$", "[$]")
                        + (separators.isEmpty() ? "" : "|[" + separators + "](?=[0-9]{3})")
                        + (seen("\u00a0\u202f", values).isEmpty() ? "" : "|[\\u00a0\\u202f]"))
                    .replace("'", "''"));
    return Message.of(
        "--type %s=%s --set %s=%s",
        column.name(),
        "text",
        column.name(),
        "nullif(%s, '')::%s"
            .formatted(
                comma ? "replace(%s, ',', '.')".formatted(number) : number,
                column.type().names().bare()));
  }

  /** Returns those of the characters that some text holds. */
  private static String seen(String characters, List<String> texts) {
    return characters
        .chars()
        .mapToObj(Character::toString)
        .filter(String.join("", texts)::contains)
        .collect(joining());
  }

  private static boolean showsDecimalMark(String number, char mark, char other) {
    int at = number.lastIndexOf(mark);
    int before = number.lastIndexOf(other);
    return at > before && at == number.indexOf(mark) && (before >= 0 || number.length() - at != 4);
  }

  /** Returns the column's name in SQL, with quotes only where it may need them. */
  static String nameOf(Column column) {
    String name = column.name();
    return name.matches("[a-z_][a-z_0-9]*") && !name.matches(RESERVED) ? name : Sql.name(name);
  }
}
