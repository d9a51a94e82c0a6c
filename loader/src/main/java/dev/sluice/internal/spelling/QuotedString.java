package dev.sluice.internal.spelling;

import dev.sluice.internal.base.Bytes;
import java.util.HexFormat;

/** Reads a string with the quotes and escapes of JSON or of Python. */
final class QuotedString {
  private static final int MISMATCH = -1;
  private static final String LETTERS = "\"'\\/bfnrt";
  private static final String MEANINGS = "\"'\\/\b\f\n\r\t";

  private QuotedString() {}

  /** Appends the content, and returns the index after the closing quote, or -1. */
  static int read(byte[] bytes, int quote, int to, Bytes out) {
    int at = quote + 1;
    while (at != MISMATCH && at < to && bytes[at] != bytes[quote]) {
      if (bytes[at] != '\\') {
        out.put(bytes[at++]);
      } else {
        at = at + 1 < to ? putEscape(bytes, at, to, out) : MISMATCH;
      }
    }
    return at == MISMATCH || at == to ? MISMATCH : at + 1;
  }

  private static int putEscape(byte[] bytes, int at, int to, Bytes out) {
    int letter = LETTERS.indexOf(bytes[at + 1]);
    if (letter >= 0) {
      out.put(MEANINGS.charAt(letter));
      return at + 2;
    }
    int digits =
        switch (bytes[at + 1]) {
          case 'x' -> 2;
          case 'u' -> 4;
          case 'U' -> 8;
          default -> 0;
        };
    int end = at + 2 + digits;
    int code = hex(bytes, at + 2, end, to);
    if (digits == 4 && Character.isHighSurrogate((char) code) && end + 1 < to) {
      int low = bytes[end] == '\\' && bytes[end + 1] == 'u' ? hex(bytes, end + 2, end + 6, to) : 0;
      code =
          Character.isLowSurrogate((char) low) ? Character.toCodePoint((char) code, (char) low) : 0;
      end += 6;
    }
    if (code <= 0
        || code > Character.MAX_CODE_POINT
        || Character.getType(code) == Character.SURROGATE) {
      return MISMATCH;
    }
    out.put(Character.toString(code));
    return end;
  }

  /** Returns 0, which is no character of any text, unless these are hex digits. */
  private static int hex(byte[] bytes, int from, int end, int to) {
    int value = 0;
    for (int at = from; at < end; at++) {
      if (at >= to || !HexFormat.isHexDigit(bytes[at])) {
        return 0;
      }
      value = value << 4 | HexFormat.fromHexDigit(bytes[at]);
    }
    return value;
  }
}
