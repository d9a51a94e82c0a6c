package dev.sluice.internal.text;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.base.RecordError;
import dev.sluice.internal.format.Block;
import dev.sluice.internal.format.FieldSink;
import dev.sluice.internal.format.Fields;
import dev.sluice.internal.format.OrderedSplitter;
import dev.sluice.internal.format.Splitter;
import dev.sluice.internal.value.Encoder;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Encodes each field the moment that it is found, which spares storing it and looking it up. It
 * gives up on a record in which any value needs more than its plain encoder.
 */
final class DirectRow extends FieldSink {
  /**
   * A row given up on is encoded twice, so a batch with more than one in this many stops trying.
   */
  private static final int COST_OF_A_MISS = 8;

  private static final int FIRST_CREDIT = 8 * COST_OF_A_MISS;

  private final OrderedSplitter splitter;
  private final FieldEncoder[] slots;

  /** By field; null for one that is not loaded. */
  private final @Nullable Encoder[] encoders;

  private final boolean[] emptyIsNull;
  private final int width;
  private final Bytes out;
  private boolean missed;
  private int credit;

  private DirectRow(OrderedSplitter splitter, FieldEncoder[] slots, int width, Bytes out) {
    this.splitter = splitter;
    this.slots = slots;
    this.out = out;
    this.width = width;
    // The fields of folders follow the record's own.
    int all = Math.max(width, slots[slots.length - 1].slot().field() + 1);
    encoders = new Encoder[all];
    emptyIsNull = new boolean[all];
    for (FieldEncoder slot : slots) {
      emptyIsNull[slot.slot().field()] = slot.emptyIsNull();
    }
  }

  /** Returns null unless the input's fields come in the order in which they are sent. */
  static @Nullable DirectRow of(Layout layout, Splitter splitter, FieldEncoder[] slots, Bytes out) {
    int width = layout.document().dialect().width();
    boolean inOrder =
        IntStream.range(1, slots.length)
            .allMatch(slot -> slots[slot - 1].slot().field() < slots[slot].slot().field());
    return splitter instanceof OrderedSplitter ordered
            && inOrder
            && width > 0
            && layout.unnamed().isEmpty()
        ? new DirectRow(ordered, slots, width, out)
        : null;
  }

  /** Takes each slot's direct encoder for the coming batch. */
  void startBatch(@Nullable Encoder[] direct) {
    credit = FIRST_CREDIT;
    for (int slot = 0; slot < slots.length; slot++) {
      encoders[slots[slot].slot().field()] = direct[slot];
      credit = direct[slot] == null ? 0 : credit;
    }
  }

  boolean isWorthTrying() {
    return credit > 0;
  }

  /**
   * Writes the record's values, or returns false and leaves the caller to drop what it wrote.
   *
   * @throws RecordError if the record is malformed
   */
  boolean encode(Block block, int record) {
    missed = false;
    boolean whole =
        splitter.splitInto(block.bytes(), block.start(record), block.end(record), this)
            && count() == width
            && !missed;
    credit += whole ? 1 : -COST_OF_A_MISS;
    return whole;
  }

  @Override
  protected void takeNulls(int first, int at, int nulls) {
    if (slots.length == encoders.length && first + nulls <= encoders.length) {
      out.putNullFields(nulls);
    } else {
      super.takeNulls(first, at, nulls);
    }
  }

  @Override
  protected void take(int field, int start, int end, int kind) {
    Encoder encoder = field < encoders.length ? encoders[field] : null;
    if (encoder == null) {
      return;
    } else if (kind == Fields.NULL
        || ((kind & Fields.NULL_UNLESS_TEXT) != 0 && emptyIsNull[field])) {
      out.putNullField();
    } else if (!encoder.encode(holderOf(kind), start, end, out)) {
      missed = true;
    }
  }
}
