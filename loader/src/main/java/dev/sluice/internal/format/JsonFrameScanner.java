package dev.sluice.internal.format;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.base.Swar;
import dev.sluice.internal.input.Lines;

/**
 * Finds the records that a {@link JsonRecordFilter} has framed. A frame is the number of line
 * breaks that were left out before the record, if any, a space, the record, and a byte that no JSON
 * holds.
 */
final class JsonFrameScanner implements RecordScanner {
  static final byte END = 0x1E;

  private final Marks marks = new Marks(END);

  static void begin(long linesLeftOut, Bytes out) {
    if (linesLeftOut > 9) {
      out.put(Long.toString(linesLeftOut));
    } else if (linesLeftOut > 0) {
      out.put('0' + (int) linesLeftOut);
    }
    out.put(' ');
  }

  @Override
  public void startScan() {
    marks.reset();
  }

  @Override
  public boolean addRecord(byte[] bytes, int base, int limit, boolean ended, Block block) {
    int from = base + block.length();
    int breaks = 0;
    int end = marks.next(bytes, from, limit);
    for (; end < limit && bytes[end] != END; breaks++) {
      end = marks.next(bytes, Lines.after(bytes, end, limit, true), limit);
    }
    if (end == limit) {
      return false;
    }
    int space = Swar.skipDigits(bytes, from, end);
    int leftOut = 0;
    for (int at = from; at < space; at++) {
      leftOut = 10 * leftOut + bytes[at] - '0';
    }
    int line = block.lines() + leftOut;
    block.add(space + 1 - base, end - base, line);
    block.extendTo(end + 1 - base, line + breaks);
    return true;
  }

  @Override
  public String runawayHint() {
    return "Look for a bracket or quote that is never closed";
  }
}
