package dev.sluice.report;

import java.time.Duration;
import java.util.OptionalDouble;

/** A running load's state. The figures start again if the load changes plan. */
public interface Progress {

  /** The phase in which rows are read and sent. */
  String LOADING = "loading";

  /** Returns what it is doing, such as "loading" or "building indexes". */
  String phase();

  /** Returns the records that workers have finished. */
  long records();

  /** Returns their size in bytes. */
  long bytes();

  /** Returns the part of the input read, from 0 to 1, where its size is known. */
  OptionalDouble fraction();

  /** Returns the records set aside so far. */
  long rejected();

  /** Returns the batches waiting for a worker. */
  int queued();

  /** Returns the most batches that may wait. */
  int queueLimit();

  /** Returns the time since this pass over the input began. */
  Duration elapsed();
}
