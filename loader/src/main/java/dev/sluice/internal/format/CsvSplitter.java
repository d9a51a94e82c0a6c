package dev.sluice.internal.format;

import dev.sluice.internal.base.Swar;

/** Splits text whose delimiter is one byte. */
final class CsvSplitter implements OrderedSplitter {
  private final Delimiter delimiter;
  private final long delimiters;
  private final boolean padded;
  private final QuotedFields quoted;
  private final NullMarkers nulls;
  private final boolean onlyEmptyIsNull;
  private final boolean emptyRunsAreNull;
  private final Blanks blanks;

  CsvSplitter(CsvSyntax syntax, NullMarkers nulls, Blanks blanks) {
    delimiter = new Delimiter(syntax.delimiter());
    delimiters = delimiter.firsts();
    padded = syntax.spacing() == CsvSyntax.Spacing.AFTER;
    quoted = new QuotedFields(syntax, nulls);
    onlyEmptyIsNull = nulls.isOnlyEmpty();
    emptyRunsAreNull = onlyEmptyIsNull && !padded;
    this.nulls = nulls;
    this.blanks = blanks;
  }

  @Override
  public boolean splitInto(byte[] bytes, int from, int to, FieldSink fields) {
    if (blanks.include(bytes, from, to, delimiter)) {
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
      if (quoted.opens(bytes, at, to)) {
        end = quoted.add(bytes, at + 1, to, fields);
        if (end > to || (end < to && bytes[end] != (byte) delimiters)) {
          throw QuotedFields.textFollows(bytes, at, end, fields);
        }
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
}
