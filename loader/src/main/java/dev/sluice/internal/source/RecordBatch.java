package dev.sluice.internal.source;

/** Records that travel together, from the reader to one worker. */
public interface RecordBatch {
  /** Returns its place among the batches of this pass, from 0. */
  long sequence();

  int size();

  /** Returns its size as read, or 0 if that is not known. */
  int bytes();

  /** Says whether it is so large that it must be written before the next is read. */
  default boolean isOutsize(int batchBytes) {
    return false;
  }

  /** Says where its records are in the input, for a message. */
  String place();

  /** Gives its buffers back to the reader. */
  default void release() {}
}
