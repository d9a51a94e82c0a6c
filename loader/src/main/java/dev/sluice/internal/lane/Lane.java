package dev.sluice.internal.lane;

import dev.sluice.internal.db.Session;
import dev.sluice.internal.encode.Payload;
import dev.sluice.internal.ledger.SpanSet;
import dev.sluice.internal.merge.Share;
import dev.sluice.internal.source.RecordBatch;
import dev.sluice.internal.table.SentKeys;
import dev.sluice.internal.table.SequenceCatchUp;
import dev.sluice.internal.write.RowWriter;
import dev.sluice.report.Counts;

/**
 * A session that writes, with what it has written in its present transaction. One worker at a time.
 */
public final class Lane {
  /** What a stored row takes besides its values. */
  private static final int ROW_OVERHEAD = 32;

  private static final int WIDE_ROW_BYTES = 16 << 10;
  private static final long SHORT_COPY_BYTES = 14 << 20;
  private static final long LONG_COPY_BYTES = 256 << 20;

  private final Session session;
  private final RowWriter writer;
  private final SpanSet spans;
  private final SequenceCatchUp sequences;
  private final SentKeys keys;
  private Counts counts = Counts.NONE;
  private Share share = Share.WHOLE;
  private volatile long firstUnconfirmed = Long.MAX_VALUE;
  private long statementBytes;

  /** An error shows only when a COPY ends, so the first always ends soon. */
  private long statementLimit = SHORT_COPY_BYTES;

  public Lane(
      Session session, RowWriter writer, SpanSet spans, SequenceCatchUp sequences, SentKeys keys) {
    this.keys = keys;
    this.sequences = sequences;
    this.session = session;
    this.writer = writer;
    this.spans = spans;
  }

  public Session session() {
    return session;
  }

  /** Returns the writer, which is about to be given these rows. */
  public RowWriter writerFor(Payload rows) {
    sequences.sent(session, rows);
    keys.add(rows);
    return writer;
  }

  SentKeys keys() {
    return keys;
  }

  /** Undoes the transaction, and leaves none open. */
  public void rollback() {
    writer.reset();
    session.rollback();
  }

  /** Returns the keys that it takes. */
  Share share() {
    return share;
  }

  void assign(Share keys) {
    share = keys;
  }

  public SpanSet spans() {
    return spans;
  }

  public Counts counts() {
    return counts;
  }

  public void count(Counts more) {
    counts = counts.plus(more);
  }

  public void recount(Counts all) {
    counts = all;
  }

  /** Returns the first batch that is sent and has no verdict yet, or {@code Long.MAX_VALUE}. */
  public long firstUnconfirmed() {
    return firstUnconfirmed;
  }

  /** Sends rows of the batch. The server's verdict on them may come only with a later call. */
  public void send(RecordBatch batch, Payload rows, boolean mayEndStatement) {
    if (isDueBefore(batch, rows) && mayEndStatement) {
      confirm();
    }
    firstUnconfirmed = Math.min(firstUnconfirmed, batch.sequence());
    writerFor(rows).write(rows, 0, rows.rows());
  }

  /** Waits for the verdict on every row sent. */
  public void confirm() {
    count(writer.finish());
    firstUnconfirmed = Long.MAX_VALUE;
  }

  /** Ending a COPY only when the next rows are ready keeps the server's wait short. */
  private boolean isDueBefore(RecordBatch batch, Payload rows) {
    long length = batch.bytes() > 0 ? batch.bytes() : rows.bytes().size();
    long bytes = length + (long) ROW_OVERHEAD * batch.size();
    // Binary COPY holds a thousand rows in the server's memory, whatever their size.
    boolean wide = length / batch.size() > WIDE_ROW_BYTES;
    boolean due =
        statementBytes > 0 && statementBytes + bytes > (wide ? SHORT_COPY_BYTES : statementLimit);
    if (due) {
      statementLimit = LONG_COPY_BYTES;
      statementBytes = 0;
    }
    statementBytes += bytes;
    return due;
  }
}
