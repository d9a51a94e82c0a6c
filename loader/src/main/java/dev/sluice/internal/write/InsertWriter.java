package dev.sluice.internal.write;

import dev.sluice.internal.db.Session;
import dev.sluice.internal.encode.Payload;
import dev.sluice.report.Counts;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;

/**
 * Writes each batch with one prepared INSERT that takes an array for each column. That spares the
 * server a statement for each row, and keeps the values in the encoders' binary form.
 */
final class InsertWriter implements RowWriter {
  private final Session session;
  private final Destination destination;
  private final ColumnArrays arrays = new ColumnArrays();
  private Counts counts = Counts.NONE;

  InsertWriter(Session session, Destination destination) {
    this.session = session;
    this.destination = destination;
  }

  @Override
  public void write(Payload payload, int from, int to) {
    payload.forEachRun(
        from, to, (shape, first, end) -> insert(new ColumnArrays.Rows(payload, shape, first, end)));
  }

  private void insert(ColumnArrays.Rows rows) {
    var sql = new InsertSql(destination, rows.shape(), rows.payload().isBinary());
    int sent = rows.to() - rows.from();
    long stored =
        arrays.run(session, sql, rows, sql.insert(), PreparedStatement::executeLargeUpdate);
    long kept = destination.transform().filter() == null ? sent : stored;
    if (kept < sent && destination.maySuppressRows()) {
      kept =
          arrays.run(
              session, sql, rows, "SELECT pg_catalog.count(*)" + sql.source(), InsertWriter::count);
    }
    counts = counts.plus(destination.account(sent, sent - kept, stored));
  }

  private static long count(PreparedStatement statement) throws SQLException {
    try (ResultSet row = statement.executeQuery()) {
      row.next();
      return row.getLong(1);
    }
  }

  @Override
  public Counts finish() {
    Counts finished = counts;
    reset();
    return finished;
  }

  @Override
  public void reset() {
    counts = Counts.NONE;
  }
}
