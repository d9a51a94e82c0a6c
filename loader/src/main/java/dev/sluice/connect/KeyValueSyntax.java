package dev.sluice.connect;

/** Reads {@code host=db password='it\'s'}. */
final class KeyValueSyntax {
  private final String text;
  private int position;

  private KeyValueSyntax(String text) {
    this.text = text;
  }

  static Parameters parse(String text) {
    var syntax = new KeyValueSyntax(text);
    var parameters = new Parameters();
    while (syntax.skipSpace()) {
      parameters.set(syntax.readKey(), syntax.readValue());
    }
    return parameters;
  }

  private String readKey() {
    int start = position;
    while (!atWordEnd() && text.charAt(position) != '=') {
      position++;
    }
    String key = text.substring(start, position);
    skipSpace();
    if (!accept('=')) {
      throw new IllegalArgumentException(
          "The connection string lacks an = after the word at character "
              + (start + 1)
              + ". Put a value with spaces between single quotes.");
    }
    return key;
  }

  private String readValue() {
    skipSpace();
    var value = new StringBuilder();
    boolean quoted = accept('\'');
    while (quoted ? !accept('\'') : !atWordEnd()) {
      accept('\\');
      if (position < text.length()) {
        value.append(text.charAt(position++));
      } else if (quoted) {
        throw new IllegalArgumentException("The connection string lacks a closing quote.");
      }
    }
    return value.toString();
  }

  /** Returns whether any text is left. */
  private boolean skipSpace() {
    while (position < text.length() && atWordEnd()) {
      position++;
    }
    return position < text.length();
  }

  private boolean atWordEnd() {
    return position == text.length() || Character.isWhitespace(text.charAt(position));
  }

  private boolean accept(char expected) {
    boolean found = position < text.length() && text.charAt(position) == expected;
    if (found) {
      position++;
    }
    return found;
  }
}
