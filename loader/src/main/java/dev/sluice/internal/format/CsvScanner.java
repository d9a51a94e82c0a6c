package dev.sluice.internal.format;

import dev.sluice.internal.base.Message;
import dev.sluice.internal.base.RecordError;
import dev.sluice.internal.base.Swar;
import dev.sluice.internal.format.CsvSyntax.Spacing;

/** Ends a record at a line break outside quotes. A quote is special only at a field's start. */
final class CsvScanner implements RecordScanner {
  private final CsvSyntax syntax;
  private final Marks marks;
  private final Delimiter delimiter;
  private final boolean plain;
  private final boolean backslashes;
  private int lines;

  /** With {@code backslashes}, as in the text format, one also escapes a line break. */
  CsvScanner(CsvSyntax syntax, boolean backslashes) {
    this.syntax = syntax;
    this.delimiter = new Delimiter(syntax.delimiter());
    this.plain = syntax.isPlain() && syntax.spacing() == Spacing.NONE && !backslashes;
    this.backslashes = backslashes;
    this.marks = new Marks(syntax.quote());
  }

  @Override
  public void startScan() {
    marks.reset();
  }

  @Override
  public boolean addRecord(byte[] bytes, int base, int limit, boolean ended, Block block) {
    int start = base + block.length();
    lines = block.lines();
    int end = marks.next(bytes, start, limit);
    if (end < limit && (bytes[end] == syntax.quote() || backslashes)) {
      end = endAfterQuote(bytes, start, end, limit);
      if (end < 0 && ended && block.count() == 0) {
        throw RecordError.malformed(
            "a quote opens in this record and is never closed.",
            Message.of("Mend it, or name the file's quoting with --quote and --escape"));
      }
    }
    return end >= 0 && RecordScanner.addLine(bytes, base, end, limit, ended, block, lines);
  }

  /** Returns the record's line break, the limit, or -1 if the limit falls inside quotes. */
  private int endAfterQuote(byte[] bytes, int start, int firstMark, int limit) {
    byte quote = syntax.quote();
    boolean doubling = syntax.escape() == quote;
    boolean inside = false;
    int content = 0;
    int afterClosing = -1;
    for (int base = firstMark; base < limit; base = Marks.nextRun(base)) {
      for (long found = marks.restOfRun(bytes, base, limit); found != 0; found &= found - 1) {
        int at = base + Long.numberOfTrailingZeros(found);
        if (bytes[at] == quote && inside) {
          inside = !doubling && Escapes.isEscaped(bytes, content, at, syntax.escape());
          afterClosing = at + 1;
        } else if (bytes[at] == quote) {
          // A doubled quote closes the field and opens it again.
          inside =
              ((doubling || backslashes) && at == afterClosing) || opensField(bytes, start, at);
          content = at + 1;
        } else if (!inside && !isEscaped(bytes, start, at)) {
          return at;
        } else {
          lines += bytes[at] == '\n' && bytes[at - 1] == '\r' ? 0 : 1;
        }
      }
    }
    return inside ? -1 : limit;
  }

  private boolean opensField(byte[] bytes, int start, int at) {
    if (plain || at == start) {
      return at == start || bytes[at - 1] == delimiter.first();
    } else if (syntax.spacing() == Spacing.RUNS) {
      return bytes[at - 1] == ' ' || bytes[at - 1] == '\t';
    }
    int end =
        switch (syntax.spacing()) {
          case AFTER -> bytes[at - 1] == ' ' && delimiter.first() != ' ' ? at - 1 : at;
          case AROUND, BOXED -> Swar.dropSpaces(bytes, start, at);
          case NONE, RUNS -> at;
        };
    return end == start ? syntax.spacing() != Spacing.AFTER : endsDelimiter(bytes, start, end);
  }

  /** The bytes just before may look like a delimiter only because they overlap the real one. */
  private boolean endsDelimiter(byte[] bytes, int start, int end) {
    int last = end - delimiter.length();
    if (last < start || !delimiter.isAt(bytes, last, end)) {
      return false;
    }
    int at = last;
    while (at > start && delimiter.length() > 1 && delimiter.holds(bytes[at - 1])) {
      at--;
    }
    while (at < last) {
      boolean real = delimiter.isAt(bytes, at, end) && !isEscaped(bytes, start, at);
      at += real ? delimiter.length() : 1;
    }
    return at == last && !isEscaped(bytes, start, at);
  }

  private boolean isEscaped(byte[] bytes, int start, int at) {
    return backslashes && Escapes.isEscaped(bytes, start, at, (byte) '\\');
  }

  @Override
  public String runawayHint() {
    return "Look for a quote that is never closed";
  }
}
