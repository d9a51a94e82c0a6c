package dev.sluice.internal.db;

import dev.sluice.internal.report.Reports;
import dev.sluice.report.ResultTable;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.postgresql.core.Parser;

/** Runs the user's own SQL. */
public final class Scripts {
  private static final Pattern ENDS_TRANSACTION =
      Pattern.compile(
          "(?is)\\s*(begin|start|commit|end|abort|prepare\\s+transaction|rollback(?!.*\\bto\\b))\\b.*");

  private Scripts() {}

  public static List<String> statements(String script) {
    try {
      return Parser.parseJdbcSql(script, true, false, true, false, false).stream()
          .map(query -> query.nativeSql)
          .filter(sql -> !Sql.codeOf(sql).isBlank())
          .toList();
    } catch (SQLException e) {
      throw new DbError(e);
    }
  }

  public static boolean controlsTransactions(String script) {
    return statements(script).stream()
        .anyMatch(sql -> ENDS_TRANSACTION.matcher(Sql.codeOf(sql)).matches());
  }

  /** Runs one statement, and passes on any rows that it returns. */
  public static void run(Session session, String sql, Consumer<ResultTable> results) {
    session.call(connection -> {
      try (Statement statement = connection.createStatement()) {
        statement.setEscapeProcessing(false);
        if (statement.execute(sql)) {
          results.accept(read(statement.getResultSet()));
        }
        return sql;
      }
    });
  }

  public static ResultTable read(ResultSet result) throws SQLException {
    List<String> columns = new ArrayList<>();
    ResultSetMetaData meta = result.getMetaData();
    for (int column = 1; column <= meta.getColumnCount(); column++) {
      columns.add(meta.getColumnLabel(column));
    }
    List<List<Optional<String>>> rows = new ArrayList<>();
    while (result.next()) {
      List<Optional<String>> row = new ArrayList<>();
      for (int column = 1; column <= columns.size(); column++) {
        row.add(Optional.ofNullable(result.getString(column)));
      }
      rows.add(List.copyOf(row));
    }
    return new Reports.ResultTable(List.copyOf(columns), List.copyOf(rows));
  }
}
