package dev.sluice.internal.write;

import static java.util.Objects.requireNonNull;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.Sql;
import dev.sluice.internal.encode.Payload;
import dev.sluice.internal.encode.RowShape;
import dev.sluice.internal.mapping.SentField;
import dev.sluice.internal.mapping.Transform;
import java.sql.ResultSet;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Set;

/**
 * Remembers what the server's filter says of each combination of the values that it reads, so that
 * the rows which it would drop need not be sent. It gives up if they are many, as amounts are.
 */
final class FilterCache {
  private static final int MOST_KEYS = 512;
  private static final int BUCKETS = 4 * MOST_KEYS;
  private static final int LONGEST_KEY = 256;

  private final Destination destination;

  /** The combinations seen so far, as rows of the columns that the filter reads. */
  private final Payload keys = new Payload(0);

  /** An open hash table of each key's row, plus one. */
  private final int[] buckets = new int[BUCKETS];

  private final BitSet kept = new BitSet();
  private int judged;
  private int[] keyOfRow = new int[0];
  private RowShape keyShape = new RowShape(List.of(), Set.of());
  private boolean givenUp;

  FilterCache(Destination destination) {
    this.destination = destination;
    givenUp = destination.copyFilter().read().isEmpty();
    keys.reset(true);
  }

  /** Finds the key of each of these binary rows. Returns false if the cache is of no use. */
  boolean lookUp(Payload payload, RowShape shape, int from, int to) {
    if (givenUp) {
      return false;
    }
    List<SentField> slots = shape.slots();
    Set<String> names = destination.copyFilter().read();
    List<SentField> read = slots.stream().filter(slot -> names.contains(slot.name())).toList();
    if (keys.rows() == 0) {
      keyShape = new RowShape(read, Set.of());
    }
    // The server refuses bad JSON even in a row that the filter drops.
    if (!read.equals(keyShape.slots())
        || slots.stream().anyMatch(slot -> slot.type().scalar().unconstrained().isCheckedByServer())
        || read.stream().anyMatch(slot -> slot.type().element() != null)) {
      return false;
    }
    keyOfRow = keyOfRow.length < to ? new int[to] : keyOfRow;
    int[] fields = read.stream().mapToInt(slots::indexOf).toArray();
    for (int row = from; row < to && !givenUp; row++) {
      keyOfRow[row] = keyOf(payload.bytes(), payload.start(row) + Short.BYTES, fields);
      givenUp = keyOfRow[row] < 0;
    }
    return !givenUp;
  }

  /** Writes the row's key after the others, and takes it back if it is one of them. */
  private int keyOf(Bytes row, int start, int[] fields) {
    Bytes all = keys.bytes();
    int from = all.size();
    all.putShort(fields.length);
    for (int field = 0, next = 0, at = start; next < fields.length; field++) {
      int end = at + Integer.BYTES + Math.max(row.intAt(at), 0);
      if (field == fields[next]) {
        if (all.size() - from + end - at > LONGEST_KEY) {
          return -1;
        }
        all.put(row.array(), at, end);
        next++;
      }
      at = end;
    }
    byte[] bytes = all.array();
    int hash = 0;
    for (int at = from; at < all.size(); at++) {
      hash = 31 * hash + bytes[at];
    }
    for (int bucket = hash & (BUCKETS - 1); ; bucket = (bucket + 1) & (BUCKETS - 1)) {
      int key = buckets[bucket] - 1;
      if (key < 0) {
        keys.endRow(keyShape, 0);
        buckets[bucket] = keys.rows();
        return keys.rows() > MOST_KEYS ? -1 : keys.rows() - 1;
      } else if (Arrays.equals(
          bytes, keys.start(key), keys.start(key + 1), bytes, from, all.size())) {
        keys.dropUnfinishedRow();
        return key;
      }
    }
  }

  boolean hasNewKeys() {
    return judged < keys.rows();
  }

  /** The session must have no statement open. */
  void judgeNewKeys(Session session) {
    var unfiltered =
        new Destination(
            destination.table(), destination.wire(), Transform.NONE, CopyFilter.NONE, false);
    var sql = new InsertSql(unfiltered, keyShape, true);
    String query =
        "SELECT CASE WHEN (%s\n) THEN true ELSE false END%s"
            .formatted(
                Sql.forPreparing(requireNonNull(destination.copyFilter().condition())),
                sql.source());
    new ColumnArrays()
        .run(
            session,
            sql,
            new ColumnArrays.Rows(keys, keyShape, judged, keys.rows()),
            query,
            statement -> {
              ResultSet row = statement.executeQuery();
              while (row.next()) {
                kept.set(judged++, row.getBoolean(1));
              }
              return kept;
            });
  }

  /** Says whether the filter keeps a row that was last looked up. */
  boolean keeps(int row) {
    return kept.get(keyOfRow[row]);
  }
}
