package dev.sluice.internal.format;

import dev.sluice.internal.base.Fault;

/** Finds where records end, and nothing else: this runs on the one reader thread. */
interface RecordScanner {
  /**
   * Adds whole records to the block, which begins at {@code base} and may hold some already.
   *
   * @param ended whether the input ends at {@code limit}
   * @param most the most records that the block may hold
   * @throws Fault if the end of the next record cannot be known
   */
  void scan(byte[] bytes, int base, int limit, boolean ended, Block block, int most);

  /** Tells the scanner that records were passed over without it. */
  default void skipped() {}

  /** Says what might keep a record from ending, for the message about one that is too long. */
  String runawayHint();
}
