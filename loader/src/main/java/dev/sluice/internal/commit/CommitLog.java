package dev.sluice.internal.commit;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.internal.base.Message;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.ledger.History;
import dev.sluice.internal.report.Reports;
import dev.sluice.report.CommitStatus;
import dev.sluice.report.Counts;
import org.jspecify.annotations.Nullable;

/**
 * What is known to be committed. Only this package writes it, and the report and any error tell it.
 */
public final class CommitLog {
  private volatile Counts counts = Counts.NONE;
  private volatile @Nullable CharSequence openQuestion;
  private volatile boolean whole;
  private volatile boolean resumes;
  private volatile boolean harmlessToRepeat;
  private volatile boolean leftToCaller;
  private volatile boolean preparation;

  /** What the ledger held when this run first read it. */
  private @Nullable Counts earlier;

  /** Whether what is committed will be loaded again, and so must not be counted twice. */
  private boolean repeating;

  private boolean retryable;

  public Counts counts() {
    return counts;
  }

  public CommitStatus status() {
    if (openQuestion != null) {
      return CommitStatus.UNKNOWN;
    }
    return whole ? CommitStatus.ALL : counts.read() > 0 ? CommitStatus.PART : CommitStatus.NOTHING;
  }

  /** Says whether the same load, run again, would double no row. */
  public boolean rerunResumes() {
    return resumes || harmlessToRepeat || status() == CommitStatus.NOTHING;
  }

  /** Says whether another attempt may follow one that lost its connection. */
  public boolean isRetryable() {
    return retryable;
  }

  /** Says what is committed, and what the same command would do. */
  public Message describe() {
    if (openQuestion != null) {
      return Message.of("The last commit may or may not have happened. %s", openQuestion);
    } else if (counts.loaded() == 0) {
      String nothing = counts.read() > 0 ? "Nothing more was loaded" : "Nothing was loaded";
      return preparation
          ? Message.of("%s, but the work of --before or --create is committed.", nothing)
          : Message.of("%s.", nothing);
    }
    String rows =
        Words.count(counts.loaded(), "row")
            + (counts.loaded() == 1 ? " is" : " are")
            + (leftToCaller ? " in the caller's transaction." : " committed.");
    if (resumes) {
      return Message.of("%s The same command goes on from there.", rows);
    } else if (harmlessToRepeat) {
      return Message.of("%s The same command loads the input again, which doubles no row.", rows);
    }
    return whole
        ? Message.of("%s The same command would load the input again.", rows)
        : Message.from(rows);
  }

  /** Returns the records that runs before this one committed. */
  Counts earlier() {
    return requireNonNullElse(earlier, Counts.NONE);
  }

  /** The ledger has the last word on every commit of a load that it tracks. */
  void learn(History history, boolean resumable) {
    if (repeating) {
      return;
    }
    Counts all = history.counts();
    Counts before = earlier == null || earlier.read() > all.read() ? all : earlier;
    // An unfinished load's rejects still count as rejects: they are in its files, and in its limit.
    long rejected = history.isFinished() ? 0 : before.rejected();
    earlier = before;
    counts =
        new Reports.Counts(
            all.loaded() - before.loaded(),
            all.rejected() - before.rejected() + rejected,
            all.filtered() - before.filtered(),
            all.blank() - before.blank(),
            all.skipped() - before.skipped() + before.read() - rejected,
            all.updated() - before.updated(),
            all.unchanged() - before.unchanged(),
            all.deleted() - before.deleted());
    openQuestion = null;
    resumes = resumable && !history.isEmpty();
  }

  boolean isRepeating() {
    return repeating;
  }

  void add(Counts more) {
    counts = counts.plus(more);
  }

  /** Notes a commit of work that is harmless to do again, in place of any earlier one. */
  void replace(Counts committed) {
    counts = committed;
    repeating = true;
  }

  void setOpenQuestion(@Nullable CharSequence question) {
    openQuestion = question;
  }

  void setResumes(boolean value) {
    resumes = value;
  }

  void setHarmlessToRepeat(boolean value) {
    harmlessToRepeat = value;
  }

  void setLeftToCaller(boolean value) {
    leftToCaller = value;
  }

  void setRetryable(boolean value) {
    retryable = value;
  }

  void markPreparationCommitted() {
    preparation = true;
  }

  void markWhole() {
    whole = true;
    openQuestion = null;
    retryable = false;
  }
}
