package dev.sluice.internal.load;

import static java.util.Objects.requireNonNull;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.catalog.Catalog;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.commit.BatchCommit;
import dev.sluice.internal.control.Cancellation;
import dev.sluice.internal.db.Backoff;
import dev.sluice.internal.db.DbError;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.encode.BadRecord;
import dev.sluice.internal.lane.Landing;
import dev.sluice.internal.lane.Lane;
import dev.sluice.internal.lane.Lanes;
import dev.sluice.internal.lane.Sequencer;
import dev.sluice.internal.source.RecordBatch;
import dev.sluice.internal.source.Span;
import dev.sluice.report.Counts;
import dev.sluice.report.Progress;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Drives a load that commits each batch. Workers write side by side but commit in input order, so
 * what is committed is always a prefix of the input: a later record can be mended, and the first of
 * two equal keys wins. On any trouble they take turns for a while. A lane that has no batch has no
 * transaction.
 */
final class BatchDriver implements AutoCloseable {
  private final Attempt attempt;
  private final Job job;
  private final EncodingStep encoding;
  private final BatchCommit commits;
  private final Sequencer laneTurn = new Sequencer(0);
  private final Sequencer commitTurn = new Sequencer(0);
  private final AtomicLong inTurnUntil = new AtomicLong(-1);
  private final String signature;
  private final Lanes lanes;

  BatchDriver(Attempt attempt) {
    this.attempt = attempt;
    job = attempt.job();
    encoding = new EncodingStep(attempt);
    commits =
        new BatchCommit(
            job.log, job.rejects, attempt.attemptLedger(), attempt.table(), job.cancellation);
    signature = Catalog.signature(attempt.lead(), attempt.table());
    lanes =
        attempt.lanes(session -> {
          session.holdUntilClosed(attempt.attemptLedger().lock().key());
          session.commit();
        });
  }

  void run() {
    attempt.lead().holdUntilClosed(attempt.attemptLedger().lock().key());
    commits.open(attempt.lead(), job.table.before != null || attempt.target().ddl() != null);
    lanes.topUp();
    attempt.pass().draining().run(Progress.LOADING, this::handle);
    commits.finish();
  }

  private void handle(RecordBatch batch) throws InterruptedException {
    long sequence = batch.sequence();
    EncodingStep.Encoded encoded;
    try {
      encoded = encoding.encode(batch, use -> lend(sequence, use));
    } catch (Failure e) {
      commitTurn.await(sequence);
      throw e;
    }
    try (encoded) {
      var delivery = new Delivery(encoded, sequence);
      // Transactions begin in order, or later batches could hold all that a pooler has while they
      // wait for this one.
      laneTurn.await(sequence);
      boolean ahead = delivery.beginAhead();
      if (ahead) {
        laneTurn.pass();
        delivery.writeAhead();
      }
      commitTurn.await(sequence);
      delivery.commit();
      commitTurn.pass();
      if (!ahead) {
        laneTurn.pass();
      }
    }
  }

  /** If the question cannot be put, the values pass, and the table judges them. */
  private void lend(long sequence, Consumer<Session> use) {
    Lane lane = null;
    try {
      lane = lanes.takeUnless(lanes::isEmpty);
      if (lane != null) {
        lane.session().beginAgain();
        use.accept(lane.session());
        lane.rollback();
        lanes.give(lane);
      }
    } catch (DbError e) {
      takeTurnsFrom(sequence);
      lanes.discard(requireNonNull(lane));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Cancellation.failure();
    }
  }

  private void takeTurnsFrom(long sequence) {
    inTurnUntil.accumulateAndGet(sequence + 2L * attempt.batching().workers(), Math::max);
    commitTurn.wake();
  }

  @Override
  public void close() {
    lanes.close();
  }

  /** One batch on its way to being committed exactly once. */
  private final class Delivery {
    private final EncodingStep.Encoded encoded;
    private final long sequence;
    private final List<Span> spans;
    private @Nullable Lane lane;
    private EncodingStep.@Nullable Written written;

    Delivery(EncodingStep.Encoded encoded, long sequence) {
      this.encoded = encoded;
      this.sequence = sequence;
      spans = attempt.attemptLedger().isResumable() ? List.of(encoded.span()) : List.of();
    }

    private boolean mustWait() {
      return sequence <= inTurnUntil.get();
    }

    /** Says whether the batch has a transaction in which to write before its turn. */
    boolean beginAhead() throws InterruptedException {
      Lane taken =
          mustWait() || attempt.plan().isStaged()
              ? null
              : lanes.takeUnless(() -> mustWait() || lanes.isEmpty());
      lane = taken;
      try {
        if (taken != null) {
          taken.session().beginAgain();
        }
      } catch (DbError e) {
        takeTurnsFrom(sequence);
        release();
      }
      return lane != null;
    }

    void writeAhead() throws InterruptedException {
      Lane held = requireNonNull(lane);
      try {
        if (attempt.lanesMayCollide()) {
          held.session().setOnce(Attempt.IMPATIENT);
        }
        guard(held.session());
        written = encoded.write(held);
        if (!commitTurn.awaitUnless(sequence, this::mustWait)) {
          release();
        }
      } catch (DbError e) {
        takeTurnsFrom(sequence);
        release();
      }
    }

    private void guard(Session session) {
      if (attempt.table().is(TableInfo.Trait.CONSTRAINED)) {
        session.executeWithNext("SET CONSTRAINTS ALL IMMEDIATE");
      }
      if (!Catalog.signature(session, attempt.table()).equals(signature)) {
        throw new Failure(
            "The columns of " + attempt.table().name() + " changed during the load.", "");
      }
    }

    /** Undoes this batch's work, and gives up its lane. */
    private void release() {
      Lane held = lane;
      lane = null;
      written = null;
      if (held != null) {
        try {
          held.rollback();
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
          if (!e.isWorthRetrying() || job.sessions.isSingle()) {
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
      if (backoff != null || sequence == inTurnUntil.get()) {
        lanes.topUp();
      }
    }

    private void tryToCommit() throws InterruptedException {
      if (commits.isInDoubt()) {
        boolean committed = commits.settle(beginInTurn().session());
        release();
        if (committed) {
          return;
        }
      }
      Lane held = lane != null ? lane : beginInTurn();
      EncodingStep.Written outcome = written != null ? written : writeInTurn(held);
      attempt.prepared().sequences().beforeCommit(held.session());
      commits.commit(held.session(), spans, outcome.counts(), outcome.rejects());
      lanes.give(held);
    }

    /** Later batches may hold every lane while they wait for this one, and must then let go. */
    private Lane beginInTurn() throws InterruptedException {
      Lane free = lanes.takeUnless(() -> true);
      if (free == null) {
        takeTurnsFrom(sequence);
        free = lanes.take();
      }
      lane = free;
      // A cancellation halts the sessions that are open, and this one may be newer.
      job.cancellation.check();
      free.session().beginAgain();
      job.sessions.endLostSessions(free.session());
      return free;
    }

    private EncodingStep.Written writeInTurn(Lane held) {
      Landing landing = attempt.prepared().landing();
      long room = job.rejects.tally().room();
      guard(held.session());
      landing.begin(held.session());
      EncodingStep.Written sent = encoded.writeAroundBadRows(held, room);
      List<BadRecord> rejects = new ArrayList<>(sent.rejects());
      Counts counts =
          landing.finish(held, sent.counts(), room, inOrder -> inOrder.accept(rejects::add));
      rejects.sort(Comparator.comparingLong(BadRecord::ordinal));
      job.meters.phase(Progress.LOADING);
      return new EncodingStep.Written(counts, rejects);
    }
  }
}
