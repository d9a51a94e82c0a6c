package dev.sluice.report;

/** How much was read, and in which form it was sent. */
public interface Traffic {
  /** Returns the input bytes, after decompression. */
  long bytes();

  /** Returns the batches sent in binary. */
  long binaryBatches();

  /** Returns the batches sent as text, for the server to parse. */
  long textBatches();
}
