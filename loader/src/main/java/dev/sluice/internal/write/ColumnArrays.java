package dev.sluice.internal.write;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.encode.Payload;
import dev.sluice.internal.encode.RowShape;
import dev.sluice.internal.mapping.SentField;
import dev.sluice.internal.value.PgType;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import org.postgresql.core.BaseConnection;
import org.postgresql.jdbc.PgArray;

/**
 * Turns rows into one binary array for each column. Both frame a value alike, so this only moves
 * bytes.
 */
public final class ColumnArrays {
  /** Runs a statement of {@code sql} with these rows as its parameters. */
  public <R> R run(
      Session session, InsertSql sql, Rows rows, String statement, Execution<R> execution) {
    List<PgType> types = sql.slots().stream().map(sql::sentType).toList();
    byte[][] arrays = transpose(rows, sql.slots(), types);
    return session.call(connection -> {
      BaseConnection driver = connection.unwrap(BaseConnection.class);
      try (PreparedStatement prepared = connection.prepareStatement(statement)) {
        for (int slot = 0; slot < types.size(); slot++) {
          prepared.setArray(
              slot + 1, new PgArray(driver, types.get(slot).oids().array(), arrays[slot]));
        }
        return execution.on(prepared);
      }
    });
  }

  public record Rows(Payload payload, RowShape shape, int from, int to) {}

  public interface Execution<R> {
    R on(PreparedStatement statement) throws SQLException;
  }

  /** The driver wants each array whole, so they are measured first, and nothing is copied twice. */
  private static byte[][] transpose(Rows rows, List<SentField> wanted, List<PgType> types) {
    List<String> names = wanted.stream().map(SentField::name).toList();
    int[] arrayOf =
        rows.shape().slots().stream().mapToInt(slot -> names.indexOf(slot.name())).toArray();
    int[] sizes = new int[types.size()];
    forEachValue(rows, arrayOf, (array, at, length) -> sizes[array] += length);
    var arrays = new byte[sizes.length][];
    int[] filled = new int[sizes.length];
    var header = new Bytes();
    for (int array = 0; array < arrays.length; array++) {
      header.truncate(0);
      header.putArrayHeader(types.get(array).oids().base(), rows.to() - rows.from());
      arrays[array] = Arrays.copyOf(header.array(), header.size() + sizes[array]);
      filled[array] = header.size();
    }
    byte[] framed = rows.payload().bytes().array();
    forEachValue(
        rows,
        arrayOf,
        (array, at, length) -> {
          System.arraycopy(framed, at, arrays[array], filled[array], length);
          filled[array] += length;
        });
    return arrays;
  }

  private interface ValueVisitor {
    void visit(int array, int at, int length);
  }

  private static void forEachValue(Rows rows, int[] arrayOf, ValueVisitor visitor) {
    Bytes framed = rows.payload().bytes();
    int at = rows.payload().start(rows.from());
    for (int row = rows.from(); row < rows.to(); row++) {
      at += Short.BYTES;
      for (int array : arrayOf) {
        int length = Integer.BYTES + Math.max(framed.intAt(at), 0);
        if (array >= 0) {
          visitor.visit(array, at, length);
        }
        at += length;
      }
    }
  }
}
