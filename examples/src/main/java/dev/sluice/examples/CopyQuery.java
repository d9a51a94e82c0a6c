package dev.sluice.examples;

import dev.sluice.Loader;
import dev.sluice.Source;
import dev.sluice.Table;
import dev.sluice.connect.ConnectionSettings;
import dev.sluice.report.LoadReport;
import dev.sluice.rows.Field;
import dev.sluice.rows.RecordSource;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Streams the result of a query in one database into a table of another, in constant memory. */
public final class CopyQuery implements RecordSource {
  private static final int FETCH_ROWS = 1000;

  private final ResultSet result;
  private final List<Field> fields = new ArrayList<>();

  private CopyQuery(ResultSet result) throws SQLException {
    this.result = result;
    for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
      fields.add(Field.named(result.getMetaData().getColumnLabel(column)));
    }
  }

  public static LoadReport copy(DataSource from, String query, DataSource to, Table table)
      throws SQLException {
    try (Connection connection = from.getConnection();
        PreparedStatement statement = connection.prepareStatement(query)) {
      // PostgreSQL's driver fetches bit by bit only inside a transaction.
      connection.setAutoCommit(false);
      statement.setFetchSize(FETCH_ROWS);
      try (ResultSet result = statement.executeQuery()) {
        return Loader.using(to).from(Source.of(new CopyQuery(result))).into(table).run();
      }
    }
  }

  @Override
  public String name() {
    return "the query";
  }

  @Override
  public List<Field> fields() {
    return fields;
  }

  @Override
  public void read(Reader next) throws SQLException, InterruptedException {
    List<List<@Nullable String>> rows;
    do {
      rows = new ArrayList<>();
      while (rows.size() < next.batchSize() && result.next()) {
        rows.add(values());
      }
    } while (next.accept(
            Batch.<List<@Nullable String>>of(rows, (row, out) -> row.forEach(out::add)))
        && !rows.isEmpty());
  }

  /** Text loses nothing on the way, whatever the type. */
  private List<@Nullable String> values() throws SQLException {
    List<@Nullable String> values = new ArrayList<>(fields.size());
    for (int column = 1; column <= fields.size(); column++) {
      values.add(result.getString(column));
    }
    return values;
  }

  /** Takes the source's URI, a query, the target's URI and a table. */
  public static void main(String[] args) throws SQLException {
    copy(
        ConnectionSettings.resolve(args[0]).dataSource(),
        args[1],
        ConnectionSettings.resolve(args[2]).dataSource(),
        Table.named(args[3]));
  }
}
