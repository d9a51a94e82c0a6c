package dev.sluice.internal.write;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.encode.Payload;
import dev.sluice.internal.encode.Shape;
import dev.sluice.internal.mapping.Slot;
import dev.sluice.internal.value.PgType;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.postgresql.core.BaseConnection;
import org.postgresql.jdbc.PgArray;

/**
 * Turns rows into one binary array for each column. Both frame a value alike, so this only moves
 * bytes.
 */
public final class ColumnArrays {
  private static final int MOST_KEPT = 8 << 20;

  private final List<Bytes> columns = new ArrayList<>();

  /** Runs a statement of {@code sql} with these rows as its parameters. */
  public <R> R run(
      Session session, InsertSql sql, Rows rows, String statement, Execution<R> execution) {
    List<PgType> types = sql.slots().stream().map(sql::sentType).toList();
    transpose(rows, sql.slots(), types);
    return session.call(
        connection -> {
          BaseConnection driver = connection.unwrap(BaseConnection.class);
          try (PreparedStatement prepared = connection.prepareStatement(statement)) {
            for (int slot = 0; slot < types.size(); slot++) {
              byte[] array = Arrays.copyOf(columns.get(slot).array(), columns.get(slot).size());
              prepared.setArray(
                  slot + 1, new PgArray(driver, types.get(slot).oids().array(), array));
            }
            return execution.on(prepared);
          }
        });
  }

  public record Rows(Payload payload, Shape shape, int from, int to) {}

  public interface Execution<R> {
    R on(PreparedStatement statement) throws SQLException;
  }

  private void transpose(Rows rows, List<Slot> wanted, List<PgType> types) {
    while (columns.size() < types.size()) {
      columns.add(new Bytes());
    }
    Bytes[] arrays = columns.subList(0, types.size()).toArray(Bytes[]::new);
    for (int slot = 0; slot < arrays.length; slot++) {
      arrays[slot].reset(MOST_KEPT);
      arrays[slot].putArrayHeader(types.get(slot).oids().base(), rows.to() - rows.from());
    }
    List<String> names = wanted.stream().map(Slot::name).toList();
    int[] arrayOf =
        rows.shape().slots().stream().mapToInt(slot -> names.indexOf(slot.name())).toArray();
    Bytes framed = rows.payload().bytes();
    int at = rows.payload().start(rows.from());
    for (int row = rows.from(); row < rows.to(); row++) {
      at += Short.BYTES;
      for (int array : arrayOf) {
        int end = at + Integer.BYTES + Math.max(framed.intAt(at), 0);
        if (array >= 0) {
          arrays[array].put(framed.array(), at, end);
        }
        at = end;
      }
    }
  }
}
