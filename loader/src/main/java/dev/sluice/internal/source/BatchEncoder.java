package dev.sluice.internal.source;

import dev.sluice.internal.base.Fault;
import dev.sluice.internal.encode.BadRecord;
import dev.sluice.internal.encode.Converter;
import dev.sluice.internal.encode.Payload;
import dev.sluice.internal.format.Span;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Turns a batch into a payload, and sets aside the records that are known to be bad. All but the
 * two {@code encode} methods are about the last batch. One worker at a time.
 */
public interface BatchEncoder {
  /** Encodes up to the first bad record, and leaves every value to the server's judgement. */
  void encodeStrictly(RecordBatch batch, boolean mayBeBinary);

  /**
   * Encodes every record, and asks about all doubtful values at once.
   *
   * @param doubtsAll whether to ask also about the types that no encoder checks
   */
  void encodeLeniently(RecordBatch batch, Converter.Judge judge, boolean doubtsAll);

  Payload payload();

  /** Says whether the rows may need several statements, so that an error's row number misleads. */
  boolean isSparse();

  int blank();

  /** Sets aside rows of the payload, given by their index in it. */
  void rejectRows(Map<Integer, Fault> byRow);

  /** Returns the records that are set aside, in order. */
  List<BadRecord> badRecords();

  BadRecord badRecord(int record, Fault fault);

  /** Looks for the value that made the server refuse a record, since its error may not name it. */
  @Nullable Fault findBadValue(int record, Converter.Judge judge);

  /** Returns the checkpoint by which a later run recognises the batch. */
  Span span();
}
