package dev.sluice.internal.format;

import dev.sluice.internal.base.Swar;

/** Splits text whose delimiter has several bytes. */
final class LongDelimiterSplitter implements OrderedSplitter {
  private final Delimiter delimiter;
  private final QuotedFields quoted;
  private final NullMarkers nulls;
  private final Blanks blanks;

  LongDelimiterSplitter(CsvSyntax syntax, NullMarkers nulls, Blanks blanks) {
    delimiter = new Delimiter(syntax.delimiter());
    quoted = new QuotedFields(syntax, nulls);
    this.nulls = nulls;
    this.blanks = blanks;
  }

  @Override
  public boolean splitInto(byte[] bytes, int from, int to, FieldSink fields) {
    if (blanks.include(bytes, from, to, delimiter)) {
      return false;
    }
    fields.reset(bytes);
    // A bit for each of the 64 bytes from the base on at which a delimiter may begin.
    int base = from - Long.SIZE;
    long candidates = 0;
    int at = from;
    while (true) {
      int end;
      if (quoted.opens(bytes, at, to)) {
        end = quoted.add(bytes, at + 1, to, fields);
        if (end != to && !delimiter.isAt(bytes, end, to)) {
          throw QuotedFields.textFollows(bytes, at, end, fields);
        }
      } else {
        do {
          while (candidates == 0 && Math.max(base + Long.SIZE, at) < to) {
            base = Math.max(base + Long.SIZE, at);
            candidates = Swar.positions(bytes, base, to, delimiter.firsts());
          }
          end = candidates == 0 ? to : base + Long.numberOfTrailingZeros(candidates);
          candidates &= candidates - 1;
        } while (end < to && !delimiter.isAt(bytes, end, to));
        fields.add(at, end, nulls.kindOf(bytes, at, end));
      }
      if (end == to) {
        return true;
      }
      at = end + delimiter.length();
      candidates = at - base < Long.SIZE ? candidates & -1L << (at - base) : 0;
    }
  }
}
