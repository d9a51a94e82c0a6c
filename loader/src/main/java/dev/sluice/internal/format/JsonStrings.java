package dev.sluice.internal.format;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.base.RecordError;
import dev.sluice.internal.base.Swar;
import java.util.HexFormat;

/**
 * Unescapes JSON strings from UTF-8 to UTF-8, where Jackson would hold five copies of a long one.
 * It gives up at a syntax error, which Jackson reports as it passes over the string.
 */
final class JsonStrings {
  private static final long QUOTES = Swar.repeat('"');
  private static final long BACKSLASHES = Swar.repeat('\\');
  private static final String LETTERS = "\"\\/bfnrt";
  private static final String MEANINGS = "\"\\/\b\f\n\r\t";
  private static final int UNIT_LENGTH = "\\uXXXX".length();
  private static final int[] FIRST_BYTES = {0, 0xC0, 0xE0, 0xF0};

  private JsonStrings() {}

  /** Appends the string that begins at {@code from}, just after its opening quote. */
  static void unescape(byte[] bytes, int from, int to, Bytes out) {
    out.reserve(to - from);
    for (int at = from; at < to; ) {
      int escape = Swar.find(bytes, at, to, QUOTES, BACKSLASHES);
      out.putPadded(bytes, at, escape);
      if (escape + 1 >= to || bytes[escape] == '"') {
        return;
      }
      int letter = LETTERS.indexOf(bytes[escape + 1]);
      if (letter >= 0) {
        out.put(MEANINGS.charAt(letter));
      }
      at = letter >= 0 ? escape + 2 : putCodePoint(bytes, escape, to, out);
    }
  }

  /** Returns where its escapes end. */
  private static int putCodePoint(byte[] bytes, int at, int to, Bytes out) {
    int unit = unitAt(bytes, at, to);
    if (unit < 0) {
      return to;
    } else if (!Character.isSurrogate((char) unit)) {
      putUtf8(unit, out);
      return at + UNIT_LENGTH;
    }
    int low = unitAt(bytes, at + UNIT_LENGTH, to);
    if (!Character.isSurrogatePair((char) unit, (char) low)) {
      throw RecordError.malformed("a string holds half of a surrogate pair.", "");
    }
    putUtf8(Character.toCodePoint((char) unit, (char) low), out);
    return at + 2 * UNIT_LENGTH;
  }

  private static void putUtf8(int codePoint, Bytes out) {
    int following = codePoint < 0x80 ? 0 : codePoint < 0x800 ? 1 : codePoint < 0x10000 ? 2 : 3;
    out.put(FIRST_BYTES[following] | codePoint >> (6 * following));
    while (--following >= 0) {
      out.put(0x80 | (codePoint >> (6 * following) & 0x3F));
    }
  }

  /** Returns the UTF-16 unit that is escaped at this index, or -1. */
  private static int unitAt(byte[] bytes, int at, int to) {
    if (to - at < UNIT_LENGTH || bytes[at] != '\\' || bytes[at + 1] != 'u') {
      return -1;
    }
    int unit = 0;
    for (int digit = at + 2; digit < at + UNIT_LENGTH; digit++) {
      if (!HexFormat.isHexDigit(bytes[digit])) {
        return -1;
      }
      unit = unit << 4 | HexFormat.fromHexDigit(bytes[digit]);
    }
    return unit;
  }
}
