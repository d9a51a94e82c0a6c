package dev.sluice.internal.format;

import dev.sluice.internal.base.Fault;
import dev.sluice.internal.base.Swar;
import dev.sluice.internal.input.Lines;

/** Ends a record at a line break outside quotes. A quote is special only at a field's start. */
final class CsvScanner implements RecordScanner {
  private final CsvSyntax syntax;
  private final long quotes;
  private int lines;

  CsvScanner(CsvSyntax syntax) {
    this.syntax = syntax;
    this.quotes = Swar.repeat(syntax.quote());
  }

  @Override
  public void scan(byte[] bytes, int base, int limit, boolean ended, Block block, int most) {
    int start = base + block.length();
    lines = block.lines();
    while (start < limit && block.count() < most) {
      int line = lines;
      int end = Swar.findBreakOr(bytes, start, limit, quotes);
      if (end < limit && bytes[end] == syntax.quote()) {
        end = endAfterQuote(bytes, start, end, limit);
        if (end < 0 && ended && block.count() == 0) {
          throw Fault.malformed(
              "a quote opens in this record and is never closed.",
              "Mend it, or name the file's quoting with --quote and --escape");
        } else if (end < 0) {
          return;
        }
      }
      int next = end < limit ? Lines.after(bytes, end, limit, ended) : ended ? limit : -1;
      if (next < 0) {
        return;
      }
      block.add(start - base, end - base, line);
      block.extendTo(next - base, end < limit ? ++lines : lines);
      start = next;
    }
  }

  /** Returns the record's line break, the limit, or -1 if the limit falls inside quotes. */
  private int endAfterQuote(byte[] bytes, int start, int firstQuote, int limit) {
    int at = firstQuote;
    do {
      if (opensField(bytes, start, at)) {
        at = closingQuote(bytes, at + 1, limit);
        if (at < 0) {
          return -1;
        }
      }
      at = Swar.findBreakOr(bytes, at + 1, limit, quotes);
    } while (at < limit && bytes[at] == syntax.quote());
    return at;
  }

  private boolean opensField(byte[] bytes, int start, int at) {
    return at == start
        || bytes[at - 1] == syntax.delimiter()
        || (syntax.padded()
            && bytes[at - 1] == ' '
            && at - 2 >= start
            && bytes[at - 2] == syntax.delimiter());
  }

  private int closingQuote(byte[] bytes, int from, int limit) {
    byte quote = syntax.quote();
    boolean doubling = syntax.escape() == quote;
    for (int at = from; ; at++) {
      at = Swar.findBreakOr(bytes, at, limit, quotes);
      if (at == limit) {
        return -1;
      } else if (bytes[at] != quote) {
        lines += bytes[at] == '\n' && bytes[at - 1] == '\r' ? 0 : 1;
      } else if (doubling && at + 1 < limit && bytes[at + 1] == quote) {
        at++;
      } else if (doubling || !isEscaped(bytes, from, at)) {
        return at;
      }
    }
  }

  private boolean isEscaped(byte[] bytes, int from, int at) {
    int run = at;
    while (run > from && bytes[run - 1] == syntax.escape()) {
      run--;
    }
    return (at - run) % 2 == 1;
  }

  @Override
  public String runawayHint() {
    return "Look for a quote that is never closed";
  }
}
