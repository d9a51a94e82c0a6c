package dev.sluice.internal.format;

/** Ends a record at each line break; in PostgreSQL's text format, unless a backslash escapes it. */
final class LineScanner implements RecordScanner {
  private final boolean backslashes;
  private final Marks breaks = new Marks((byte) '\n');

  LineScanner(boolean backslashes) {
    this.backslashes = backslashes;
  }

  @Override
  public void startScan() {
    breaks.reset();
  }

  @Override
  public boolean addRecord(byte[] bytes, int base, int limit, boolean ended, Block block) {
    int start = base + block.length();
    int lines = block.lines();
    int end = breaks.next(bytes, start, limit);
    while (backslashes && end < limit && Escapes.isEscaped(bytes, start, end, (byte) '\\')) {
      lines++;
      end = breaks.next(bytes, end + 1, limit);
    }
    return RecordScanner.addLine(bytes, base, end, limit, ended, block, lines);
  }

  @Override
  public String runawayHint() {
    return "Check that the file has line breaks";
  }
}
