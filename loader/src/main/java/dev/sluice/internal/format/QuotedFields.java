package dev.sluice.internal.format;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.base.Message;
import dev.sluice.internal.base.RecordError;
import dev.sluice.internal.base.Swar;

/** Reads the fields of CSV that are in quotes. One is copied only if it holds an escaped quote. */
final class QuotedFields {
  private static final int NO_BYTE = 0x100;

  private final int quote;
  private final byte escape;
  private final long quotes;
  private final long escapes;
  private final NullMarkers nulls;
  private final boolean onlyEmptyIsNull;

  QuotedFields(CsvSyntax syntax, NullMarkers nulls) {
    quote = syntax.hasQuote() ? syntax.quote() : NO_BYTE;
    escape = syntax.escape();
    quotes = Swar.repeat(quote);
    escapes = Swar.repeat(escape);
    onlyEmptyIsNull = nulls.isOnlyEmpty();
    this.nulls = nulls;
  }

  boolean opens(byte[] bytes, int at, int to) {
    return bytes[at] == quote && at < to;
  }

  /** Returns the index after the closing quote, which is past {@code to} if there is none. */
  int add(byte[] bytes, int from, int to, FieldSink fields) {
    int at =
        escape == quote
            ? Swar.find(bytes, from, to, quotes)
            : Swar.find(bytes, from, to, quotes, escapes);
    if (at < to && (bytes[at] != quote || isEscape(bytes, at, to))) {
      return addUnescaped(bytes, from, at, to, fields);
    }
    boolean none = from == at || (!onlyEmptyIsNull && nulls.match(bytes, from, at));
    fields.add(from, at, none ? Fields.NULL_UNLESS_TEXT : 0);
    return at + 1;
  }

  /** Escapes tend to come close together, so 64 bytes' worth are found at once. */
  private int addUnescaped(byte[] bytes, int from, int firstEscape, int to, FieldSink fields) {
    Bytes scratch = fields.scratch();
    scratch.reserve(to - from);
    int start = scratch.size();
    int pending = from;
    int base = firstEscape;
    long marks = 0;
    int at = firstEscape;
    while (at < to) {
      int next = at + 1;
      if (isEscape(bytes, at, to)) {
        scratch.putPadded(bytes, pending, at);
        pending = next++;
        marks &= marks - 1;
      } else if (bytes[at] == quote) {
        break;
      }
      marks &= marks - 1;
      for (; marks == 0 && next < to; next += Long.SIZE) {
        base = next;
        marks =
            Swar.positions(bytes, base, to, quotes)
                | (escape == quote ? 0 : Swar.positions(bytes, base, to, escapes));
      }
      at = marks == 0 ? to : base + Long.numberOfTrailingZeros(marks);
    }
    scratch.putPadded(bytes, pending, at);
    boolean none = pending == from && nulls.match(bytes, from, at);
    fields.add(start, scratch.size(), Fields.COPIED | (none ? Fields.NULL_UNLESS_TEXT : 0));
    return at + 1;
  }

  private boolean isEscape(byte[] bytes, int at, int to) {
    return bytes[at] == escape
        && at + 1 < to
        && (bytes[at + 1] == quote || bytes[at + 1] == escape);
  }

  /** Returns the fault of the last field, whose quotes lie between these indexes. */
  static RecordError textFollows(byte[] bytes, int from, int to, FieldSink fields) {
    return RecordError.malformed(
        "text follows the closing quote of field " + fields.count() + ".",
        to - from > 2 && bytes[to - 2] == '\\'
            ? Message.of("Use --escape %s if a backslash escapes quotes", "\\")
            : Message.of(
                "Double each quote inside a quoted field, name the file's --escape, use --quote none"));
  }
}
