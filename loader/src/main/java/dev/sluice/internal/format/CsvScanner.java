package dev.sluice.internal.format;

import dev.sluice.internal.base.Message;
import dev.sluice.internal.base.RecordError;

/** Ends a record at a line break outside quotes. A quote is special only at a field's start. */
final class CsvScanner implements RecordScanner {
  private final CsvSyntax syntax;
  private final Marks marks;
  private int lines;

  CsvScanner(CsvSyntax syntax) {
    this.syntax = syntax;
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
    if (end < limit && bytes[end] == syntax.quote()) {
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
  private int endAfterQuote(byte[] bytes, int start, int firstQuote, int limit) {
    byte quote = syntax.quote();
    boolean doubling = syntax.escape() == quote;
    boolean inside = false;
    int content = 0;
    int afterClosing = -1;
    for (int base = firstQuote; base < limit; base = Marks.nextRun(base)) {
      for (long found = marks.restOfRun(bytes, base, limit); found != 0; found &= found - 1) {
        int at = base + Long.numberOfTrailingZeros(found);
        if (bytes[at] == quote && inside) {
          inside = !doubling && Escapes.isEscaped(bytes, content, at, syntax.escape());
          afterClosing = at + 1;
        } else if (bytes[at] == quote) {
          // A doubled quote closes the field and opens it again.
          inside = (doubling && at == afterClosing) || opensField(bytes, start, at);
          content = at + 1;
        } else if (!inside) {
          return at;
        } else {
          lines += bytes[at] == '\n' && bytes[at - 1] == '\r' ? 0 : 1;
        }
      }
    }
    return inside ? -1 : limit;
  }

  private boolean opensField(byte[] bytes, int start, int at) {
    return at == start
        || bytes[at - 1] == syntax.delimiter()
        || (syntax.padded()
            && bytes[at - 1] == ' '
            && at - 2 >= start
            && bytes[at - 2] == syntax.delimiter());
  }

  @Override
  public String runawayHint() {
    return "Look for a quote that is never closed";
  }
}
