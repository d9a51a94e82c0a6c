package dev.sluice.internal.db;

import dev.sluice.internal.base.Threads;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;
import org.jdbi.v3.core.statement.Query;
import org.jdbi.v3.core.statement.TemplateEngine;

/** Jdbi, set up to leave our SQL as it is. */
final class JdbiQueries {
  private static final AtomicBoolean STARTED = new AtomicBoolean();

  private JdbiQueries() {}

  /** In a new JVM, Jdbi takes as long to start as the first connection does to open. */
  static void startInBackground() {
    if (!STARTED.getAndSet(true)) {
      Threads.start("jdbi", () -> Jdbi.create("never connected"));
    }
  }

  static Handle open(Connection connection) throws SQLException {
    try {
      return Jdbi.create(connection)
          .setSqlParser(new PositionalSql())
          .setTemplateEngine(TemplateEngine.NOP)
          .open();
    } catch (JdbiException e) {
      throw driversError(e);
    }
  }

  static <R> R run(Handle handle, String sql, Results.Reader<R> reader, Object... values)
      throws SQLException {
    try (Query query = handle.select(sql, values)) {
      return query.execute((executed, context) -> reader.read(new Results(executed.get())));
    } catch (JdbiException e) {
      throw driversError(e);
    }
  }

  /** Jdbi's own message lists the bound values. */
  private static SQLException driversError(JdbiException error) {
    if (error.getCause() instanceof SQLException cause) {
      return cause;
    }
    throw error;
  }
}
