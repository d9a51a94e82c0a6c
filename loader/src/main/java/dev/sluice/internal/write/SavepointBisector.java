package dev.sluice.internal.write;

import dev.sluice.internal.db.DbError;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.encode.Payload;
import dev.sluice.report.Counts;

/**
 * Writes a batch around its bad rows, in order, by rolling back to a savepoint. It follows the row
 * that the server's error hints at, and bisects where there is no hint. A row is bad only once it
 * has failed alone.
 */
public final class SavepointBisector {
  /** Takes a row that the server refused, and says whether to go on. */
  public interface Refusals {
    boolean refused(int row, DbError error);
  }

  private SavepointBisector() {}

  public static Counts write(
      Session session, RowWriter writer, Payload payload, Refusals refusals) {
    Counts counts = Counts.NONE;
    int window = payload.rows();
    int failedBefore = 0;
    int lastBad = -1;
    boolean hinted = false;
    for (int next = 0; next < payload.rows(); ) {
      int from = next;
      int to = (int) Math.min((long) from + window, payload.rows());
      Counts[] written = {Counts.NONE};
      DbError error =
          session.attempt(
              DbError::isAboutARow,
              () -> {
                writer.write(payload, from, to);
                written[0] = writer.finish();
              });
      writer.reset();
      if (error == null) {
        counts = counts.plus(written[0]);
        next = to;
        window =
            hinted
                ? 1
                : next < failedBefore
                    ? (failedBefore - next + 1) / 2
                    : 2 * Math.max(window, next - lastBad);
        hinted = false;
      } else if (to - from > 1) {
        int hint = error.hintedRow();
        hinted = hint > 0 && hint < to - from;
        failedBefore = to;
        window = hinted ? hint : hint == 0 ? 1 : (to - from) / 2;
      } else if (refusals.refused(from, error)) {
        // Each failure wastes the rest of its window, so the window follows the gap between bad
        // rows.
        window = 2 * (from - lastBad);
        lastBad = from;
        failedBefore = 0;
        hinted = false;
        next = to;
      } else {
        break;
      }
    }
    return counts;
  }
}
