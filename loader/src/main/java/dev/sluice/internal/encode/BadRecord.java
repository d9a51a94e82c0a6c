package dev.sluice.internal.encode;

import dev.sluice.internal.base.Fault;
import dev.sluice.internal.format.Block;
import dev.sluice.report.Reject;

/**
 * A record that cannot be loaded.
 *
 * @param original its bytes, in UTF-8
 * @param wayOut what would let it load, as the start of a sentence; may be empty
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and too common to copy.
public record BadRecord(
    int document, long ordinal, byte[] original, Reject reject, CharSequence wayOut) {
  public static BadRecord of(Block block, int record, String file, Fault fault) {
    return new BadRecord(
        block.origin().document(),
        block.ordinal(record),
        block.original(record),
        fault.at(file, block.line(record)),
        fault.wayOut());
  }
}
