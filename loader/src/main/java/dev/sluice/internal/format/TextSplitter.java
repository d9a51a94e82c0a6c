package dev.sluice.internal.format;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.base.RecordError;
import dev.sluice.internal.base.Swar;

/** Splits PostgreSQL's text format, and MySQL's like of it, which may have quotes too. */
final class TextSplitter implements OrderedSplitter {
  private static final long BACKSLASHES = Swar.repeat('\\');

  private final Delimiter delimiter;
  private final boolean hasQuote;
  private final byte quote;
  private final NullMarkers nulls;
  private final boolean emptyIsBlank;

  TextSplitter(CsvSyntax syntax, NullMarkers nulls, boolean emptyIsBlank) {
    delimiter = new Delimiter(syntax.delimiter());
    hasQuote = syntax.hasQuote();
    quote = syntax.quote();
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
      boolean quoted = hasQuote && at < to && bytes[at] == quote;
      int end = quoted ? addQuoted(bytes, at + 1, to, fields) : add(bytes, at, to, fields);
      at = end + delimiter.length();
    }
    return true;
  }

  /** Returns where the field ends. */
  private int add(byte[] bytes, int from, int to, FieldSink fields) {
    long firsts = delimiter.firsts();
    int end = Swar.find(bytes, from, to, firsts, BACKSLASHES);
    boolean escaped = false;
    while (end < to
        && (bytes[end] == '\\' || (delimiter.length() > 1 && !delimiter.isAt(bytes, end, to)))) {
      escaped |= bytes[end] == '\\';
      end = Swar.find(bytes, end + (bytes[end] == '\\' ? 2 : 1), to, firsts, BACKSLASHES);
    }
    int kind = nulls.kindOf(bytes, from, end);
    if (escaped && kind == 0) {
      int start = fields.scratch().size();
      unescape(bytes, from, end, fields.scratch());
      fields.add(start, fields.scratch().size(), Fields.COPIED);
    } else {
      fields.add(from, end, kind);
    }
    return end;
  }

  /** A quote inside is escaped or doubled. */
  private int addQuoted(byte[] bytes, int from, int to, FieldSink fields) {
    long quotes = Swar.repeat(quote);
    Bytes scratch = fields.scratch();
    int start = scratch.size();
    int at = from;
    int closing = Escapes.findUnescaped(bytes, at, to, quotes);
    while (closing + 1 < to && bytes[closing + 1] == quote) {
      unescape(bytes, at, closing + 1, scratch);
      at = closing + 2;
      closing = Escapes.findUnescaped(bytes, at, to, quotes);
    }
    unescape(bytes, at, closing, scratch);
    boolean none = from == closing || nulls.match(bytes, from, closing);
    fields.add(start, scratch.size(), Fields.COPIED | (none ? Fields.NULL_UNLESS_TEXT : 0));
    if (closing + 1 != to && !delimiter.isAt(bytes, closing + 1, to)) {
      throw RecordError.malformed(
          "text follows the closing quote of field " + fields.count() + ".",
          "Put a backslash before each quote inside a quoted field");
    }
    return closing + 1;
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
