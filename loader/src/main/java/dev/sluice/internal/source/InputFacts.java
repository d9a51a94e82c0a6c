package dev.sluice.internal.source;

/**
 * What is known of the input before it is read.
 *
 * @param large whether it may be large enough to repay more connections or an index build
 * @param bytes roughly its size once decompressed, or -1
 */
public record InputFacts(boolean rereadable, boolean large, long bytes) {
  /** A guess, where only the number of records is known. */
  public static final int USUAL_RECORD_BYTES = 100;
}
