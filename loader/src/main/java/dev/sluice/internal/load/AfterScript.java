package dev.sluice.internal.load;

import dev.sluice.internal.base.Message;
import dev.sluice.internal.control.Cancellation;
import dev.sluice.internal.db.DbError;
import dev.sluice.internal.db.Scripts;
import dev.sluice.internal.db.Session;
import dev.sluice.report.ResultTable;
import java.util.List;
import java.util.function.Consumer;

/**
 * Runs --after. Unless the script has its own transactions, each statement commits by itself, so
 * that VACUUM, CONCURRENTLY and procedures that commit all work.
 *
 * @param inTransaction does some work in a transaction, and commits it
 */
public record AfterScript(
    Consumer<Consumer<Session>> inTransaction,
    Cancellation cancellation,
    Consumer<ResultTable> results) {
  public void run(String script) {
    List<String> statements = Scripts.statements(script);
    UserSql.run(
        Message.of("--after"),
        () -> {
          if (Scripts.controlsTransactions(script)) {
            inTransaction.accept(open -> statements.forEach(sql -> runUnlessCancelled(open, sql)));
          } else {
            statements.forEach(sql -> inTransaction.accept(open -> runAlone(open, sql)));
          }
        });
  }

  private void runAlone(Session open, String sql) {
    DbError refusal =
        open.attempt(
            error -> (error.is("25001") || error.is("2D000")) && !open.isNested(),
            () -> runUnlessCancelled(open, sql));
    if (refusal != null) {
      open.outsideTransaction(() -> runUnlessCancelled(open, sql));
    }
  }

  private void runUnlessCancelled(Session open, String sql) {
    if (cancellation.isAsked()) {
      throw Cancellation.failure();
    }
    Scripts.run(open, sql, results);
  }
}
