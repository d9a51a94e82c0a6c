package dev.sluice.internal.format;

import dev.sluice.internal.base.RecordError;

/** Splits a record into fields. Each worker has its own. */
public interface Splitter {
  /**
   * Fills {@code fields}, or returns false if the record is blank.
   *
   * @throws RecordError if the record is malformed
   */
  boolean split(byte[] bytes, int from, int to, Fields fields);
}
