package dev.sluice.internal.load;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Message;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.control.Cancellation;
import dev.sluice.internal.control.Meters;
import dev.sluice.internal.db.DbError;
import dev.sluice.internal.db.Sessions;
import dev.sluice.internal.plan.Compatibility;
import dev.sluice.options.Advice;
import dev.sluice.options.Wording;
import dev.sluice.report.CommitStatus;
import dev.sluice.report.FailureKind;
import dev.sluice.report.LoadException;
import dev.sluice.report.LoadReport;
import dev.sluice.report.Reject;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a caller learns of a failure. Every internal exception ends here.
 *
 * @param committed says what is committed; empty for work that is no load
 */
public record FailureReport(
    FailureKind kind,
    Message problem,
    Message committed,
    Message wayOut,
    @Nullable String state,
    CommitStatus commitStatus,
    boolean rerunResumes,
    LoadReport report,
    @Nullable Reject culprit)
    implements LoadException.Details {
  /** Reports the failure of a load. */
  static LoadException exception(Throwable thrown, Job job, LoadReport report) {
    return exception(
        thrown,
        job,
        new Outcome(job.log.describe(), job.log.status(), job.log.rerunResumes(), report));
  }

  /** Reports the failure of a load that is one batch among others, which commit by themselves. */
  static LoadException amongBatches(Throwable thrown, Job job, LoadReport report) {
    boolean undone = job.log.status() == CommitStatus.NOTHING;
    Message words = undone ? Message.of("Nothing of this batch was loaded.") : job.log.describe();
    CommitStatus status =
        job.log.status() == CommitStatus.UNKNOWN ? CommitStatus.UNKNOWN : CommitStatus.PART;
    return exception(thrown, job, new Outcome(words, status, false, report));
  }

  private static LoadException exception(Throwable thrown, Job job, Outcome outcome) {
    Failure failure =
        job.cancellation.isAsked()
            ? Cancellation.failure()
            : asFailure(thrown, job.sessions::lockHolder);
    Reject culprit = failure.reject();
    Reject located = culprit == null ? null : job.records.rejectFormat().locate(culprit);
    if (located != null && !located.equals(culprit)) {
      failure = new Failure(located, failure.wayOut());
    }
    Message wayOut =
        failure.wayOut().limitedTo(setting -> Compatibility.allows(setting, job.table, job.run));
    return exception(failure, wayOut, thrown, outcome, job.run.wording);
  }

  /**
   * Reports the failure of several loads in one transaction, whose report counts what is committed.
   */
  public static LoadException ofSet(
      Throwable thrown,
      Sessions sessions,
      CommitStatus status,
      LoadReport report,
      Wording wording) {
    Message words =
        Message.of(
            switch (status) {
              case NOTHING -> "Nothing was loaded.";
              case ALL -> "The rows of all tables are committed.";
              case PART, UNKNOWN -> "";
            });
    return exception(
        asFailure(thrown, sessions::lockHolder),
        thrown,
        new Outcome(words, status, status == CommitStatus.NOTHING, report),
        wording);
  }

  /** Reports the failure of work that keeps no log of its commits. */
  public static LoadException exception(Throwable thrown, CommitStatus status, Wording wording) {
    LoadReport report = new Meters().idleReport();
    var outcome = new Outcome(Message.of(""), status, status == CommitStatus.NOTHING, report);
    return exception(asFailure(thrown, () -> ""), thrown, outcome, wording);
  }

  /** Does work that commits nothing. What the caller's own code throws passes through. */
  public static <R> R guarded(Wording wording, Supplier<R> work) {
    try {
      return work.get();
    } catch (RuntimeException e) {
      throw PublicCauses.isPublic(e) ? e : exception(e, CommitStatus.NOTHING, wording);
    }
  }

  private record Outcome(Message words, CommitStatus status, boolean resumes, LoadReport report) {}

  private static LoadException exception(
      Failure failure, Throwable thrown, Outcome outcome, Wording wording) {
    return exception(failure, failure.wayOut(), thrown, outcome, wording);
  }

  private static LoadException exception(
      Failure failure, Message wayOut, Throwable thrown, Outcome outcome, Wording wording) {
    Throwable cause = PublicCauses.of(thrown);
    return new LoadException(
        new FailureReport(
            failure.kind(),
            failure.problem(),
            outcome.words(),
            wayOut.limitedTo(wording::offers),
            stateOf(failure, cause),
            outcome.status(),
            outcome.resumes(),
            outcome.report(),
            failure.reject()),
        wording,
        cause);
  }

  private static @Nullable String stateOf(Failure failure, @Nullable Throwable cause) {
    Reject reject = failure.reject();
    if (reject != null) {
      return reject.sqlState();
    } else if (cause instanceof SQLException error && failure.kind() != FailureKind.CANCELLED) {
      return error.getSQLState();
    }
    return failure.kind() == FailureKind.LOCK_TIMEOUT ? DbError.LOCK_TIMEOUT : null;
  }

  private static Failure asFailure(Throwable thrown, Supplier<String> lockHolder) {
    if (thrown instanceof Failure failure) {
      return failure;
    } else if (thrown instanceof OutOfMemoryError) {
      return new Failure(
          FailureKind.OUT_OF_MEMORY,
          "Java ran out of memory.",
          Message.of(
              "Lower --batch-bytes, --queue-limit or --workers, or raise the heap with -Xmx."),
          null);
    }
    if (!(thrown instanceof DbError error)) {
      return new Failure(
          FailureKind.UNEXPECTED,
          "The load failed: " + Words.sentence(thrown.toString()),
          "",
          null);
    } else if (error.is(DbError.LOCK_TIMEOUT)) {
      String holder = lockHolder.get();
      return Failure.lockTimeout("a lock" + (holder.isEmpty() ? "." : " held by " + holder + "."));
    }
    String what =
        error.isConnectionLoss()
            ? "The connection to the server failed: "
            : "The server refused the load: ";
    return new Failure(error.kind(), what + error.describe(), "", null);
  }

  @Override
  public String in(Wording wording) {
    Message rest = Message.join(" ", List.of(committed, wayOut.limitedTo(wording::offers)));
    return Message.join(committed.isEmpty() ? " " : "\n", List.of(problem, rest)).in(wording);
  }

  @Override
  public List<Advice> advice(Wording wording) {
    return wayOut.limitedTo(wording::offers).advice();
  }

  @Override
  public Optional<String> sqlState() {
    return Optional.ofNullable(state);
  }

  @Override
  public Optional<Reject> reject() {
    return Optional.ofNullable(culprit);
  }
}
