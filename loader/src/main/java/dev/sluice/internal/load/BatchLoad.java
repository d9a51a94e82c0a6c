package dev.sluice.internal.load;

import static java.util.Objects.requireNonNull;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.catalog.Catalog;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.db.Backoff;
import dev.sluice.internal.db.DbError;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.encode.BadRecord;
import dev.sluice.internal.format.Block;
import dev.sluice.internal.format.Span;
import dev.sluice.internal.ledger.Entry;
import dev.sluice.internal.ledger.Ledger;
import dev.sluice.internal.merge.Merge;
import dev.sluice.internal.merge.Stage;
import dev.sluice.internal.table.Deferral;
import dev.sluice.report.Counts;
import dev.sluice.report.Progress;
import dev.sluice.report.Reject;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A load that commits each batch with its ledger entry. Workers write side by side but commit in
 * input order, so what is committed is always a prefix of the input: a later record can be mended,
 * and the first of two equal keys wins. On any trouble they take turns for a while.
 */
final class BatchLoad {
  private final Attempt attempt;
  private final Job job;
  private final Standing standing;
  private final Ledger ledger;
  private final Handling handling;
  private final Turnstile laneTurn = new Turnstile(0);
  private final Turnstile commitTurn = new Turnstile(0);
  private final AtomicLong inTurnUntil = new AtomicLong(-1);
  private final String signature;
  private final Lanes lanes;

  BatchLoad(Attempt attempt) {
    this.attempt = attempt;
    job = attempt.job();
    standing = job.standing();
    ledger = requireNonNull(attempt.ledger());
    handling = new Handling(attempt);
    signature = Catalog.signature(attempt.lead(), attempt.table());
    lanes = attempt.lanes("");
  }

  void run() {
    try (lanes) {
      open();
      lanes.topUp();
      attempt.feed().draining().run(Progress.LOADING, this::handle);
    }
  }

  /** The first entry commits --before and --create, and marks the reject file as this load's. */
  private void open() {
    standing.nextEntry = attempt.history().nextNumber();
    if (job.writesRejects()) {
      standing.rejectFiles.reserve();
    }
    List<String> marks = standing.rejectFiles.mark();
    if (!attempt.history().isFinished()) {
      ledger.record(
          attempt.lead(),
          attempt.table(),
          new Entry(standing.nextEntry++, Entry.Kind.BATCH, List.of(), Counts.NONE, marks));
    }
    standing.rejectFiles.keep(marks);
    attempt.lead().commitAndChain();
    standing.retriesAttempts = false;
    standing.preparationCommitted = job.table().before != null || attempt.target().ddl() != null;
  }

  private void handle(Block block) throws InterruptedException {
    long sequence = block.origin().sequence();
    Handling.Batch batch;
    try {
      batch = handling.convert(block, use -> lend(sequence, use));
    } catch (Failure e) {
      commitTurn.await(sequence);
      throw e;
    }
    var delivery = new Delivery(batch, sequence);
    delivery.writeAhead();
    commitTurn.await(sequence);
    delivery.commit();
    commitTurn.pass();
  }

  /** If the question cannot be put, the values pass, and the batch is sifted when it fails. */
  private void lend(long sequence, Consumer<Session> use) {
    Lane lane = null;
    try {
      lane = lanes.takeUnless(lanes::isEmpty);
      if (lane != null) {
        use.accept(lane.session);
        lanes.give(lane);
      }
    } catch (DbError e) {
      takeTurnsFrom(sequence);
      lanes.discard(requireNonNull(lane));
    } catch (InterruptedException e) {
      throw Stopper.cancellation();
    }
  }

  private void takeTurnsFrom(long sequence) {
    inTurnUntil.accumulateAndGet(sequence + 2L * attempt.route().batching().workers(), Math::max);
    commitTurn.wake();
  }

  /** One batch on its way to being committed exactly once. */
  private final class Delivery {
    private final Handling.Batch batch;
    private final long sequence;
    private final Span span;
    private @Nullable Lane lane;
    private Handling.@Nullable Written written;

    /** The reject files as they stood before a commit whose outcome is not yet known. */
    private @Nullable List<String> marksBefore;

    Delivery(Handling.Batch batch, long sequence) {
      this.batch = batch;
      this.sequence = sequence;
      this.span = handling.span(batch);
    }

    private boolean mustWait() {
      return sequence <= inTurnUntil.get();
    }

    /**
     * Lanes are taken in order, or a later batch could hold the only one while it waits for this.
     */
    void writeAhead() throws InterruptedException {
      laneTurn.await(sequence);
      Lane taken =
          mustWait() || attempt.plan().staged()
              ? null
              : lanes.takeUnless(() -> mustWait() || lanes.isEmpty());
      lane = taken;
      laneTurn.pass();
      if (taken == null) {
        return;
      }
      try {
        if (attempt.plan().connections() > 1
            && attempt.table().is(TableInfo.Trait.EXCLUSIVE_KEYS)) {
          taken.session.setOnce(AtomicLoad.IMPATIENT);
        }
        guard(taken.session);
        taken.writer.write(batch.payload(), 0, batch.payload().rows());
        written =
            new Handling.Written(
                taken.writer.finish().plus(batch.unsent(batch.bad())), batch.bad());
        if (!commitTurn.awaitUnless(sequence, this::mustWait)) {
          release();
        }
      } catch (DbError e) {
        takeTurnsFrom(sequence);
        release();
      }
    }

