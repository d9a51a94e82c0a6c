package dev.sluice.internal.source;

import java.util.OptionalDouble;

/** One pass over the input. */
public interface BatchReader extends AutoCloseable {
  interface Receiver {
    /** Takes the next batch, and says whether it wants more. */
    boolean accept(RecordBatch batch) throws InterruptedException;
  }

  void forEach(Receiver receiver) throws InterruptedException;

  /** Throws if the input has changed since the load began. */
  default void requireUnchanged() {}

  /** Returns the part of the input that is read, if its size is known. Any thread may call. */
  OptionalDouble fraction();

  @Override
  void close();
}
