package dev.sluice.internal.format;

import dev.sluice.internal.base.Swar;
import dev.sluice.internal.input.Lines;

/** Ends a record at each line break; in PostgreSQL's text format, unless a backslash escapes it. */
final class LineScanner implements RecordScanner {
  private final boolean backslashes;

  LineScanner(boolean backslashes) {
    this.backslashes = backslashes;
  }

  @Override
  public void scan(byte[] bytes, int base, int limit, boolean ended, Block block, int most) {
    int start = base + block.length();
    while (start < limit && block.count() < most) {
      int lines = block.lines();
      int end = Swar.find(bytes, start, limit, Swar.LF, Swar.CR);
      while (backslashes && end < limit && Escapes.isEscaped(bytes, start, end, (byte) '\\')) {
        lines++;
        end = Swar.find(bytes, end + 1, limit, Swar.LF, Swar.CR);
      }
      int next = end < limit ? Lines.after(bytes, end, limit, ended) : ended ? limit : -1;
      if (next < 0) {
        return;
      }
      block.add(start - base, end - base, block.lines());
      block.extendTo(next - base, end < limit ? lines + 1 : lines);
      start = next;
    }
  }

  @Override
  public String runawayHint() {
    return "Check that the file has line breaks";
  }
}
