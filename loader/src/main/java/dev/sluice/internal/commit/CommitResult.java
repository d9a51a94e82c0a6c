package dev.sluice.internal.commit;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.db.DbError;
import dev.sluice.report.CommitStatus;
import dev.sluice.report.Counts;
import dev.sluice.report.FailureKind;
import org.jspecify.annotations.Nullable;

/**
 * What became of a commit.
 *
 * @param committed the records that are known to be in
 * @param error what kept it from being whole, or null
 * @param question how to find out, if the status is unknown
 */
public record CommitResult(
    CommitStatus status, Counts committed, @Nullable DbError error, String question) {
  static CommitResult all(Counts counts) {
    return new CommitResult(CommitStatus.ALL, counts, null, "");
  }

  static CommitResult nothing(DbError error) {
    return new CommitResult(CommitStatus.NOTHING, Counts.NONE, error, "");
  }

  static CommitResult unknown(DbError error, String question) {
    return new CommitResult(CommitStatus.UNKNOWN, Counts.NONE, error, question);
  }

  /** Returns the result of this transaction and another together. */
  CommitResult and(CommitResult other) {
    boolean unknown = status == CommitStatus.UNKNOWN || other.status == CommitStatus.UNKNOWN;
    return new CommitResult(
        unknown ? CommitStatus.UNKNOWN : status == other.status ? status : CommitStatus.PART,
        committed.plus(other.committed),
        error != null ? error : other.error,
        question.isEmpty() ? other.question : question);
  }

  /** Returns the counts, or throws for a caller that has no report to give. */
  public Counts requireAll() {
    if (error == null) {
      return committed;
    }
    throw status == CommitStatus.UNKNOWN
        ? new Failure(
            FailureKind.CONNECTION,
            "The connection was lost during a commit, which may or may not have happened.",
            question,
            error)
        : error;
  }
}
