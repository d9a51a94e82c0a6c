package dev.sluice.internal.plan;

import dev.sluice.internal.report.Reports;
import dev.sluice.report.Batching;

/** Fills in the flow settings that the user left open. */
public final class Batchings {
  private static final int MOST_WORKERS = 8;
  private static final int RECORDS = 100_000;

  /** Small enough for the server to get the next batch before it has used up the last. */
  private static final int STREAMED_BYTES = 1 << 20;

  /** Large enough to repay a statement, or a commit, of its own. */
  private static final int STANDALONE_BYTES = 4 << 20;

  private static final int FEWEST_BYTES = 16 << 10;
  private static final int HEAP_SHARE = 4;

  /** A worker holds its batch as read and, up to this many times as large, as encoded. */
  private static final int COPIES_PER_WORKER = 4;

  /** What a worker and its queued batches take to know where one record lies, however short. */
  private static final int RECORD_BYTES = 64;

  /** What it takes to hold a bad record and its reason, and every record of a batch may be bad. */
  private static final int BAD_RECORD_BYTES = 512;

  private static final int BATCHES_PER_SECOND_WHEN_THROTTLED = 20;

  private Batchings() {}

  public static int workers(RunSettings run) {
    return run.workers > 0
        ? run.workers
        : Math.min(Math.max(Runtime.getRuntime().availableProcessors(), 2), MOST_WORKERS);
  }

  /** With {@code standalone}, each batch is a statement of its own. */
  public static Batching choose(RunSettings run, int columns, boolean standalone) {
    int workers = workers(run);
    int queueLimit = run.queueLimit > 0 ? run.queueLimit : Math.max(workers, 2);
    long affordable =
        Runtime.getRuntime().maxMemory()
            / HEAP_SHARE
            / (queueLimit + 1L + (long) COPIES_PER_WORKER * workers);
    long bytes =
        Math.max(
            Math.min(standalone ? STANDALONE_BYTES : STREAMED_BYTES, affordable), FEWEST_BYTES);
    int batchBytes = run.batchBytes > 0 ? run.batchBytes : smooth(bytes, run.bytesPerSecond);
    long trackable =
        Runtime.getRuntime().maxMemory()
            / HEAP_SHARE
            / workers
            / (run.isLenient() ? BAD_RECORD_BYTES : RECORD_BYTES);
    // A short JSON record still takes four bytes for each column that it lacks.
    long records =
        Math.max(
            Math.min(
                Math.min(standalone ? 4L * RECORDS : RECORDS, trackable),
                Math.max(batchBytes, bytes) / Math.max(columns, 1)),
            1);
    return new Reports.Batching(
        run.batchSize > 0 ? run.batchSize : smooth(records, run.rowsPerSecond),
        batchBytes,
        queueLimit,
        workers);
  }

  private static int smooth(long size, double perSecond) {
    return (int)
        (perSecond == 0
            ? size
            : Math.max(Math.min(size, (long) (perSecond / BATCHES_PER_SECOND_WHEN_THROTTLED)), 1));
  }
}
