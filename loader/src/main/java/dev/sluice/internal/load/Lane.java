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
  /** What a stored row takes besides its values. */
  private static final int ROW_OVERHEAD = 32;

  private static final int WIDE_ROW_BYTES = 16 << 10;

  final Session session;
  final RowWriter writer;
  final List<Span> spans = new ArrayList<>();

  /** Batches that are sent, and on which the server's verdict is still to come. */
  final List<Long> unconfirmed = new ArrayList<>();

  Counts counts = Counts.NONE;
  private final CopyLengths lengths;
  private long statementBytes;

  /** An error shows only when a COPY ends, so the first always ends soon. */
  private long statementLimit = CopyLengths.SHORT;

  Lane(Session session, RowWriter writer, CopyLengths lengths) {
    this.session = session;
    this.writer = writer;
    this.lengths = lengths;
  }

  /**
   * Says whether the open COPY should end before it takes this block. Ending it only then, with the
   * next rows ready, keeps the server's wait short.
   */
  boolean isDueBefore(Block block) {
    long bytes = block.length() + (long) ROW_OVERHEAD * block.count();
    // Binary COPY holds a thousand rows in the server's memory, whatever their size.
    boolean wide = block.length() / block.count() > WIDE_ROW_BYTES;
    boolean due =
        statementBytes > 0 && statementBytes + bytes > (wide ? CopyLengths.SHORT : statementLimit);
    if (due) {
      statementLimit = lengths.after(statementBytes);
      statementBytes = 0;
    }
    statementBytes += bytes;
    return due;
  }
}
