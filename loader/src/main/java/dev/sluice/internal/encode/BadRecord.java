package dev.sluice.internal.encode;

import dev.sluice.report.Reject;

/**
 * A record that cannot be loaded.
 *
 * @param original its bytes, in UTF-8
 * @param wayOut what would let it load, as the start of a sentence; may be empty
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and too common to copy.
public record BadRecord(
    int document,
    long ordinal,
    byte[] original,
    Reject reject,
    CharSequence wayOut,
    Symptoms symptoms) {
  public BadRecord(
      int document, long ordinal, byte[] original, Reject reject, CharSequence wayOut) {
    this(document, ordinal, original, reject, wayOut, Symptoms.NONE);
  }

  public BadRecord with(Symptoms found) {
    return new BadRecord(document, ordinal, original, reject, wayOut, found);
  }
}
