package dev.sluice.internal.source;

import dev.sluice.internal.base.RecordError;
import dev.sluice.internal.encode.BadRecord;
import dev.sluice.internal.encode.Payload;
import dev.sluice.internal.encode.UncheckedValue;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns the records of one batch at a time into rows. It is what a format adds to a {@link
 * BatchEncoder}.
 */
public interface RecordEncoder {
  enum Outcome {
    WRITTEN,
    BLANK,
    /** A value has no binary form that the client is sure of. */
    ABSTAINED
  }

  /** Moves on to a batch, and returns the payload that its rows go to. */
  Payload open(RecordBatch batch);

  boolean canBeBinary();

  /** Says whether the server may refuse a value that was written. */
  boolean hasUnjudgedTypes();

  /** Says whether the rows may need several statements, so that an error's row number misleads. */
  default boolean isSparse() {
    return false;
  }

  /** Begins a pass over the batch. Text never abstains. */
  void start(boolean binary);

  /**
   * Adds the record to the payload. Unless it was written, the caller drops the unfinished row.
   *
   * @throws RecordError if the record is malformed
   */
  Outcome encode(int record);

  /** Throws a {@link RecordError} if a record that was written holds bytes that are not text. */
  default void requireText(int record) {}

  /**
   * Returns the values of a record that only the server can judge.
   *
   * @param unjudgedToo whether to include the types whose encoder checks nothing
   * @throws RecordError if a value is not text at all
   */
  List<UncheckedValue> doubts(int record, boolean unjudgedToo);

  /**
   * Returns the text that the server would get for a column, or null for NULL or if SQL computes
   * it.
   *
   * @throws RecordError if the record is malformed, or that value is
   */
  @Nullable String textOf(int record, String column);

  /** Learns what it can from a malformed record that is set aside. */
  default void passOver(int record) {}

  BadRecord badRecord(int record, RecordError fault);

  /** Returns the checkpoint by which a later run recognises the batch. */
  Span span(int blank);
}
