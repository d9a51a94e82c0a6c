package dev.sluice.internal.format;

import dev.sluice.internal.base.RecordError;
import dev.sluice.internal.input.Lines;

/** Finds where records end, and nothing else: this runs on the one reader thread. */
interface RecordScanner {
  /**
   * Adds whole records to the block, which begins at {@code base} and may hold some already.
   *
   * @param ended whether the input ends at {@code limit}
   * @param most the most records that the block may hold
   * @throws RecordError if the end of the next record cannot be known
   */
  default void scan(byte[] bytes, int base, int limit, boolean ended, Block block, int most) {
    startScan();
    boolean added = true;
    while (added && block.count() < most) {
      added = addRecord(bytes, base, limit, ended, block);
    }
  }

  /** Tells the scanner that the bytes may have changed. */
  default void startScan() {}

  /** Adds the next record, or returns false if it is not whole yet or there is none. */
  boolean addRecord(byte[] bytes, int base, int limit, boolean ended, Block block);

  /**
   * Adds the record up to {@code end}, which is its line break or the limit, if it is whole.
   *
   * @param lines the line breaks in the block before that one
   */
  static boolean addLine(
      byte[] bytes, int base, int end, int limit, boolean ended, Block block, int lines) {
    int start = base + block.length();
    int next =
        end < limit ? Lines.after(bytes, end, limit, ended) : ended && start < limit ? limit : -1;
    if (next >= 0) {
      block.add(start - base, end - base, block.lines());
      block.extendTo(next - base, end < limit ? lines + 1 : lines);
    }
    return next >= 0;
  }

  /** Tells the scanner that records were passed over without it. */
  default void skipped() {}

  /** Says what might keep a record from ending, for the message about one that is too long. */
  String runawayHint();
}
