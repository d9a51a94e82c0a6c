package dev.sluice.internal.table;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.catalog.Column;
import dev.sluice.internal.encode.Payload;
import dev.sluice.internal.mapping.Slot;
import java.util.List;

/**
 * The span of one column's ids in the rows that were sent. It is empty if least exceeds greatest.
 *
 * @param complete whether the client could read the id of every row
 */
record SentIds(long least, long greatest, boolean complete) {
  static final SentIds NONE = new SentIds(Long.MAX_VALUE, Long.MIN_VALUE, true);
  static final SentIds UNKNOWN = new SentIds(Long.MAX_VALUE, Long.MIN_VALUE, false);

  /** Leaves out the ids that do not concern the sequence. */
  static SentIds in(Payload payload, Column column, Sequence sequence) {
    SentIds[] all = {NONE};
    payload.forEachRun(
        0,
        payload.rows(),
        (shape, from, to) -> {
          int field = fieldOf(column, shape.slots());
          boolean legible = field >= 0 && (column.type().isInteger() || !payload.isBinary());
          all[0] = all[0].plus(legible ? in(payload, from, to, field, sequence) : UNKNOWN);
        });
    return all[0];
  }

  private static int fieldOf(Column column, List<Slot> slots) {
    for (int field = 0; field < slots.size(); field++) {
      if (slots.get(field).column() != null && slots.get(field).name().equals(column.name())) {
        return field;
      }
    }
    return -1;
  }

  private static SentIds in(Payload payload, int from, int to, int field, Sequence sequence) {
    Bytes bytes = payload.bytes();
    long least = Long.MAX_VALUE;
    long greatest = Long.MIN_VALUE;
    boolean complete = true;
    for (int row = from; row < to; row++) {
      int at = payload.start(row) + Short.BYTES;
      for (int skipped = 0; skipped < field; skipped++) {
        at += Integer.BYTES + Math.max(bytes.intAt(at), 0);
      }
      int length = bytes.intAt(at);
      if (length < 0) {
        continue;
      }
      try {
        long id = integer(bytes, at + Integer.BYTES, length, payload.isBinary());
        if (id >= sequence.min() && id <= sequence.max()) {
          least = Math.min(least, id);
          greatest = Math.max(greatest, id);
        }
      } catch (NumberFormatException onlyTheServerCanTell) {
        complete = false;
      }
    }
    return new SentIds(least, greatest, complete);
  }

  private static long integer(Bytes bytes, int at, int length, boolean binary) {
    if (!binary) {
      return Long.parseLong(new String(bytes.array(), at, length, ISO_8859_1).strip());
    }
    int head = bytes.intAt(at);
    return switch (length) {
      case Short.BYTES -> head >> Short.SIZE;
      case Integer.BYTES -> head;
      default ->
          (long) head << Integer.SIZE | Integer.toUnsignedLong(bytes.intAt(at + Integer.BYTES));
    };
  }

  SentIds plus(SentIds other) {
    return new SentIds(
        Math.min(least, other.least),
        Math.max(greatest, other.greatest),
        complete && other.complete);
  }

  boolean isEmpty() {
    return least > greatest;
  }
}
