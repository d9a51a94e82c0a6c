package dev.sluice.internal.table;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.encode.Payload;
import dev.sluice.internal.encode.RowShape;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The distinct values that one transaction's rows have in some integer columns. Knowing them spares
 * the check of a foreign key a scan of the table. A column is given up at the first doubt.
 */
public final class SentKeys {
  /** A bitmap of two megabytes. */
  private static final int LIMIT = 1 << 24;

  /** They go to the server in one array. */
  private static final int MOST_VALUES = 250_000;

  private final Map<String, BitSet> values = new HashMap<>();
  private long rows;

  public SentKeys(List<String> columns) {
    columns.forEach(column -> values.put(column, new BitSet()));
  }

  public void add(Payload payload) {
    if (values.isEmpty()) {
      return;
    }
    rows += payload.rows();
    payload.forEachRun(
        0,
        payload.rows(),
        (shape, from, to) ->
            values
                .entrySet()
                .removeIf(one -> !add(payload, shape, from, to, one.getKey(), one.getValue())));
  }

  private static boolean add(
      Payload payload, RowShape shape, int from, int to, String column, BitSet seen) {
    int field = SentIds.fieldOf(column, shape.slots());
    if (field < 0
        || shape.defaulted().contains(column)
        || !shape.slots().get(field).type().isInteger()) {
      return false;
    }
    Bytes bytes = payload.bytes();
    for (int row = from; row < to; row++) {
      int at = SentIds.startOf(payload, row, field);
      int length = bytes.intAt(at);
      if (length < 0) {
        continue;
      }
      at += Integer.BYTES;
      long value =
          payload.isBinary() ? SentIds.integer(bytes, at, length) : parse(bytes, at, length);
      if (value < 0 || value >= LIMIT) {
        return false;
      }
      seen.set((int) value);
    }
    return true;
  }

  private static long parse(Bytes bytes, int at, int length) {
    try {
      return Long.parseLong(new String(bytes.array(), at, length, ISO_8859_1));
    } catch (NumberFormatException onlyTheServerCanTell) {
      return -1;
    }
  }

  /** Forgets all values unless they are those of exactly the rows that were stored. */
  public SentKeys ifStored(long stored) {
    if (stored != rows) {
      values.clear();
    }
    return this;
  }

  /** Returns null if they are not known, or too many. */
  int @Nullable [] valuesOf(List<String> columns) {
    BitSet seen = columns.size() == 1 ? values.get(columns.getFirst()) : null;
    return seen == null || seen.cardinality() > MOST_VALUES ? null : seen.stream().toArray();
  }
}
