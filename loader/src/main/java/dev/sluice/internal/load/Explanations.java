package dev.sluice.internal.load;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.db.DbError;
import dev.sluice.report.Counts;
import dev.sluice.report.LoadException;
import dev.sluice.report.LoadReport;

/** Words a failure for the user: the cause, what is committed, and the way out. */
final class Explanations {
  private Explanations() {}

  static LoadException exception(Throwable thrown, Job job, LoadReport report) {
    Failure failure = job.stopper().isAsked() ? Stopper.cancellation() : asFailure(thrown, job);
    String message =
        failure.getMessage() + "\n" + (standing(job.standing()) + " " + failure.wayOut()).strip();
    return new LoadException(
        message, report, failure.reject(), thrown instanceof Failure ? thrown.getCause() : thrown);
  }

  private static Failure asFailure(Throwable thrown, Job job) {
    if (thrown instanceof Failure failure) {
      return failure;
    } else if (thrown instanceof OutOfMemoryError) {
      return new Failure(
          "Java ran out of memory.",
          "Lower --batch-bytes, --queue-limit or --workers, or raise the heap with -Xmx.");
    }
    if (!(thrown instanceof DbError error)) {
      return new Failure("The load failed: " + Words.sentence(thrown.toString()), "");
    } else if (error.is(DbError.LOCK_TIMEOUT)) {
      String holder = job.sessions().lockHolder();
      return new Failure(
          "Gave up waiting for a lock" + (holder.isEmpty() ? "." : " held by " + holder + "."),
          "Try again when it is free, or raise --lock-timeout.");
    } else if (error.isConnectionLoss()) {
      return new Failure("The connection to the server failed: " + error.describe(), "");
    }
    return new Failure("The server refused the load: " + error.describe(), "");
  }

  private static String standing(Standing standing) {
    Counts committed = standing.committed;
    String resume = standing.resumable ? " The same command goes on from there." : "";
    if (standing.openQuestion != null) {
      return "The last commit may or may not have happened. " + standing.openQuestion;
    } else if (committed.loaded() > 0) {
      return Words.count(committed.loaded(), "row")
          + (committed.loaded() == 1 ? " is" : " are")
          + " committed."
          + resume;
    }
    return (committed.read() > 0 ? "Nothing more was loaded" : "Nothing was loaded")
        + (standing.preparationCommitted
            ? ", but the work of --before or --create is committed."
            : ".");
  }
}
