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

  static RuntimeException failure(Message flag, DbError e) {
    return e.isConnectionLoss() || e.isLockConflict()
        ? e
        : new Failure(FailureKind.SERVER, Message.of("%s failed: %s", flag, e.describe()), "", e);
  }

  static void run(Message flag, Runnable work) {
    try {
      work.run();
    } catch (DbError e) {
      throw failure(flag, e);
    }
  }
}
