package dev.sluice.internal.encode;

import static java.util.Objects.requireNonNull;

import dev.sluice.internal.base.Fault;
import dev.sluice.internal.base.Swar;
import dev.sluice.internal.base.Utf8;
import dev.sluice.internal.format.Block;
import dev.sluice.internal.mapping.Layout;
import dev.sluice.options.Format;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Turns blocks into payloads, and sets aside the records that are known to be bad. One per worker.
 */
public final class Converter {
  /** A doubt takes up to a kilobyte until it is judged, and each worker has its own. */
  private static final long MOST_DOUBTS = Math.min(Runtime.getRuntime().maxMemory() >> 15, 1 << 15);

  /** Asks the server about values. */
  public interface Judge {
    /** Returns the fault of each record that has a bad value. */
    Map<Integer, Fault> judge(List<Doubt> doubts);
  }

  private final IntFunction<Layout> layouts;
  private final Wire wire;
  private final int batchBytes;
  private final Utf8 utf8 = new Utf8();
  private final Map<Integer, Fault> faults = new TreeMap<>();
  private final BitSet bad = new BitSet();
  private Payload payload;
  private @Nullable RowEncoder current;
  private int blank;

  public Converter(IntFunction<Layout> layouts, Wire wire, int batchBytes) {
    this.layouts = layouts;
    this.wire = wire;
    this.batchBytes = batchBytes;
    this.payload = Payload.forBatchesOf(batchBytes);
  }

  public Payload payload() {
    return payload;
  }

  public int blank() {
    return blank;
  }

  private RowEncoder start(Block block) {
    Layout layout = layouts.apply(block.origin().document());
    if (block.isOutsize(batchBytes)) {
      dropBuffers();
      payload = new Payload(Integer.MAX_VALUE);
      payload.bytes().reserve(block.length());
      block.whenRecycled(this::dropBuffers);
    }
    if (current == null || !current.layout().document().equals(layout.document())) {
      current = new RowEncoder(layout, wire, payload);
    }
    faults.clear();
    bad.clear();
    return current;
  }

  private void dropBuffers() {
    current = null;
    payload = Payload.forBatchesOf(batchBytes);
  }

  /** Converts up to the first bad record, and leaves every value to the server's judgement. */
  public void convertStrictly(Block block, boolean mayBeBinary) {
    RowEncoder encoder = start(block);
    if (!mayBeBinary || !encoder.canBeBinary() || !encodeUntilTrouble(encoder, block, true)) {
      encodeUntilTrouble(encoder, block, false);
    }
  }

  /** Returns false if an encoder abstained. */
  private boolean encodeUntilTrouble(RowEncoder encoder, Block block, boolean binary) {
    begin(encoder, binary);
    int record = 0;
    try {
      for (; record < block.count(); record++) {
        RowEncoder.Outcome outcome = encoder.encode(block, record);
        if (outcome == RowEncoder.Outcome.ABSTAINED) {
          return false;
        } else if (outcome == RowEncoder.Outcome.BLANK) {
          blank++;
        }
      }
    } catch (Fault e) {
      payload.dropUnfinishedRow();
      reject(record, e);
    }
    return true;
  }

  private void begin(RowEncoder encoder, boolean binary) {
    payload.reset(binary);
    encoder.startBatch(binary);
    blank = 0;
  }

  /**
   * Converts every record, and asks about many doubtful values at once. If each one turns out bad,
   * the rest still go in binary.
   *
   * @param doubtsAll whether to ask also about the types that no encoder checks
   */
  public void convertLeniently(Block block, Judge judge, boolean doubtsAll) {
    RowEncoder encoder = start(block);
    boolean asksAll = doubtsAll && encoder.hasUnjudgedTypes();
    boolean mayHoldBadBytes = mayHoldBadBytes(block);
    List<Doubt> doubts = new ArrayList<>();
    var held = new BitSet();
    boolean reusable = encoder.canBeBinary() && !asksAll;
    begin(encoder, true);
    for (int record = 0; record < block.count(); record++) {
      int rows = payload.rows();
      try {
        RowEncoder.Outcome outcome = encoder.encode(block, record);
        if (outcome == RowEncoder.Outcome.BLANK) {
          blank++;
        } else if (outcome == RowEncoder.Outcome.ABSTAINED || asksAll) {
          payload.dropUnfinishedRow();
          held.set(record);
          doubts.addAll(encoder.doubts(block, record, asksAll, utf8));
        } else if (mayHoldBadBytes) {
          encoder.requireText(block, record, utf8);
        }
      } catch (Fault e) {
        payload.dropUnfinishedRow();
        reusable &= payload.rows() == rows;
        encoder.witness(block, record);
        reject(record, e);
      }
      if (!doubts.isEmpty() && (doubts.size() >= MOST_DOUBTS || record == block.count() - 1)) {
        judge.judge(doubts).forEach(this::reject);
        doubts = new ArrayList<>();
      }
    }
    if (!reusable || !held.stream().allMatch(bad::get)) {
      if (reusable || !encoder.canBeBinary() || !encodeGoodRecords(encoder, block, true)) {
        encodeGoodRecords(encoder, block, false);
      }
    }
  }

  /** An escape can make a NUL or a stray byte out of good text. */
  private boolean mayHoldBadBytes(Block block) {
    Format format = requireNonNull(current).layout().document().dialect().format();
    boolean escapes =
        format != Format.CSV
            && Swar.find(block.bytes(), 0, block.length(), Swar.repeat('\\')) < block.length();
    return escapes || utf8.check(block.bytes(), 0, block.length()) != null;
  }

  private boolean encodeGoodRecords(RowEncoder encoder, Block block, boolean binary) {
    begin(encoder, binary);
    for (int record = bad.nextClearBit(0);
        record < block.count();
        record = bad.nextClearBit(record + 1)) {
      RowEncoder.Outcome outcome = encoder.encode(block, record);
      if (outcome == RowEncoder.Outcome.ABSTAINED) {
        return false;
      }
      blank += outcome == RowEncoder.Outcome.BLANK ? 1 : 0;
    }
    return true;
  }

  /** Sets aside rows of the payload, given by their index in it. */
  public void rejectRows(Map<Integer, Fault> byRow) {
    if (!byRow.isEmpty()) {
      var rows = new BitSet();
      byRow.forEach(
          (row, fault) -> {
            rows.set(row);
            reject(payload.record(row), fault);
          });
      payload.remove(rows::get);
    }
  }

  private void reject(int record, Fault fault) {
    faults.putIfAbsent(record, fault);
    bad.set(record);
  }

  /** Returns the records that the last conversion set aside, in order. */
  public List<BadRecord> badRecords(Block block) {
    List<BadRecord> records = new ArrayList<>();
    faults.forEach((record, fault) -> records.add(badRecord(block, record, fault)));
    return records;
  }

  public BadRecord badRecord(Block block, int record, Fault fault) {
    return BadRecord.of(block, record, requireNonNull(current).layout().document().name(), fault);
  }

  /** Looks for the value that made the server refuse a record, since its error may not name it. */
  public @Nullable Fault findBadValue(Block block, int record, Judge judge) {
    try {
      return judge.judge(requireNonNull(current).doubts(block, record, true, utf8)).get(record);
    } catch (Fault e) {
      return e;
    }
  }
}
