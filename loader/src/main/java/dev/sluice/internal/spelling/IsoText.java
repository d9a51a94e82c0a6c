package dev.sluice.internal.spelling;

import dev.sluice.internal.base.Bytes;

/** Writes the parts of a timestamp as PostgreSQL does. */
final class IsoText {
  private IsoText() {}

  static void putDate(int year, int month, int day, Bytes out) {
    putPair(year / 100, out);
    putPair(year % 100, out);
    out.put('-');
    putPair(month, out);
    out.put('-');
    putPair(day, out);
  }

  /** Appends a time to a date. */
  static void putTime(int hour, int minute, int second, Bytes out) {
    out.put(' ');
    putPair(hour, out);
    out.put(':');
    putPair(minute, out);
    out.put(':');
    putPair(second, out);
  }

  static void putPair(int value, Bytes out) {
    out.putShort(('0' + value / 10) << 8 | ('0' + value % 10));
  }

  static void putDigits(int value, int width, Bytes out) {
    int start = out.claim(width);
    int rest = value;
    for (int at = start + width - 1; at >= start; at--, rest /= 10) {
      out.array()[at] = (byte) ('0' + rest % 10);
    }
  }

  /** Appends a zone to a time: an offset with no space before it, and a name with one. */
  static void putZone(byte[] bytes, int from, int to, Bytes out) {
    boolean attached =
        from == to
            || bytes[from] == '+'
            || bytes[from] == '-'
            || (to - from == 1 && bytes[from] == 'Z');
    if (!attached) {
      out.put(' ');
    }
    out.put(bytes, from, to);
  }
}
