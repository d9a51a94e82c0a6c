package dev.sluice.internal.spelling;

import dev.sluice.internal.base.Message;
import dev.sluice.internal.base.Words;
import dev.sluice.options.OptionException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a date pattern as PostgreSQL, Oracle, strftime, Java or .NET would write it. */
final class PatternSyntax {
  /** What a step of a pattern reads, with the symbol by which patterns are compared. */
  enum Part {
    YEAR('Y'),
    SHORT_YEAR('y'),
    /** Oracle's RR: 50 to 99 are in the 1900s. */
    ROUND_YEAR('R'),
    MONTH('M'),
    MONTH_NAME('N'),
    DAY('D'),
    DAY_OF_YEAR('J'),
    HOUR('h'),
    MINUTE('m'),
    SECOND('s'),
    FRACTION('f'),
    MERIDIAN('p'),
    ZONE('z'),
    /** A weekday's name, or the "th" of "4th". */
    WORD('w'),
    LITERAL('?');

    final char symbol;

    Part(char symbol) {
      this.symbol = symbol;
    }

    boolean isDigits() {
      return this != MONTH_NAME && compareTo(FRACTION) <= 0;
    }
  }

  /** The character is a literal's own, or else the part's symbol. */
  record Step(Part part, char character) {}

  private static final Pattern TEMPLATE =
      Pattern.compile(
          "(?i)\"[^\"]*\"|'[^']*'|F[MX]|YYYY|RRRR|UUUU|YY?|RR|MONTH|MON|MI|MS|M+|DAY|DY|D+|E+|HH24|HH12"
              + "|HH?|(?-i:s+|S+)|US|FF\\d|F+|[AP]M|TZH:?TZM|TZR TZD|TZ[HRD]?|OF|X+|Z+|K|TT|TH|.");
  private static final Pattern STRFTIME = Pattern.compile("%[-_0#:]?\\d?.|.");

  private final String text;
  private final List<Step> steps = new ArrayList<>();

  private PatternSyntax(String text) {
    this.text = text;
  }

  static List<Step> parse(String text) {
    var syntax = new PatternSyntax(text);
    boolean strftime = text.contains("%");
    Matcher token =
        strftime
            ? STRFTIME.matcher(text.replace("%F", "%Y-%m-%d").replace("%T", "%H:%M:%S"))
            : TEMPLATE.matcher(text);
    while (token.find()) {
      if (strftime) {
        syntax.addStrftime(token.group());
      } else {
        syntax.addTemplate(token.group());
      }
    }
    return List.copyOf(syntax.steps);
  }

  private void addTemplate(String token) {
    switch (token.toUpperCase(Locale.ROOT)) {
      case "FM", "FX" -> {}
      case "YYYY", "RRRR", "UUUU", "Y" -> add(Part.YEAR);
      case "YY" -> add(Part.SHORT_YEAR);
      case "RR" -> add(Part.ROUND_YEAR);
      case "MONTH", "MON", "MMM", "MMMM", "B" -> add(Part.MONTH_NAME);
      case "M", "MM" -> add(has(Part.HOUR) && !has(Part.MINUTE) ? Part.MINUTE : Part.MONTH);
      case "D", "DD" -> add(Part.DAY);
      case "DDD" -> add(token.equals("DDD") ? Part.DAY_OF_YEAR : Part.WORD);
      case "DDDD", "DAY", "DY", "E", "EEE", "EEEE", "TH" -> add(Part.WORD);
      case "HH24", "HH12", "HH", "H" -> add(Part.HOUR);
      case "MI" -> add(Part.MINUTE);
      case "AM", "PM", "TT", "A" -> add(Part.MERIDIAN);
      // In Oracle's SSXFF, it is the decimal mark.
      case "X" -> steps.add(text.contains(token + "FF") ? literal('.') : step(Part.ZONE));
      case "T" -> addLiteral(token);
      case String name when name.matches("MS|US|FF\\d|F+") -> add(Part.FRACTION);
      case String name when name.matches("S+") ->
          add(has(Part.SECOND) ? Part.FRACTION : Part.SECOND);
      case String name when name.matches("TZ.*|OF|X+|Z+|K") -> add(Part.ZONE);
      case String name when name.matches("\".*\"|'.*'") ->
          addLiteral(token.substring(1, token.length() - 1));
      case String name when name.matches("\\W|_") -> addLiteral(token);
      default -> throw unknown(token);
    }
  }

  private void addStrftime(String token) {
    switch (token.length() == 1 ? '%' : token.charAt(token.length() - 1)) {
      case '%' -> addLiteral(token.substring(token.length() - 1));
      case 'Y' -> add(Part.YEAR);
      case 'y' -> add(Part.SHORT_YEAR);
      case 'm' -> add(Part.MONTH);
      case 'b', 'B', 'h' -> add(Part.MONTH_NAME);
      case 'd', 'e' -> add(Part.DAY);
      case 'j' -> add(Part.DAY_OF_YEAR);
      case 'H', 'I', 'k', 'l' -> add(Part.HOUR);
      // MySQL's letter.
      case 'M', 'i' -> add(Part.MINUTE);
      case 'S', 's' -> add(Part.SECOND);
      case 'f', 'L', 'N' -> add(Part.FRACTION);
      case 'p', 'P' -> add(Part.MERIDIAN);
      case 'z', 'Z' -> add(Part.ZONE);
      case 'a', 'A' -> add(Part.WORD);
      default -> throw unknown(token);
    }
  }

  private void addLiteral(String literal) {
    if (has(Part.HOUR) && literal.strip().matches("Z|UTC|GMT")) {
      add(Part.ZONE);
    } else {
      literal.chars().forEach(character -> steps.add(literal((char) character)));
    }
  }

  private static Step literal(char character) {
    return new Step(Part.LITERAL, character);
  }

  private static Step step(Part part) {
    return new Step(part, part.symbol);
  }

  private void add(Part part) {
    steps.add(step(part));
  }

  private boolean has(Part part) {
    return steps.contains(step(part));
  }

  private OptionException unknown(String token) {
    return refusal(text, " It has no part " + Words.quoted(token) + ".");
  }

  static OptionException refusal(String text, String why) {
    return new OptionException(
        Message.of(
            "--date-format must be DMY, MDY, YMD, epoch, epoch-ms, epoch-us, epoch-ns, or a pattern"
                + " such as DD/MM/YYYY HH24:MI:SS, not %s.%s",
            Words.quoted(text), why));
  }
}
