package dev.sluice.internal.load;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.control.Cancellation;
import dev.sluice.internal.db.DbError;
import dev.sluice.report.CommitStatus;
import dev.sluice.report.FailureKind;
import dev.sluice.report.LoadException;
import dev.sluice.report.LoadReport;
import dev.sluice.report.Reject;
import java.sql.SQLException;
import java.util.Optional;

/** What a caller learns of a failure. */
record FailureReport(
    FailureKind kind,
    Optional<String> sqlState,
    CommitStatus commitStatus,
    boolean rerunResumes,
    LoadReport report,
    Optional<Reject> reject)
    implements LoadException.Details {
  /** Words the cause, what is committed, and the way out. */
  static LoadException exception(Throwable thrown, Job job, LoadReport report) {
    Failure failure = job.cancellation.isAsked() ? Cancellation.failure() : asFailure(thrown, job);
    Throwable cause = thrown;
    while (cause instanceof Failure || cause instanceof DbError) {
      cause = cause.getCause();
    }
    Optional<Reject> reject = Optional.ofNullable(failure.reject());
    Optional<String> state =
        cause instanceof SQLException error
            ? Optional.ofNullable(error.getSQLState())
            : reject.map(Reject::sqlState);
    return new LoadException(
        failure.getMessage() + "\n" + (job.log.describe() + " " + failure.wayOut()).strip(),
        new FailureReport(
            failure.kind(), state, job.log.status(), job.log.rerunResumes(), report, reject),
        cause);
  }

  private static Failure asFailure(Throwable thrown, Job job) {
    if (thrown instanceof Failure failure) {
      return failure;
    } else if (thrown instanceof OutOfMemoryError) {
      return new Failure(
          FailureKind.OUT_OF_MEMORY,
          "Java ran out of memory.",
          "Lower --batch-bytes, --queue-limit or --workers, or raise the heap with -Xmx.",
          null);
    }
    if (!(thrown instanceof DbError error)) {
      return new Failure(
          FailureKind.UNEXPECTED,
          "The load failed: " + Words.sentence(thrown.toString()),
          "",
          null);
    } else if (error.is(DbError.LOCK_TIMEOUT)) {
      String holder = job.sessions.lockHolder();
      return new Failure(
          FailureKind.LOCK_TIMEOUT,
          "Gave up waiting for a lock" + (holder.isEmpty() ? "." : " held by " + holder + "."),
          "Try again when it is free, or raise --lock-timeout.",
          null);
    } else if (error.isConnectionLoss()) {
      return new Failure(
          FailureKind.CONNECTION,
          "The connection to the server failed: " + error.describe(),
          "",
          null);
    }
    FailureKind kind =
        error.isLockConflict()
            ? FailureKind.LOCK_TIMEOUT
            : error.verdict().state().matches("28...|53300|3D000")
                ? FailureKind.CONNECTION
                : FailureKind.SERVER;
    return new Failure(kind, "The server refused the load: " + error.describe(), "", null);
  }
}
