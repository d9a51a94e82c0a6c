package dev.sluice.internal.format;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.base.Message;
import dev.sluice.internal.base.RecordError;
import dev.sluice.internal.base.Swar;

/** Splits delimited text. A field is copied only if it holds an escaped quote. */
final class CsvSplitter implements OrderedSplitter {
  private static final int NO_BYTE = 0x100;

  private final byte delimiter;
  private final int quote;
  private final byte escape;
  private final boolean padded;
  private final long delimiters;
  private final long quotes;
  private final long escapes;
  private final NullMarkers nulls;
  private final boolean onlyEmptyIsNull;
  private final boolean emptyRunsAreNull;
  private final Blanks blanks;

  /** Which records count as blank. */
  enum Blanks {
    NONE,
    EMPTY,
    /** Also records of delimiters and spaces. */
    VALUELESS
  }

  CsvSplitter(CsvSyntax syntax, NullMarkers nulls, Blanks blanks) {
    delimiter = syntax.delimiter();
    quote = syntax.quote() < 0 ? NO_BYTE : syntax.quote();
    escape = syntax.escape();
    padded = syntax.padded();
    delimiters = Swar.repeat(delimiter);
    quotes = Swar.repeat(quote);
    escapes = Swar.repeat(escape);
    onlyEmptyIsNull = nulls.isOnlyEmpty();
    emptyRunsAreNull = onlyEmptyIsNull && !padded;
    this.nulls = nulls;
    this.blanks = blanks;
  }

  @Override
  public boolean splitInto(byte[] bytes, int from, int to, FieldSink fields) {
    if (isBlank(bytes, from, to)) {
      return false;
    }
    fields.reset(bytes);
    // Finding 64 bytes' delimiters at once spares each field the wait for the end of the one
    // before.
    int base = from - Long.SIZE;
    long ends = 0;
    int at = from;
    while (true) {
      int end;
      if (bytes[at] == quote && at < to) {
        end = addQuoted(bytes, at + 1, to, fields);
        ends = after(end, base, ends);
      } else {
        while (ends == 0 && Math.max(base + Long.SIZE, at) < to) {
          base = Math.max(base + Long.SIZE, at);
          ends = Swar.positions(bytes, base, to, delimiters);
        }
        end = ends == 0 ? to : base + Long.numberOfTrailingZeros(ends);
        if (end == at && end < to && emptyRunsAreNull) {
          int run = Long.numberOfTrailingZeros(~(ends >>> (at - base)));
          fields.addNulls(at, run);
          end += run - 1;
          ends = after(end, base, ends);
        } else {
          ends &= ends - 1;
          fields.add(at, end, kindOf(bytes, at, end));
        }
      }
      if (end == to) {
        return true;
      }
      at = end + 1;
      if (padded && at < to && bytes[at] == ' ') {
        ends = after(at++, base, ends);
      }
    }
  }

  /** Keeps the bits, which count from {@code base}, for the bytes after this index. */
  private static long after(int index, int base, long positions) {
    return index - base < Long.SIZE ? positions & -2L << (index - base) : 0;
  }

  private int kindOf(byte[] bytes, int from, int to) {
    return onlyEmptyIsNull ? (from == to ? Fields.NULL : 0) : nulls.kindOf(bytes, from, to);
  }

  private boolean isBlank(byte[] bytes, int from, int to) {
    if (blanks != Blanks.VALUELESS) {
      return blanks == Blanks.EMPTY && from == to;
    }
    for (int at = from; at < to; at++) {
      if (bytes[at] != delimiter && bytes[at] != ' ' && bytes[at] != '\t') {
        return false;
      }
    }
    return true;
  }

  /** Returns the index after the closing quote. */
  private int addQuoted(byte[] bytes, int from, int to, FieldSink fields) {
    int at =
        escape == quote
            ? Swar.find(bytes, from, to, quotes)
            : Swar.find(bytes, from, to, quotes, escapes);
    if (at < to && (bytes[at] != quote || isEscape(bytes, at, to))) {
      return addUnescaped(bytes, from, at, to, fields);
    }
    requireFieldEnd(bytes, at, to, fields);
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
    requireFieldEnd(bytes, at, to, fields);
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

  private void requireFieldEnd(byte[] bytes, int closingQuote, int to, FieldSink fields) {
    if (closingQuote >= to || (closingQuote + 1 < to && bytes[closingQuote + 1] != delimiter)) {
      throw RecordError.malformed(
          "text follows the closing quote of field " + (fields.count() + 1) + ".",
          Message.of(
              "Double each quote inside a quoted field, name the file's --escape, use --quote none"));
    }
  }
}
