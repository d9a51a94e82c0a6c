package dev.sluice.bench;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * Plain JDBC batches: {@code REWRITE TABLE ON-CONFLICT-CLAUSE FILE...}, with one connection and one
 * transaction per file. It splits at commas, which is enough for files with no quotes.
 */
public final class JdbcBatches {
  // A power of two, since the driver rewrites a batch into statements of such sizes.
  private static final int BATCH_SIZE = 2048;

  private JdbcBatches() {}

  public static void main(String[] arguments) throws InterruptedException, ExecutionException {
    List<Callable<Long>> loads = new ArrayList<>();
    for (String file : List.of(arguments).subList(3, arguments.length)) {
      loads.add(() -> load(arguments[0], arguments[1], arguments[2], Path.of(file)));
    }
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      for (Future<Long> rows : threads.invokeAll(loads)) {
        System.out.println(rows.get());
      }
    } finally {
      threads.shutdown();
    }
  }

  private static long load(String rewrite, String table, String clause, Path file)
      throws IOException, SQLException {
    try (Connection connection =
            Jdbc.connect("stringtype=unspecified&reWriteBatchedInserts=" + rewrite);
        BufferedReader lines = Files.newBufferedReader(file)) {
      connection.setAutoCommit(false);
      String columns = lines.readLine();
      int[] types = types(connection, "SELECT " + columns + " FROM " + table + " LIMIT 0");
      String sql =
          "INSERT INTO %s (%s) VALUES (?%s) %s"
              .formatted(table, columns, ", ?".repeat(types.length - 1), clause);
      long rows = 0;
      try (PreparedStatement insert = connection.prepareStatement(sql)) {
        for (String line = lines.readLine(); line != null; line = lines.readLine()) {
          String[] fields = line.split(",", -1);
          for (int i = 0; i < types.length; i++) {
            bind(insert, i + 1, types[i], fields[i]);
          }
          insert.addBatch();
          if (++rows % BATCH_SIZE == 0) {
            insert.executeBatch();
          }
        }
        insert.executeBatch();
      }
      connection.commit();
      return rows;
    }
  }

  private static int[] types(Connection connection, String query) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      ResultSetMetaData columns = statement.executeQuery(query).getMetaData();
      int[] types = new int[columns.getColumnCount()];
      for (int i = 0; i < types.length; i++) {
        types[i] = columns.getColumnType(i + 1);
      }
      return types;
    }
  }

  // Numbers travel in binary. The rest goes as written: the driver would only format it again.
  // A NULL keeps its column's parameter type, or the driver would prepare the statement anew.
  private static void bind(PreparedStatement insert, int index, int type, String field)
      throws SQLException {
    boolean isNull = field.isEmpty();
    switch (type) {
      case Types.INTEGER -> insert.setObject(index, isNull ? null : Integer.valueOf(field), type);
      case Types.BIGINT -> insert.setObject(index, isNull ? null : Long.valueOf(field), type);
      case Types.REAL -> insert.setObject(index, isNull ? null : Float.valueOf(field), type);
      case Types.DOUBLE -> insert.setObject(index, isNull ? null : Double.valueOf(field), type);
      default -> insert.setString(index, isNull ? null : field);
    }
  }
}
