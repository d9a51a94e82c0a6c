package dev.sluice.internal.ledger;

import dev.sluice.internal.source.Span;
import dev.sluice.report.Counts;
import java.util.List;

/**
 * What one transaction of a load committed.
 *
 * @param number its place among the load's entries; no two transactions can take the same
 * @param rejects marks of the reject files as they stood
 */
public record Entry(long number, Kind kind, List<Span> spans, Counts counts, List<String> rejects) {
  public enum Kind {
    /** The next batch in input order. The reject files end where it does. */
    BATCH,
    /** One worker's share of a load that was accepted whole. The reject files are complete. */
    SHARE,
    /** The load is finished. */
    FINISHED
  }
}
