package dev.sluice.internal.db;

import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Puts users' text into SQL so that it stays text. */
public final class Sql {
  /** Strings, quoted names and comments, or else one question mark. */
  private static final Pattern TOKEN =
      Pattern.compile(
          "(?s)\\b[eE]'(?:[^'\\\\]++|\\\\.|'')*+'|'[^']*+'|\"[^\"]*+\"|(\\$\\w*\\$).*?\\1|--[^\n]*+|/\\*.*?\\*/|\\?");

  private Sql() {}

  public static String name(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  public static String names(Collection<String> names) {
    return names.stream().map(Sql::name).collect(joining(", "));
  }

  /** Means the same whatever standard_conforming_strings says. */
  public static String literal(String text) {
    return "E'" + text.replace("\\", "\\\\").replace("'", "''") + "'";
  }

  /**
   * Doubles each question mark that is an operator, which the driver would take for a parameter.
   */
  public static String forPreparing(String expression) {
    return TOKEN
        .matcher(expression)
        .replaceAll(
            token -> token.group().equals("?") ? "??" : Matcher.quoteReplacement(token.group()));
  }

  /** Returns the expression without its strings and comments. */
  public static String codeOf(String expression) {
    return TOKEN
        .matcher(expression)
        .replaceAll(token ->
            token.group().startsWith("\"") ? Matcher.quoteReplacement(token.group()) : " ");
  }
}
