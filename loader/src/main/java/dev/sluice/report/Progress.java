package dev.sluice.report;

import java.time.Duration;
import java.util.OptionalDouble;

/**
 * A running load's state. The figures start again if the load changes plan.
 *
 * @param phase what it is doing, such as "loading" or "building indexes"
 * @param records records that workers have finished
 * @param bytes their size in bytes
 * @param fraction the part of the input read, from 0 to 1, where its size is known
 * @param rejected records set aside so far
 * @param queued batches waiting for a worker
 * @param queueLimit the most batches that may wait
 * @param elapsed time since this pass over the input began
 */
public record Progress(
    String phase,
    long records,
    long bytes,
    OptionalDouble fraction,
    long rejected,
    int queued,
    int queueLimit,
    Duration elapsed) {
  /** The phase in which rows are read and sent. */
  public static final String LOADING = "loading";
}
