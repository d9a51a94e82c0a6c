package dev.sluice.sink;

import java.util.List;

/**
 * Writes batches into a transaction that it holds open. The sink ends it with {@link #commit} only
 * when the caller asks for that, and with {@link #rollback} in every other case.
 *
 * @param <T> the record type
 */
public interface TransactionalWriter<T> {
  /** Writes one batch. Several workers call this at once. Any exception fails the sink. */
  void write(List<T> batch) throws Exception;

  /** Makes every batch permanent. Called once, after the last write has returned. */
  void commit() throws Exception;

  /** Undoes every batch. Called once, after the last write has returned or the commit failed. */
  void rollback() throws Exception;
}
