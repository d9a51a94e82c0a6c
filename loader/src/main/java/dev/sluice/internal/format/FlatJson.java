package dev.sluice.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.internal.base.Swar;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Splits the plainest JSON records without a parser: flat objects with no escapes. Like an encoder
 * it abstains and never judges, so Jackson has the last word on any record that is not plainly
 * valid.
 */
final class FlatJson {
  private static final int ABSTAIN = -1;
  private static final int MOST_KEYS = 4096;
  private static final int LONGEST_KEY = 256;
  private static final long QUOTES = Swar.repeat('"');
  private static final long BACKSLASHES = Swar.repeat('\\');

  /** A key as it is written, with its quotes and colon, and the key that last followed it. */
  private static final class Key {
    final byte[] written;
    final int length;
    final int field;
    final boolean wantsJson;
    @Nullable Key next;

    Key(byte[] bytes, int from, int to, int field, boolean wantsJson) {
      this.written = Arrays.copyOfRange(bytes, from, to + Swar.SLACK);
      this.length = to - from;
      this.field = field;
      this.wantsJson = wantsJson;
    }
  }

  private final JsonKeys keys;
  private final Map<String, Key> known = new HashMap<>();
  private final Key beforeFirst = new Key(new byte[0], 0, 0, JsonKeys.IGNORED, false);
  private int kind;

  FlatJson(JsonKeys keys) {
    this.keys = keys;
  }

  /** Fills the fields, which must all be absent, or returns false having filled some. */
  boolean split(byte[] bytes, int from, int to, Fields fields) {
    if (bytes[from] != '{' || bytes[to - 1] != '}') {
      return false;
    }
    Key key = beforeFirst;
    int at = from;
    do {
      at = afterSpace(bytes, at + 1);
      key = keyAfter(key, bytes, at, to);
      if (key == null) {
        return false;
      }
      int start = afterSpace(bytes, at + key.length);
      at = valueEnd(bytes, start, to);
      if (at == ABSTAIN || !put(key, start, at, fields)) {
        return false;
      }
    } while (bytes[at] == ',');
    return at == to - 1;
  }

  private static int afterSpace(byte[] bytes, int at) {
    return bytes[at] == ' ' ? at + 1 : at;
  }

  private boolean put(Key key, int start, int end, Fields fields) {
    if (key.field == JsonKeys.IGNORED) {
      return true;
    } else if (key.field >= fields.count() || fields.kind(key.field) != Fields.ABSENT) {
      return false;
    } else if (kind != Fields.STRING) {
      fields.set(key.field, start, end, kind);
    } else if (key.wantsJson) {
      fields.set(key.field, start, end, Fields.NESTED);
    } else {
      fields.set(
          key.field, start + 1, end - 1, end - start == 2 ? kind | Fields.NULL_UNLESS_TEXT : kind);
    }
    return true;
  }

  /**
   * Records mostly repeat their keys in the same order, so the next is guessed before it is looked
   * up.
   */
  private @Nullable Key keyAfter(Key previous, byte[] bytes, int at, int to) {
    Key guess = previous.next;
    if (guess != null
        && guess.length < to - at
        && Swar.startsWith(bytes, at, guess.written, guess.length)) {
      return guess;
    }
    previous.next = lookUp(bytes, at, to);
    return previous.next;
  }

  private @Nullable Key lookUp(byte[] bytes, int at, int to) {
    int end = bytes[at] == '"' ? stringEnd(bytes, at, to) : ABSTAIN;
    if (end == ABSTAIN || end - at > LONGEST_KEY || bytes[end] != ':') {
      return null;
    }
    String name = new String(bytes, at + 1, end - at - 2, UTF_8);
    Key key = known.get(name);
    if (key == null && known.size() < MOST_KEYS && !keys.paths().isParent(name)) {
      int field = keys.fieldOf(name);
      key =
          new Key(bytes, at, end + 1, field, field >= 0 && keys.form(field) == JsonKeys.Form.JSON);
      known.put(name, key);
    }
    return key;
  }

  /**
   * Returns where the value ends, and sets {@code kind}. The record's closing brace stops every
   * scan.
   */
  private int valueEnd(byte[] bytes, int at, int to) {
    return switch (bytes[at]) {
      case '"' -> {
        kind = Fields.STRING;
        yield stringEnd(bytes, at, to);
      }
      case 't', 'f', 'n' -> {
        String word = bytes[at] == 't' ? "true" : bytes[at] == 'f' ? "false" : "null";
        kind = bytes[at] == 'n' ? Fields.NULL : Fields.BOOLEAN;
        for (int index = 1; index < word.length(); index++) {
          if (bytes[at + index] != word.charAt(index)) {
            yield ABSTAIN;
          }
        }
        yield at + word.length();
      }
      default -> {
        kind = Fields.NUMBER;
        yield numberEnd(bytes, at, to);
      }
    };
  }

  private static int stringEnd(byte[] bytes, int quote, int to) {
    int at = Swar.findBelowSpaceOr(bytes, quote + 1, to, QUOTES, BACKSLASHES);
    return at < to && bytes[at] == '"' ? at + 1 : ABSTAIN;
  }

  private static int numberEnd(byte[] bytes, int at, int to) {
    int digits = bytes[at] == '-' ? at + 1 : at;
    int end = Swar.skipDigits(bytes, digits, to);
    if (end == digits || (bytes[digits] == '0' && end > digits + 1)) {
      return ABSTAIN;
    } else if (bytes[end] != '.') {
      return end;
    }
    int fractionEnd = Swar.skipDigits(bytes, end + 1, to);
    return fractionEnd == end + 1 ? ABSTAIN : fractionEnd;
  }
}
