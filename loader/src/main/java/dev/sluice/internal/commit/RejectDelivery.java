package dev.sluice.internal.commit;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.control.Listeners;
import dev.sluice.internal.encode.BadRecord;
import dev.sluice.internal.ledger.Entry;
import dev.sluice.internal.ledger.History;
import dev.sluice.internal.plan.RunSettings;
import dev.sluice.internal.reject.RejectFiles;
import dev.sluice.internal.reject.RejectNames;
import dev.sluice.internal.reject.RejectSpool;
import dev.sluice.internal.reject.RejectTally;
import dev.sluice.internal.report.Reports;
import dev.sluice.internal.source.Records;
import dev.sluice.report.CommitStatus;
import dev.sluice.report.Counts;
import dev.sluice.report.Reject;
import dev.sluice.report.Rejects;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Brings rejects to the disk before their rows commit, so that none can be lost, and to the
 * listener after.
 */
public final class RejectDelivery implements AutoCloseable {
  private final RunSettings run;
  private final Records records;
  private final Listeners listeners;
  private final RejectFiles files;
  private volatile RejectTally tally;

  /** The rejects of a load whose commit is not known to be whole. */
  private @Nullable RejectSpool undelivered;

  public RejectDelivery(RunSettings run, Records records, Listeners listeners) {
    this.run = run;
    this.records = records;
    this.listeners = listeners;
    files = new RejectFiles(run.rejects, records.rejectFormat());
    tally = new RejectTally(run.maxErrors, 0, records::complete);
  }

  public RejectTally tally() {
    return tally;
  }

  /** Starts an attempt from the rejects that the ledger vouches for. */
  public void resume(AttemptLedger attemptLedger, CommitLog log) {
    History history = attemptLedger.history();
    tally = new RejectTally(run.maxErrors, log.counts().rejected(), records::complete);
    files.belongTo(attemptLedger.ledger().key());
    if (history.isEmpty()) {
      dropUndelivered();
    }
    Entry last = history.last();
    if (history.isFinished()) {
      return;
    } else if (last == null || last.rejects().isEmpty()) {
      files.resume(List.of(), false);
      files.requireFree(!run.restart);
    } else if (!files.resume(last.rejects(), last.kind() == Entry.Kind.SHARE)) {
      listeners.notice(
          "This load's earlier reject file was moved or changed, so further rejects go to a new one.");
    }
  }

  /** Returns a place for the rejects of an attempt that commits at its end. */
  public RejectSpool newSpool() {
    return new RejectSpool(tally, RejectNames.spoolFolder(run.rejects, run.onReject == null));
  }

  /** A caller who takes the rejects through a listener gets no file unasked. */
  private boolean writesFiles() {
    return run.isLenient() && (run.rejects != null || run.onReject == null);
  }

  /** Takes the first file's name, so that a run that resumes this one knows it as its own. */
  List<String> reserve() {
    if (writesFiles()) {
      files.reserve();
    }
    return files.mark();
  }

  /** Makes the rejects durable, and returns the marks to record with their rows. */
  List<String> write(Consumer<Consumer<BadRecord>> rejects) {
    if (writesFiles()) {
      rejects.accept(files::write);
    }
    return files.mark();
  }

  /**
   * Notes that the rows that go with these marks are committed, or may be. Returns the marks
   * before.
   */
  List<String> keep(List<String> marks) {
    return files.keep(marks);
  }

  void rollBackTo(List<String> marks) {
    files.keep(marks);
    files.rollBack();
  }

  /**
   * An attempt that completes an earlier one's commit sees only some of its rejects, so the first's
   * are kept.
   */
  void holdForListener(RejectSpool spool) {
    if (undelivered == null) {
      undelivered = spool.handOver();
    }
  }

  /** Tells the listener of the rejects of a load whose rows are committed. */
  public void deliverHeld() {
    try {
      if (undelivered != null && !undelivered.isEmpty()) {
        deliver(undelivered::forEach);
      }
    } finally {
      dropUndelivered();
    }
  }

  /**
   * If only a part is committed, a rerun will not meet its rejects again, so the listener hears of
   * them now.
   */
  public void deliverAfterPart(CommitLog log) {
    try {
      if (log.status() == CommitStatus.PART) {
        deliverHeld();
      }
    } catch (Failure e) {
      LoggerFactory.getLogger(RejectDelivery.class).warn("The reject listener failed", e);
    }
  }

  void deliver(Consumer<Consumer<BadRecord>> rejects) {
    Consumer<Reject> listener = run.onReject;
    if (listener != null) {

      listeners.deliver(rejects, record -> listener.accept(records.complete(record.reject())));
    }
  }

  private void dropUndelivered() {
    if (undelivered != null) {
      undelivered.close();
      undelivered = null;
    }
  }

  /** The load is finished, so no later run takes over its files. */
  public void finished() {
    files.finished();
  }

  public Rejects summary(Counts committed) {
    return committed.rejected() == 0
        ? new Reports.Rejects(List.of(), Map.of(), List.of())
        : tally.summary(files.paths(), records.rejectFormat()::locate);
  }

  @Override
  public void close() {
    dropUndelivered();
    files.close();
  }
}
