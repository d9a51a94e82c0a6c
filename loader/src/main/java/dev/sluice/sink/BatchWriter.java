package dev.sluice.sink;

import java.util.List;

/**
 * Writes batches for good: once {@link #write} returns, that batch stays written whatever happens
 * next. For all or nothing, see {@link TransactionalWriter}.
 *
 * @param <T> the record type
 */
@FunctionalInterface
public interface BatchWriter<T> {
  /** Writes one batch. Several workers call this at once. Any exception fails the sink. */
  void write(List<T> batch) throws Exception;
}
