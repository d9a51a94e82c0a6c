package dev.sluice.internal.format;

import dev.sluice.internal.base.RecordError;
import dev.sluice.internal.base.Swar;
import dev.sluice.internal.format.CsvSyntax.Spacing;

/** Splits text whose fields are lined up with spaces, which belong to no value. */
final class SpacedSplitter implements OrderedSplitter {
  private static final long SPACES = Swar.repeat(' ');
  private static final long TABS = Swar.repeat('\t');

  private final Delimiter delimiter;
  private final boolean runs;
  private final boolean boxed;
  private final QuotedFields quoted;
  private final NullMarkers nulls;
  private final Blanks blanks;

  SpacedSplitter(CsvSyntax syntax, NullMarkers nulls, Blanks blanks) {
    delimiter = new Delimiter(syntax.delimiter());
    runs = syntax.spacing() == Spacing.RUNS;
    boxed = syntax.spacing() == Spacing.BOXED;
    quoted = new QuotedFields(syntax, nulls);
    this.nulls = nulls;
    this.blanks = blanks == Blanks.NONE ? blanks : Blanks.VALUELESS;
  }

  @Override
  public boolean splitInto(byte[] bytes, int from, int to, FieldSink fields) {
    if (blanks.include(bytes, from, to, delimiter)) {
      return false;
    }
    fields.reset(bytes);
    int first = afterSpaces(bytes, from, to);
    int last = beforeSpaces(bytes, first, to);
    if (!boxed) {
      addFields(bytes, first, last, fields);
    } else if (last - first > 1
        && bytes[first] == delimiter.first()
        && bytes[last - 1] == delimiter.first()) {
      addFields(bytes, first + 1, last - 1, fields);
    } else {
      throw RecordError.malformed("the record lacks the table's border.", "");
    }
    return true;
  }

  private void addFields(byte[] bytes, int from, int to, FieldSink fields) {
    for (int at = from; at <= to; ) {
      int start = afterSpaces(bytes, at, to);
      int end;
      if (quoted.opens(bytes, start, to)) {
        int closed = quoted.add(bytes, start + 1, to, fields);
        end = closed > to ? closed : endOfField(bytes, closed, to);
        if (closed > to || beforeSpaces(bytes, closed, end) > closed) {
          throw QuotedFields.textFollows(bytes, start, closed, fields);
        }
      } else {
        end = endOfField(bytes, start, to);
        int valueEnd = beforeSpaces(bytes, start, end);
        fields.add(start, valueEnd, nulls.kindOf(bytes, start, valueEnd));
      }
      at = end + delimiter.length();
    }
  }

  private int endOfField(byte[] bytes, int from, int to) {
    return runs ? Swar.find(bytes, from, to, SPACES, TABS) : delimiter.find(bytes, from, to);
  }

  private int afterSpaces(byte[] bytes, int from, int to) {
    int at = from;
    while (at < to && isSpace(bytes[at])) {
      at++;
    }
    return at;
  }

  private int beforeSpaces(byte[] bytes, int from, int to) {
    int at = to;
    while (at > from && isSpace(bytes[at - 1])) {
      at--;
    }
    return at;
  }

  private boolean isSpace(byte value) {
    return value == ' ' || (runs && value == '\t');
  }
}
