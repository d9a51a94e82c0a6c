package dev.sluice.report;

/**
 * The flow settings that a load ran with, defaults filled in.
 *
 * @param batchSize the most records in a batch
 * @param batchBytes the most input bytes in a batch
 * @param queueLimit the most batches waiting for a worker
 * @param workers threads that convert and send
 */
public record Batching(int batchSize, int batchBytes, int queueLimit, int workers) {
  /** Returns the most input bytes held at once. */
  public long bufferedBytes() {
    return (long) batchBytes * (queueLimit + workers + 1L);
  }
}
