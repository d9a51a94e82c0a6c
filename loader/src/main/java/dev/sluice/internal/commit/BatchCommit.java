package dev.sluice.internal.commit;

import static java.util.Objects.requireNonNull;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Message;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.control.Cancellation;
import dev.sluice.internal.db.DbError;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.encode.BadRecord;
import dev.sluice.internal.ledger.Entry;
import dev.sluice.internal.ledger.History;
import dev.sluice.internal.ledger.Ledger;
import dev.sluice.internal.source.Span;
import dev.sluice.report.Counts;
import dev.sluice.report.FailureKind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Commits batches one after another, each with its ledger entry. An entry is written only on top of
 * the one before it, so no batch can be in twice, whichever server or run is asked.
 */
public final class BatchCommit {
  private record Pending(
      Entry entry,
      Counts counts,
      List<Span> spans,
      List<BadRecord> rejects,
      List<String> marksBefore) {}

  private final CommitLog log;
  private final RejectDelivery rejects;
  private final AttemptLedger attemptLedger;
  private final Ledger ledger;
  private final TableInfo table;
  private final Cancellation cancellation;
  private Entry previous = new Entry(-1, Entry.Kind.BATCH, List.of(), Counts.NONE, List.of());
  private @Nullable Pending inDoubt;

  public BatchCommit(
      CommitLog log,
      RejectDelivery rejects,
      AttemptLedger attemptLedger,
      TableInfo table,
      Cancellation cancellation) {
    this.log = log;
    this.rejects = rejects;
    this.attemptLedger = attemptLedger;
    this.ledger = attemptLedger.ledger();
    this.table = table;
    this.cancellation = cancellation;
  }

  /** The first entry commits the lead's preparation, and marks the reject file as this load's. */
  public void open(Session lead, boolean changedTheDatabase) {
    List<String> marks = rejects.reserve();
    History history = attemptLedger.history();
    long number =
        history.isFinished()
            ? history.nextNumber() - 1
            : attemptLedger.record(lead, table, Entry.Kind.BATCH, List.of(), Counts.NONE, marks);
    previous = new Entry(number, Entry.Kind.BATCH, List.of(), Counts.NONE, marks);
    rejects.keep(marks);
    lead.commit();
    log.setRetryable(false);
    log.setResumes(attemptLedger.isResumable());
    if (changedTheDatabase) {
      log.markPreparationCommitted();
    }
  }

  /**
   * Commits the next batch. After a lost connection, {@link #settle} comes before anything else.
   */
  public void commit(Session session, List<Span> spans, Counts counts, List<BadRecord> bad) {
    rejects.tally().requireRoom(bad);
    Entry entry = attemptLedger.following(previous, spans, counts, rejects.write(bad::forEach));
    var pending = new Pending(entry, counts, spans, bad, previous.rejects());
    try {
      boolean grows = entry.counts().read() > counts.read();
      if (!(grows
          ? ledger.supersede(session, table, entry)
          : ledger.append(session, table, entry, isFirst()))) {
        throw outOfStep(session);
      }
      cancellation.uninterrupted(() -> send(session, pending));
    } catch (DbError e) {
      if (inDoubt == null || !e.isConnectionLoss()) {
        undo(pending);
      }
      throw e;
    }
    tell(pending);
  }

  private Pending send(Session session, Pending pending) {
    inDoubt = pending;
    rejects.keep(pending.entry().rejects());
    log.setOpenQuestion(
        attemptLedger.isResumable()
            ? Message.of("The same command finds out, and goes on from there.")
            : "Look in the table.");
    session.commit();
    accept(pending);
    return pending;
  }

  /** A run that adds to a finished load has no opening entry to name its inputs. */
  private boolean isFirst() {
    return attemptLedger.history().isFinished()
        && previous.number() < attemptLedger.history().nextNumber();
  }

  public boolean isInDoubt() {
    return inDoubt != null;
  }

  /** Says whether the batch whose answer was lost is committed. The caller rolls back. */
  public boolean settle(Session session) {
    Pending pending = requireNonNull(inDoubt);
    if (ledger.append(session, table, pending.entry(), isFirst())) {
      undo(pending);
      return false;
    } else if (!ledger.isOurs(session, table, pending.entry().number())) {
      throw outOfStep(session);
    }
    accept(pending);
    tell(pending);
    return true;
  }

  private void undo(Pending pending) {
    inDoubt = null;
    log.setOpenQuestion(null);
    rejects.rollBackTo(pending.marksBefore());
  }

  private void accept(Pending pending) {
    inDoubt = null;
    previous = pending.entry();
    pending.spans().forEach(attemptLedger::cover);
    attemptLedger.committed(pending.counts(), previous.number());
    log.setOpenQuestion(null);
    log.add(pending.counts());
    pending.rejects().forEach(rejects.tally()::add);
  }

  private void tell(Pending pending) {
    if (!pending.rejects().isEmpty()) {
      rejects.deliver(pending.rejects()::forEach);
    }
  }

  /** The newest entry is not the one that this run wrote last. */
  private Failure outOfStep(Session session) {
    History found = ledger.read(session);
    if (found.nextNumber() > previous.number()) {
      return ledger.lock().runningElsewhere(session);
    }
    log.learn(found, attemptLedger.isResumable());
    return table.is(TableInfo.Trait.UNLOGGED) && found.isEmpty()
        ? new Failure(
            FailureKind.CONNECTION,
            "The server crashed, which emptied the unlogged table " + table.name() + ".",
            "Run the load again: it will start from the beginning.",
            null)
        : new Failure(
            FailureKind.CONNECTION,
            "The server lacks batches that were confirmed, as after a failover to a standby that lagged.",
            "",
            null);
  }

  /** Every batch is committed. */
  public void finish() {
    log.markWhole();
  }
}
