package dev.sluice.cli;

import java.util.ArrayList;
import java.util.List;

/** Splits text into words by a POSIX shell's rules of quoting. Nothing is expanded. */
final class ShellWords {
  private static final String BLANKS = " \t\n";
  private static final String ESCAPED_IN_DOUBLE_QUOTES = "$`\"\\";

  private final String text;
  private int at;

  private ShellWords(String text) {
    this.text = text;
  }

  /**
   * @throws IllegalArgumentException if a quote is not closed
   */
  static List<String> of(String text) {
    return new ShellWords(text).words();
  }

  private List<String> words() {
    List<String> words = new ArrayList<>();
    while (hasMore()) {
      if (BLANKS.indexOf(text.charAt(at)) >= 0) {
        at++;
      } else if (text.charAt(at) == '#') {
        int end = text.indexOf('\n', at);
        at = end < 0 ? text.length() : end;
      } else {
        words.add(word());
      }
    }
    return words;
  }

  private String word() {
    var word = new StringBuilder();
    while (hasMore() && BLANKS.indexOf(text.charAt(at)) < 0) {
      char next = text.charAt(at++);
      switch (next) {
        case '\'' -> singleQuoted(word);
        case '"' -> doubleQuoted(word);
        case '\\' -> word.append(at < text.length() ? text.charAt(at++) : next);
        default -> word.append(next);
      }
    }
    return word.toString();
  }

  private void singleQuoted(StringBuilder word) {
    int end = text.indexOf('\'', at);
    if (end < 0) {
      throw unclosed(at - 1);
    }
    word.append(text, at, end);
    at = end + 1;
  }

  private void doubleQuoted(StringBuilder word) {
    int opening = at - 1;
    while (hasMore()) {
      char next = text.charAt(at++);
      if (next == '"') {
        return;
      }
      boolean escapes =
          next == '\\'
              && at < text.length()
              && ESCAPED_IN_DOUBLE_QUOTES.indexOf(text.charAt(at)) >= 0;
      word.append(escapes ? text.charAt(at++) : next);
    }
    throw unclosed(opening);
  }

  /** Passes over line continuations, which vanish everywhere but in single quotes. */
  private boolean hasMore() {
    while (text.startsWith("\\\n", at)) {
      at += 2;
    }
    return at < text.length();
  }

  private IllegalArgumentException unclosed(int opening) {
    long line = 1 + text.chars().limit(opening).filter(c -> c == '\n').count();
    return new IllegalArgumentException(
        "the " + text.charAt(opening) + " on line " + line + " is never closed");
  }
}
