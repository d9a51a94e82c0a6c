package dev.sluice.internal.plan;

import dev.sluice.internal.db.Timeouts;
import dev.sluice.options.Commit;
import dev.sluice.options.FileMatch;
import dev.sluice.options.Method;
import dev.sluice.options.Wording;
import dev.sluice.report.Progress;
import dev.sluice.report.Reject;
import dev.sluice.report.ResultTable;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** How a load flows and fails. Zero means "choose it". Never changed once it is in use. */
public final class RunSettings implements Cloneable {
  public int batchSize;
  public int batchBytes;
  public int queueLimit;
  public int workers;
  public Method method = Method.COPY;
  public double rowsPerSecond;
  public double bytesPerSecond;
  public @Nullable Duration flushInterval;
  public long maxErrors;
  public @Nullable Path rejects;
  public Commit commit = Commit.END;
  public @Nullable String loadId;
  public boolean restart;
  public @Nullable FileMatch newFiles;
  public @Nullable Long expectedRows;
  public Timeouts timeouts = Timeouts.DEFAULT;
  public @Nullable String timeZone;
  public @Nullable String dateStyle;

  /** From this size on, an input may repay more connections or an index build. */
  public long largeBytes = 8 << 20;

  /** The table is a scratch table, so the load needs no ledger and no aftercare. */
  public boolean rehearsal;

  /** Whether a load that changes the table enough ends with ANALYZE. */
  public boolean analyzes = true;

  /** The table that a rehearsal stands in for would get one connection. */
  public boolean oneConnection;

  public Wording wording = Wording.METHODS;
  public Consumer<String> notices = notice -> {};
  public Consumer<ResultTable> results = result -> {};
  public @Nullable Consumer<Progress> progress;
  public @Nullable Consumer<Reject> onReject;
  public BooleanSupplier cancelled = () -> false;

  public boolean isLenient() {
    return maxErrors > 0;
  }

  @Override
  public RunSettings clone() {
    try {
      return (RunSettings) super.clone();
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
  }
}
