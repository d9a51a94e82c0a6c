package dev.sluice.internal.load;

import dev.sluice.internal.db.Session;
import dev.sluice.internal.format.Block;
import dev.sluice.internal.format.Span;
import dev.sluice.internal.write.RowWriter;
import dev.sluice.report.Counts;
import java.util.ArrayList;
import java.util.List;

/**
 * A session that writes, with what it has written in its present transaction. One worker at a time.
 */
final class Lane {
  private static final long FIRST_STATEMENT_BYTES = 16 << 20;
  private static final long LARGEST_STATEMENT_BYTES = 256 << 20;

  private static final int WIDE_ROW_BYTES = 16 << 10;

  final Session session;
  final RowWriter writer;
  final List<Span> spans = new ArrayList<>();

  /** Batches that are sent, and on which the server's verdict is still to come. */
  final List<Long> unconfirmed = new ArrayList<>();

  Counts counts = Counts.NONE;
  private long statementBytes;
  private long statementLimit = FIRST_STATEMENT_BYTES;

  Lane(Session session, RowWriter writer) {
    this.session = session;
    this.writer = writer;
  }

  /**
   * Says whether it is time for a verdict. An error shows only when a COPY ends, so the first ends
   * soon; each end costs a round trip, so later ones are longer.
   */
  boolean isDueAfter(Block block) {
    statementBytes += block.length();
    if (block.length() / block.count() > WIDE_ROW_BYTES) {
      // Binary COPY holds a thousand rows in the server's memory, whatever their size.
      statementLimit = FIRST_STATEMENT_BYTES;
    }
    if (statementBytes < statementLimit) {
      return false;
    }
    statementBytes = 0;
    statementLimit = Math.min(16 * statementLimit, LARGEST_STATEMENT_BYTES);
    return true;
  }
}
