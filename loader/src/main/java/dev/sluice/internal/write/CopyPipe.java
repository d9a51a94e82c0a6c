package dev.sluice.internal.write;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.db.Session;
import java.sql.SQLException;
import java.util.Map;
import org.postgresql.copy.CopyIn;
import org.postgresql.copy.CopyOut;

/**
 * Moves rows between tables through two connections. That takes half the time of INSERT ... SELECT,
 * which stores each row by itself and on one core.
 */
public final class CopyPipe {
  private static final int MESSAGE_BYTES = 1 << 17;

  /** Text that any session reads back as the same value, whatever the server's own settings. */
  private static final Map<String, String> EXACT_OUTPUT =
      Map.of("extra_float_digits", "3", "DateStyle", "ISO", "IntervalStyle", "postgres");

  /** Otherwise an XML fragment may be refused. */
  private static final Map<String, String> EXACT_INPUT = Map.of("xmloption", "content");

  private CopyPipe() {}

  /** Returns the rows read and the rows stored. */
  public static Moved copy(
      Session from, String query, Session to, String tableAndColumns, boolean binary) {
    if (!binary) {
      from.setOnce(EXACT_OUTPUT);
      to.setOnce(EXACT_INPUT);
    }
    String format = binary ? " (FORMAT binary)" : "";
    CopyOut source = from.startCopyOut("COPY (" + query + ") TO STDOUT" + format);
    CopyIn target = to.startCopy("COPY " + tableAndColumns + " FROM STDIN" + format);
    var message = new Bytes();
    while (source.isActive()) {
      message.reset(8 * MESSAGE_BYTES);
      from.call(connection -> fill(message, source));
      to.call(connection -> {
        target.writeToCopy(message.array(), 0, message.size());
        return target;
      });
    }
    return new Moved(source.getHandledRowCount(), to.call(connection -> target.endCopy()));
  }

  public record Moved(long read, long stored) {}

  private static Bytes fill(Bytes message, CopyOut source) throws SQLException {
    while (message.size() < MESSAGE_BYTES) {
      byte[] row = source.readFromCopy();
      if (row == null) {
        break;
      }
      message.put(row, 0, row.length);
    }
    return message;
  }
}
