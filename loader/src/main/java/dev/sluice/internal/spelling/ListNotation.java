package dev.sluice.internal.spelling;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.base.Swar;
import dev.sluice.internal.format.JsonBrackets;
import dev.sluice.internal.value.Digits;
import dev.sluice.internal.value.PgType;
import org.jspecify.annotations.Nullable;

/**
 * Arrays in square brackets, as JSON, Python and NumPy write them: {@code [1, 2]}, {@code ['a',
 * None]}, {@code [1 2]}. An element without quotes is one word, since {@code [a b, c]} could be cut
 * in several ways.
 */
final class ListNotation implements Notation {
  private static final int MISMATCH = -1;

  /** The server's own limit. */
  private static final int MOST_DIMENSIONS = 6;

  private final boolean ofJson;
  private final boolean ofNumbers;
  private final @Nullable Notation ofElements;
  private final JsonBrackets brackets = new JsonBrackets();
  private final Bytes element = new Bytes();
  private final Bytes respelled = new Bytes();
  private boolean inBraces;

  ListNotation(PgType elementType, @Nullable Notation ofElements) {
    ofJson = elementType.isJson();
    ofNumbers = elementType.isNumber();
    this.ofElements = ofElements;
  }

  /** A JSON array has PostgreSQL's braces by now, but its elements may have a notation. */
  @Override
  public boolean mayApply(byte[] bytes, int from, int to) {
    int first = skipSpace(bytes, from, to);
    return first < to
        && (bytes[first] == '[' || (bytes[first] == '{' && hasForeignElement(bytes, first, to)));
  }

  private boolean hasForeignElement(byte[] bytes, int from, int to) {
    for (int at = from; ofElements != null && at < to; at++) {
      if ((bytes[at] == '{' || bytes[at] == ',' || bytes[at] == '"')
          && ofElements.mayApply(bytes, at + 1, to)) {
        return true;
      }
    }
    return false;
  }

  @Override
  public boolean rewrite(byte[] bytes, int from, int to, Bytes out) {
    int opening = skipSpace(bytes, from, to);
    inBraces = bytes[opening] == '{';
    int end = putList(bytes, opening, to, 1, out);
    return end != MISMATCH && skipSpace(bytes, end, to) == to;
  }

  /** Returns the index after the list's closing bracket. */
  private int putList(byte[] bytes, int opening, int to, int dimension, Bytes out) {
    int closing = bytes[opening] == '[' ? ']' : '}';
    out.put('{');
    int at = skipSpace(bytes, opening + 1, to);
    boolean commas = false;
    boolean spaces = false;
    for (int count = 0; at < to && bytes[at] != closing; count++) {
      if (count > 0) {
        out.put(',');
      }
      boolean word = Character.isLetter(bytes[at]) || bytes[at] < 0 || bytes[at] == '.';
      int end = putElement(bytes, at, to, dimension, out);
      if (end == MISMATCH) {
        return MISMATCH;
      }
      at = skipSpace(bytes, end, to);
      spaces |= at < to && bytes[at] != ',' && bytes[at] != closing;
      if (at < to && bytes[at] == ',') {
        commas = true;
        at = skipSpace(bytes, at + 1, to);
      } else if (at < to && bytes[at] != closing && at == end) {
        return MISMATCH;
      }
      if (spaces && (commas || (word && !ofNumbers && !isConstant()))) {
        return MISMATCH;
      }
    }
    out.put('}');
    return at < to ? at + 1 : MISMATCH;
  }

  private boolean isConstant() {
    return is("true") || is("false") || isNull();
  }

  /** In another case, such a word may be a value. PostgreSQL's braces have their own rule. */
  private boolean isNull() {
    if (inBraces) {
      return is("null");
    }
    // pandas writes nan for a missing string.
    return ofNumbers
        ? is("null") || is("none")
        : isExactly("null") || isExactly("None") || isExactly("nan") || isExactly("NaN");
  }

  private boolean isExactly(String word) {
    return element.size() == word.length()
        && word.equals(new String(element.array(), 0, element.size(), US_ASCII));
  }

  private boolean is(String word) {
    return Digits.spells(element.array(), 0, element.size(), word);
  }

  private int putElement(byte[] bytes, int from, int to, int dimension, Bytes out) {
    element.truncate(0);
    if (bytes[from] == '[' && !ofJson) {
      return dimension < MOST_DIMENSIONS ? putList(bytes, from, to, dimension + 1, out) : MISMATCH;
    }
    int quote = bytes[from] == 'u' && from + 1 < to ? from + 1 : from;
    boolean quoted = !ofJson && (bytes[quote] == '\'' || bytes[quote] == '"');
    int end;
    if (quoted) {
      end = QuotedString.read(bytes, quote, to, element);
    } else {
      brackets.reset();
      end = ofJson || bytes[from] == '{' ? brackets.end(bytes, from, to) : wordEnd(bytes, from, to);
      element.put(bytes, from, Math.max(end, from));
    }
    if (end <= from) {
      return MISMATCH;
    } else if (!quoted && isNull()) {
      out.put("NULL");
      return end;
    }
    respelled.truncate(0);
    Bytes text =
        ofElements != null
                && ofElements.mayApply(element.array(), 0, element.size())
                && ofElements.rewrite(element.array(), 0, element.size(), respelled)
            ? respelled
            : element;
    if (!quoted && Swar.skipDigits(text.array(), 0, text.size()) == text.size()) {
      out.put(text.array(), 0, text.size());
    } else {
      out.putQuoted(text.array(), 0, text.size());
    }
    return end;
  }

  private static int wordEnd(byte[] bytes, int from, int to) {
    int at = from;
    while (at < to && !isSpace(bytes[at]) && ",[]{}\"'\\".indexOf(bytes[at]) < 0) {
      at++;
    }
    return at;
  }

  private static int skipSpace(byte[] bytes, int from, int to) {
    int at = from;
    while (at < to && isSpace(bytes[at])) {
      at++;
    }
    return at;
  }

  private static boolean isSpace(byte code) {
    return code == ' ' || code == '\n' || code == '\r' || code == '\t';
  }
}
