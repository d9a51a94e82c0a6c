package dev.sluice.internal.table;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.catalog.Column;
import dev.sluice.internal.encode.Payload;
import dev.sluice.internal.mapping.SentField;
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
          int field = fieldOf(column.name(), shape.slots());
          boolean numeric = !column.type().isInteger();
          all[0] =
              all[0].plus(field >= 0 ? in(payload, from, to, field, numeric, sequence) : UNKNOWN);
        });
    return all[0];
  }

  static int fieldOf(String column, List<SentField> slots) {
    for (int field = 0; field < slots.size(); field++) {
      if (slots.get(field).column() != null && slots.get(field).name().equals(column)) {
        return field;
      }
    }
    return -1;
  }

  private static SentIds in(
      Payload payload, int from, int to, int field, boolean numeric, Sequence sequence) {
    Bytes bytes = payload.bytes();
    long least = Long.MAX_VALUE;
    long greatest = Long.MIN_VALUE;
    boolean complete = true;
    for (int row = from; row < to; row++) {
      int at = startOf(payload, row, field);
      int length = bytes.intAt(at);
      if (length < 0) {
        continue;
      }
      try {
        int value = at + Integer.BYTES;
        long id =
            !payload.isBinary()
                ? Long.parseLong(new String(bytes.array(), value, length, ISO_8859_1).strip())
                : numeric ? wholeNumeric(bytes, value) : integer(bytes, value, length);
        if (id >= sequence.min() && id <= sequence.max()) {
          least = Math.min(least, id);
          greatest = Math.max(greatest, id);
        }
      } catch (NumberFormatException | ArithmeticException onlyTheServerCanTell) {
        complete = false;
      }
    }
    return new SentIds(least, greatest, complete);
  }

  static int startOf(Payload payload, int row, int field) {
    int at = payload.start(row) + Short.BYTES;
    for (int skipped = 0; skipped < field; skipped++) {
      at += Integer.BYTES + Math.max(payload.bytes().intAt(at), 0);
    }
    return at;
  }

  /** Reads a numeric's count of digits, weight, sign, scale and digits of base 10,000. */
  private static long wholeNumeric(Bytes bytes, int at) {
    int digits = shortAt(bytes, at);
    int weight = shortAt(bytes, at + 2);
    int sign = shortAt(bytes, at + 4);
    boolean whole = sign >= 0;
    for (int place = Math.max(weight + 1, 0); place < digits; place++) {
      whole &= shortAt(bytes, at + 8 + 2 * place) == 0;
    }
    if (!whole) {
      throw new ArithmeticException("Not a whole number.");
    }
    long value = 0;
    for (int place = 0; place <= weight; place++) {
      value =
          Math.addExact(
              Math.multiplyExact(value, 10_000),
              place < digits ? shortAt(bytes, at + 8 + 2 * place) : 0);
    }
    return sign == 0 ? value : -value;
  }

  private static int shortAt(Bytes bytes, int at) {
    return bytes.intAt(at) >> Short.SIZE;
  }

  static long integer(Bytes bytes, int at, int length) {
    int head = bytes.intAt(at);
    return switch (length) {
      case Short.BYTES -> shortAt(bytes, at);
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