    private void guard(Session session) {
      session.execute(
          attempt.target().site().lock()
              + (attempt.table().is(TableInfo.Trait.CONSTRAINED)
                  ? "; SET CONSTRAINTS ALL IMMEDIATE"
                  : ""));
      if (!Catalog.signature(session, attempt.table()).equals(signature)) {
        throw new Failure(
            "The columns of " + attempt.table().name() + " changed during the load.", "");
      }
    }

    /** Undoes this batch's work, and gives up its lane. */
    private void release() {
      Lane held = lane;
      lane = null;
      if (marksBefore == null) {
        written = null;
      }
      if (held != null) {
        try {
          held.writer.reset();
          held.session.rollbackAndChain();
          lanes.give(held);
        } catch (DbError e) {
          lanes.discard(held);
        }
      }
    }

    void commit() throws InterruptedException {
      Backoff backoff = null;
      while (true) {
        try {
          tryToCommit();
          break;
        } catch (DbError e) {
          if (!e.isWorthRetrying() || job.sessions().isSingle()) {
            throw e;
          }
          job.notice("Trying again after: " + e.describe());
          takeTurnsFrom(sequence);
          release();
          if (backoff != null && !backoff.pause()) {
            throw e;
          }
          backoff = backoff != null ? backoff : job.reconnecting();
        }
      }
      lanes.give(requireNonNull(lane));
      if (backoff != null || sequence == inTurnUntil.get()) {
        lanes.topUp();
      }
    }

    private void tryToCommit() throws InterruptedException {
      Lane held = lane != null ? lane : takeInTurn();
      lane = held;
      if (written == null || marksBefore != null) {
        job.sessions().endLostSessions(held.session);
      }
      if (marksBefore != null && settleLostCommit(held.session)) {
        return;
      }
      Handling.Written outcome = written != null ? written : writeInTurn(held);
      written = outcome;
      standing.tally.requireRoom(outcome.rejects());
      if (job.writesRejects()) {
        outcome.rejects().forEach(standing.rejectFiles::write);
      }
      List<String> marks = standing.rejectFiles.mark();
      job.stopper()
          .uninterrupted(
              () -> {
                marksBefore = standing.rejectFiles.keep(marks);
                ledger.record(
                    held.session,
                    attempt.table(),
                    new Entry(
                        standing.nextEntry,
                        Entry.Kind.BATCH,
                        List.of(span),
                        outcome.counts(),
                        marks));
                standing.openQuestion = "The same command finds out, and goes on from there.";
                held.session.commitAndChain();
                committed();
              });
    }

    /** Later batches may hold every lane while they wait for this one, and must then let go. */
    private Lane takeInTurn() throws InterruptedException {
      Lane free = lanes.takeUnless(() -> true);
      if (free != null) {
        return free;
      }
      takeTurnsFrom(sequence);
      return lanes.take();
    }

    private boolean settleLostCommit(Session session) {
      boolean done = ledger.isCommitted(session, attempt.table(), standing.nextEntry);
      session.rollbackAndChain();
      if (done) {
        committed();
      } else {
        standing.openQuestion = null;
        standing.rejectFiles.keep(requireNonNull(marksBefore));
        standing.rejectFiles.rollBack();
        marksBefore = null;
        written = null;
      }
      return done;
    }

    private void committed() {
      Handling.Written outcome = requireNonNull(written);
      standing.openQuestion = null;
      standing.nextEntry++;
      standing.committed = standing.committed.plus(outcome.counts());
      outcome.rejects().forEach(standing.tally::add);
      Consumer<Reject> listener = job.run().onReject;
      if (listener != null) {
        outcome.rejects().forEach(record -> listener.accept(record.reject()));
      }
    }

    private Handling.Written writeInTurn(Lane held) {
      guard(held.session);
      Stage stage = attempt.route().stage();
      if (stage == null) {
        return handling.sift(held, batch, standing.tally.room());
      }
      stage.create(held.session, "TEMPORARY");
      Handling.Written staged = handling.sift(held, batch, standing.tally.room());
      Merge merge = attempt.mergeOn(held.session, stage);
      Counts merged =
          merge.run(staged.counts().loaded(), standing.tally.room(), Deferral.NONE, false);
      List<BadRecord> rejects = new ArrayList<>(staged.rejects());
      merge.forEachRefused(attempt::fileName, rejects::add);
      rejects.sort(Comparator.comparingLong(BadRecord::ordinal));
      merge.cleanUp();
      job.meters().phase(Progress.LOADING);
      return new Handling.Written(
          merged.plus(
              new Counts(
                  0, rejects.size(), staged.counts().filtered(), staged.counts().blank(), 0, 0, 0)),
          rejects);
    }
  }
}
