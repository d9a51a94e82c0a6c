package dev.sluice.internal.format;

import dev.sluice.internal.base.Swar;

/** Ends a record at each line break; in PostgreSQL's text format, unless a backslash escapes it. */
final class LineScanner implements RecordScanner {
  private final boolean backslashes;

  LineScanner(boolean backslashes) {
    this.backslashes = backslashes;
  }

  @Override
  public boolean addRecord(byte[] bytes, int base, int limit, boolean ended, Block block) {
    int start = base + block.length();
    int lines = block.lines();
    int end = Swar.find(bytes, start, limit, Swar.LF, Swar.CR);
    while (backslashes && end < limit && Escapes.isEscaped(bytes, start, end, (byte) '\\')) {
      lines++;
      end = Swar.find(bytes, end + 1, limit, Swar.LF, Swar.CR);
    }
    return RecordScanner.addLine(bytes, base, end, limit, ended, block, lines);
  }

  @Override
  public String runawayHint() {
    return "Check that the file has line breaks";
  }
}
