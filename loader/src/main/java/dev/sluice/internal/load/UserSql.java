package dev.sluice.internal.load;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Message;
import dev.sluice.internal.db.DbError;
import dev.sluice.report.FailureKind;

/** Says which flag's SQL the server refused. */
final class UserSql {
  private UserSql() {}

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
