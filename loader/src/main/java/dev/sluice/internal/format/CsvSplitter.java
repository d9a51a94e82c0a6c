package dev.sluice.internal.format;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.base.Fault;
import dev.sluice.internal.base.Swar;

/** Splits delimited text. A field is copied only if it holds an escaped quote. */
final class CsvSplitter implements Splitter {
  private final byte delimiter;
  private final byte quote;
  private final byte escape;
  private final boolean padded;
  private final long delimiters;
  private final long quotes;
  private final long escapes;
  private final NullMarkers nulls;
  private final boolean onlyEmptyIsNull;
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
    quote = syntax.quote();
    escape = syntax.escape();
    padded = syntax.padded();
    delimiters = Swar.repeat(delimiter);
    quotes = Swar.repeat(quote);
    escapes = Swar.repeat(escape);
    onlyEmptyIsNull = nulls.isOnlyEmpty();
    this.nulls = nulls;
    this.blanks = blanks;
  }

  @Override
  public boolean split(byte[] bytes, int from, int to, Fields fields) {
    if (isBlank(bytes, from, to)) {
      return false;
    }
    fields.reset(bytes);
    int at = addPlainFields(bytes, from, to, fields);
    while (true) {
      int end;
      if (bytes[at] == quote && at < to) {
        end = addQuoted(bytes, at + 1, to, fields);
      } else {
        end = Swar.find(bytes, at, to, delimiters);
        fields.add(at, end, kindOf(bytes, at, end));
      }
      if (end == to) {
        return true;
      }
      at = end + 1;
      if (padded && at < to && bytes[at] == ' ') {
        at++;
      }
    }
  }

  /**
   * Adds the fields before the first quoted one, or the last, and returns where that begins.
   * Finding 64 bytes' delimiters at once spares each field the wait for the end of the one before.
   */
  private int addPlainFields(byte[] bytes, int from, int to, Fields fields) {
    int at = from;
    for (int base = from; base < to && !padded && bytes[at] != quote; base += Long.SIZE) {
      for (long ends = Swar.positions(bytes, base, to, delimiters);
          ends != 0 && bytes[at] != quote;
          ends &= ends - 1) {
        int end = base + Long.numberOfTrailingZeros(ends);
        fields.add(at, end, kindOf(bytes, at, end));
        at = end + 1;
      }
    }
    return at;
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
  private int addQuoted(byte[] bytes, int from, int to, Fields fields) {
    Bytes scratch = fields.scratch();
    int copyStart = scratch.size();
    int pending = from;
    int at = Swar.find(bytes, from, to, quotes, escapes);
    while (at < to) {
      if (bytes[at] == escape
          && at + 1 < to
          && (bytes[at + 1] == quote || bytes[at + 1] == escape)) {
        scratch.put(bytes, pending, at);
        pending = ++at;
      } else if (bytes[at] == quote) {
        break;
      }
      at = Swar.find(bytes, at + 1, to, quotes, escapes);
    }
    if (at == to || (at + 1 < to && bytes[at + 1] != delimiter)) {
      throw Fault.malformed(
          "text follows the closing quote of field " + (fields.count() + 1) + ".",
          "Double each quote inside a quoted field, name the file's --escape, use --quote none");
    }
    if (pending == from) {
      boolean none = from == at || (!onlyEmptyIsNull && nulls.match(bytes, from, at));
      fields.add(from, at, none ? Fields.NULL_UNLESS_TEXT : 0);
    } else {
      scratch.put(bytes, pending, at);
      fields.add(copyStart, scratch.size(), Fields.COPIED);
    }
    return at + 1;
  }
}
