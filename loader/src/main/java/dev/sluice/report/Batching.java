package dev.sluice.report;

/** The flow settings that a load ran with, defaults filled in. */
public interface Batching {
  /** Returns the most records in a batch. */
  int batchSize();

  /** Returns the most input bytes in a batch. */
  int batchBytes();

  /** Returns the most batches waiting for a worker. */
  int queueLimit();

  /** Returns the threads that convert and send. */
  int workers();

  /** Returns the most input bytes held at once. */
  default long bufferedBytes() {
    return (long) batchBytes() * (queueLimit() + workers() + 1L);
  }
}
