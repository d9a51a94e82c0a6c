package dev.sluice.internal.write;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.encode.WireFormat;
import dev.sluice.internal.mapping.Transform;
import dev.sluice.internal.report.Reports;
import dev.sluice.options.Method;
import dev.sluice.report.Counts;

/**
 * The table that rows are sent to, and what happens to them on the way.
 *
 * @param table its name in SQL
 * @param copyFilter the part of the transform that is left to COPY, if that is the method
 * @param maySuppressRows whether it may rightly store fewer rows than it gets
 */
public record Destination(
    String table,
    WireFormat wire,
    Transform transform,
    CopyFilter copyFilter,
    boolean maySuppressRows) {
  public RowWriter writerOn(Session session, boolean oneStatement) {
    return wire.method() == Method.COPY
        ? new CopyWriter(session, this, oneStatement)
        : new InsertWriter(session, this);
  }

  /** Returns the counts for a statement, having made sure that no row went missing. */
  Counts account(long sent, long filtered, long stored) {
    long missing = sent - filtered - stored;
    if (missing != 0 && !maySuppressRows) {
      throw new Failure(
          "The server stored %s of the %s sent to it."
              .formatted(Words.count(stored), Words.count(sent - filtered, "row")),
          "");
    }
    return new Reports.Counts(
        Math.min(stored, sent - filtered), 0, filtered, 0, Math.max(missing, 0), 0, 0);
  }
}
