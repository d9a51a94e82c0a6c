package dev.sluice.internal.source;

import dev.sluice.internal.base.RecordError;
import dev.sluice.internal.encode.BadRecord;
import dev.sluice.internal.encode.Payload;
import dev.sluice.internal.encode.Symptoms;
import dev.sluice.internal.encode.UncheckedValue;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Turns a batch into a payload, and sets aside the records that are known to be bad. All but the
 * two {@code encode} methods are about the last batch. One worker at a time.
 */
public final class BatchEncoder {
  /** A doubt takes up to a kilobyte until it is judged, and each worker has its own. */
  private static final long MOST_DOUBTS = Math.min(Runtime.getRuntime().maxMemory() >> 15, 1 << 15);

  /** Asks the server about values. */
  public interface Judge {
    /** Returns the fault of each record that has a bad value. */
    Map<Integer, RecordError> judge(List<UncheckedValue> doubts);
  }

  private final RecordEncoder records;
  private final Map<Integer, RecordError> faults = new TreeMap<>();
  private final BitSet bad = new BitSet();
  private Payload payload = new Payload(0);
  private int size;
  private int blank;

  public BatchEncoder(RecordEncoder records) {
    this.records = records;
  }

  public Payload payload() {
    return payload;
  }

  public int blank() {
    return blank;
  }

  public boolean isSparse() {
    return records.isSparse();
  }

  public Span span() {
    return records.span(blank);
  }

  private void open(RecordBatch batch) {
    payload = records.open(batch);
    size = batch.size();
    faults.clear();
    bad.clear();
  }

  /** Lets go of the batch, whose payload may be far larger than the next. */
  public void close() {
    payload = new Payload(0);
  }

  private void start(boolean binary) {
    payload.reset(binary);
    records.start(binary);
    blank = 0;
  }

  /** Encodes up to the first bad record, and leaves every value to the server's judgement. */
  public void encodeStrictly(RecordBatch batch, boolean mayBeBinary) {
    open(batch);
    if (!mayBeBinary || !records.canBeBinary() || !encodeRest(true, true)) {
      encodeRest(false, true);
    }
  }

  /** Encodes the records that are not set aside, and returns false if an encoder abstained. */
  private boolean encodeRest(boolean binary, boolean stopsAtFault) {
    start(binary);
    for (int record = bad.nextClearBit(0);
        record < size;
        record = bad.isEmpty() ? record + 1 : bad.nextClearBit(record + 1)) {
      try {
        RecordEncoder.Outcome outcome = records.encode(record);
        if (outcome == RecordEncoder.Outcome.ABSTAINED) {
          return false;
        } else if (outcome == RecordEncoder.Outcome.BLANK) {
          blank++;
        }
      } catch (RecordError e) {
        payload.dropUnfinishedRow();
        reject(record, e);
        if (stopsAtFault) {
          break;
        }
      }
    }
    return true;
  }

  /**
   * Encodes every record, and asks about many doubtful values at once. If each one turns out bad,
   * the rest still go in binary.
   *
   * @param doubtsAll whether to ask also about the types that no encoder checks
   */
  public void encodeLeniently(RecordBatch batch, Judge judge, boolean doubtsAll) {
    encodeLeniently(batch, batch.size(), judge, doubtsAll);
  }

  /** As above, for only the first {@code count} records. */
  public void encodeLeniently(RecordBatch batch, int count, Judge judge, boolean doubtsAll) {
    open(batch);
    size = count;
    boolean asksAll = doubtsAll && records.hasUnjudgedTypes();
    List<UncheckedValue> doubts = new ArrayList<>();
    var held = new BitSet();
    boolean reusable = records.canBeBinary() && !asksAll;
    start(true);
    for (int record = 0; record < size; record++) {
      int rows = payload.rows();
      try {
        RecordEncoder.Outcome outcome = records.encode(record);
        if (outcome == RecordEncoder.Outcome.BLANK) {
          blank++;
        } else if (outcome == RecordEncoder.Outcome.ABSTAINED || asksAll) {
          payload.dropUnfinishedRow();
          held.set(record);
          for (UncheckedValue doubt : records.doubts(record, asksAll)) {
            if (asksAll || !doubt.slot().type().scalar().isOftenSpelledOtherwise()) {
              doubts.add(doubt);
            }
          }
        } else {
          records.requireText(record);
        }
      } catch (RecordError e) {
        payload.dropUnfinishedRow();
        reusable &= payload.rows() == rows;
        records.passOver(record);
        reject(record, e);
      }
      if (!doubts.isEmpty() && (doubts.size() >= MOST_DOUBTS || record == size - 1)) {
        judge.judge(doubts).forEach(this::reject);
        doubts = new ArrayList<>();
      }
    }
    boolean whole = reusable && held.stream().allMatch(bad::get);
    if (!whole && (reusable || !records.canBeBinary() || !encodeRest(true, false))) {
      encodeRest(false, false);
    }
  }

  /** Sets aside rows of the payload, given by their index in it. */
  public void rejectRows(Map<Integer, RecordError> byRow) {
    if (!byRow.isEmpty()) {
      var rows = new BitSet();
      byRow.forEach((row, fault) -> {
        rows.set(row);
        reject(payload.record(row), fault);
      });
      payload.remove(rows::get);
    }
  }

  private void reject(int record, RecordError fault) {
    faults.putIfAbsent(record, fault);
    bad.set(record);
  }

  /** Returns the records that are set aside, in order. */
  public List<BadRecord> badRecords() {
    List<BadRecord> found = new ArrayList<>();
    faults.forEach((record, fault) -> found.add(badRecord(record, fault)));
    return found;
  }

  /** Returns the fault of each record that is set aside, by its index. */
  public Map<Integer, RecordError> faults() {
    return Collections.unmodifiableMap(faults);
  }

  /**
   * Returns a record's values for these columns as text, or null if any is NULL or cannot be read.
   */
  public @Nullable List<String> valuesOf(int record, List<String> columns) {
    try {
      List<String> values =
          columns.stream()
              .map(column -> records.textOf(record, column))
              .filter(Objects::nonNull)
              .toList();
      return values.size() == columns.size() ? values : null;
    } catch (RecordError _) {
      return null;
    }
  }

  public BadRecord badRecord(int record, RecordError fault) {
    BadRecord found = records.badRecord(record, fault);
    String value = fault.value();
    return value == null ? found : found.with(new Symptoms(List.of(value), 0, 0));
  }

  /** Looks for the value that made the server refuse a record, since its error may not name it. */
  public @Nullable RecordError findBadValue(int record, Judge judge) {
    try {
      return judge.judge(records.doubts(record, true)).get(record);
    } catch (RecordError e) {
      return e;
    }
  }
}
