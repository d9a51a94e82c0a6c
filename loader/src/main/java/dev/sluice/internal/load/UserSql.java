package dev.sluice.internal.load;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Message;
import dev.sluice.internal.db.DbError;
import dev.sluice.internal.db.Scripts;
import dev.sluice.internal.db.Session;
import dev.sluice.report.FailureKind;

/** Says which flag's SQL the server refused. */
public final class UserSql {
  private UserSql() {}

  public static void runBefore(Session session, String script) {
    run(
        Message.of("--before"),
        () -> Scripts.statements(script).forEach(sql -> Scripts.run(session, sql, _ -> {})));
  }

  static void run(Message flag, Runnable work) {
    try {
      work.run();
    } catch (DbError e) {
      if (e.isConnectionLoss() || e.isLockConflict()) {
        throw e;
      }
      throw new Failure(FailureKind.SERVER, Message.of("%s failed: %s", flag, e.describe()), "", e);
    }
  }
}
