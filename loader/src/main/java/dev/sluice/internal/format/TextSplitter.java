package dev.sluice.internal.format;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.base.Swar;

/** Splits PostgreSQL's text format. */
final class TextSplitter implements OrderedSplitter {
  private static final long BACKSLASHES = Swar.repeat('\\');

  private final long delimiters;
  private final NullMarkers nulls;
  private final boolean emptyIsBlank;

  TextSplitter(byte delimiter, NullMarkers nulls, boolean emptyIsBlank) {
    this.delimiters = Swar.repeat(delimiter);
    this.nulls = nulls;
    this.emptyIsBlank = emptyIsBlank;
  }

  @Override
  public boolean splitInto(byte[] bytes, int from, int to, FieldSink fields) {
    boolean endMarker = to - from == 2 && bytes[from] == '\\' && bytes[from + 1] == '.';
    if (endMarker || (emptyIsBlank && from == to)) {
      return false;
    }
    fields.reset(bytes);
    for (int at = from; at <= to; ) {
      int end = Swar.find(bytes, at, to, delimiters, BACKSLASHES);
      boolean escaped = false;
      while (end < to && bytes[end] == '\\') {
        escaped = true;
        end = Swar.find(bytes, end + 2, to, delimiters, BACKSLASHES);
      }
      int kind = nulls.kindOf(bytes, at, end);
      if (escaped && kind == 0) {
        int start = fields.scratch().size();
        unescape(bytes, at, end, fields.scratch());
        fields.add(start, fields.scratch().size(), Fields.COPIED);
      } else {
        fields.add(at, end, kind);
      }
      at = end + 1;
    }
    return true;
  }

  static void unescape(byte[] bytes, int from, int to, Bytes out) {
    out.reserve(to - from);
    int at = from;
    while (true) {
      int backslash = Swar.find(bytes, at, to, BACKSLASHES);
      out.put(bytes, at, backslash);
      if (backslash + 1 >= to) {
        return;
      }
      at = backslash + 1;
      if (Character.digit(bytes[at], 8) >= 0) {
        at = putCode(bytes, at, Math.min(at + 3, to), 8, out);
      } else if (bytes[at] == 'x' && at + 1 < to && Character.digit(bytes[at + 1], 16) >= 0) {
        at = putCode(bytes, at + 1, Math.min(at + 3, to), 16, out);
      } else {
        int control = "btnvfr".indexOf(bytes[at]);
        out.put(control < 0 ? bytes[at] : '\b' + control);
        at++;
      }
    }
  }

  private static int putCode(byte[] bytes, int from, int to, int radix, Bytes out) {
    int code = 0;
    int at = from;
    while (at < to && Character.digit(bytes[at], radix) >= 0) {
      code = code * radix + Character.digit(bytes[at++], radix);
    }
    out.put(code);
    return at;
  }
}
