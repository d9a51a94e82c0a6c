package dev.sluice.internal.db;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** The answers to statements that were sent together, in their order. */
public final class Results {
  public interface Reader<R> {
    R read(Results results) throws SQLException;
  }

  private final Statement statement;

  Results(Statement executed) {
    statement = executed;
  }

  /** Maps the rows of the next statement that is a query. */
  public <R> List<R> next(Channel.RowMapper<R> mapper) throws SQLException {
    while (statement.getLargeUpdateCount() >= 0) {
      statement.getMoreResults();
    }
    List<R> rows = mapAll(statement.getResultSet(), mapper);
    statement.getMoreResults();
    return rows;
  }

  /** Returns the rows that the last statement changed, or -1 if it is a query. */
  long lastCount() throws SQLException {
    long count = statement.getLargeUpdateCount();
    while (statement.getMoreResults() || statement.getLargeUpdateCount() >= 0) {
      count = statement.getLargeUpdateCount();
    }
    return count;
  }

  static <R> List<R> mapAll(ResultSet result, Channel.RowMapper<R> mapper) throws SQLException {
    List<R> rows = new ArrayList<>();
    while (result.next()) {
      rows.add(mapper.map(result));
    }
    return rows;
  }
}
