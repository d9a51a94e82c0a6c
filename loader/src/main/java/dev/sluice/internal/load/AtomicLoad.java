package dev.sluice.internal.load;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.db.DbError;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.encode.BadRecord;
import dev.sluice.internal.format.Block;
import dev.sluice.internal.format.Span;
import dev.sluice.internal.merge.Merge;
import dev.sluice.internal.merge.Stage;
import dev.sluice.internal.plan.Caution;
import dev.sluice.internal.plan.Plan;
import dev.sluice.internal.reject.RejectNames;
import dev.sluice.internal.reject.RejectSpool;
import dev.sluice.internal.reject.RejectTally;
import dev.sluice.internal.table.Replacement;
import dev.sluice.internal.write.StatementSplit;
import dev.sluice.options.Method;
import dev.sluice.options.Mode;
import dev.sluice.report.Counts;
import dev.sluice.report.Progress;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A load that commits once the whole input is accepted, on one connection or several. */
final class AtomicLoad {
  /** Past 64 subtransactions, every other session's snapshots slow down. */
  private static final int MOST_SAVEPOINTS = 48;

  /** Two workers can wait for each other's uncommitted key, and the server cannot see the cycle. */
  static final Map<String, String> IMPATIENT = Map.of("lock_timeout", "1000");

  private final Attempt attempt;
  private final Job job;
  private final Plan plan;
  private final Handling handling;
  private final Trouble.@Nullable Probe probe;
  private final Turnstile turn;
  private final Lanes lanes;
  private final RejectSpool rejects;
  private final NavigableSet<Long> confirmed = new ConcurrentSkipListSet<>();
  private final AtomicLong latest = new AtomicLong();
  private int savepoints;

  /** A worker found a bad record, but the server may yet refuse an earlier one. */
  private static final class BadRecordAhead extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  AtomicLoad(Attempt attempt) {
    this.attempt = attempt;
    job = attempt.job();
    plan = attempt.plan();
    handling = new Handling(attempt);
    probe = attempt.route().cause().probe();
    turn = new Turnstile(probe == null ? 0 : probe.first());
    if (plan.connections() > 1 && attempt.table().is(TableInfo.Trait.EXCLUSIVE_KEYS)) {
      attempt.lead().set(IMPATIENT);
    }
    lanes = attempt.lanes(attempt.target().site().lock());
    rejects =
        new RejectSpool(
            job.standing().tally,
            RejectNames.spoolFolder(job.run().rejects, job.run().onReject == null));
  }

  void run() {
    try (lanes;
        rejects) {
      lanes.topUp();
      begin(attempt.lead());
      List<Lane> all = write();
      finish(all);
      new Commitment(attempt, rejects).commit(lanes, all);
    }
  }

  private void begin(Session lead) {
    Stage stage = attempt.route().stage();
    if (attempt.target().settings().mode == Mode.REPLACE) {
      Replacement.empty(lead, attempt.table());
    }
    if (plan.careful() || plan.staged()) {
      lead.checkConstraintsNow();
    }
    if (stage != null) {
      stage.create(lead, "TEMPORARY");
    } else {
      attempt.route().deferral().begin(lead);
    }
  }

  private List<Lane> write() {
    try {
      Feed feed = attempt.feed();
      if (probe != null) {
        feed.only(probe.first(), probe.last()).run("finding the bad row", this::handle);
        throw new Trouble(attempt.route().cause().caution().next(), null);
      }
      feed.run(Progress.LOADING, this::handle);
      List<Lane> all = lanes.seal();
      lanes.onEach(all, this::confirm);
      return all;
    } catch (DbError e) {
      // With no key to break as well, screening is all that the same plan lacks.
      boolean keyless =
          !attempt.table().is(TableInfo.Trait.EXCLUSIVE_KEYS)
              && attempt.table().foreignKeys().isEmpty();
      if (handling.learnFrom(e) && keyless && job.run().isLenient() && !plan.careful()) {
        throw new Trouble(attempt.route().cause().caution(), null);
      }
      throw escalate(e, !e.dependsOnOtherRows());
    } catch (BadRecordAhead e) {
      throw retry(true);
    } catch (StatementSplit e) {
      throw retry(false);
    }
  }

  private void handle(Block block) throws InterruptedException {
    long sequence = block.origin().sequence();
    latest.accumulateAndGet(sequence, Math::max);
    Handling.Batch batch = handling.convert(block, this::lend);
    if (!plan.careful() && !job.run().isLenient() && !batch.bad().isEmpty()) {
      throw new BadRecordAhead();
    }
    // On one connection the rows go in order; on several, only the rejects do.
    boolean ordered = plan.connections() == 1;
    if (ordered || job.run().isLenient()) {
      turn.await(sequence);
      (plan.careful() ? writeCarefully(batch) : batch.bad()).forEach(rejects::add);
    }
    if (!ordered && job.run().isLenient()) {
      turn.pass();
    }
    if (!plan.careful()) {
      writeQuickly(batch);
    }
    if (ordered) {
      turn.pass();
    }
  }

  private void writeQuickly(Handling.Batch batch) throws InterruptedException {
    Span span = attempt.ledger() == null ? null : handling.span(batch);
    Lane lane = lanes.take();
    if (lane.isDueBefore(batch.block()) && !plan.oneStatement()) {
      confirm(lane);
    }
    lane.unconfirmed.add(batch.block().origin().sequence());
    lane.writer.write(batch.payload(), 0, batch.payload().rows());
    note(lane, span, batch.unsent(batch.bad()));
    if (plan.method() == Method.INSERT) {
      confirm(lane);
    }
    lanes.give(lane);
  }

  private List<BadRecord> writeCarefully(Handling.Batch batch) throws InterruptedException {
    Lane lane = lanes.take();
    boolean expendable =
        !job.run().isLenient()
            && probe == null
            && plan.method() == Method.COPY
            && savepoints++ >= MOST_SAVEPOINTS;
    Handling.Written written =
        expendable
            ? writeWithoutSavepoint(lane, batch)
            : handling.sift(lane, batch, job.standing().tally.room());
    note(lane, attempt.ledger() == null ? null : handling.span(batch), written.counts());
    lanes.give(lane);
    return written.rejects();
  }

  /**
   * Any error ends this load, so the transaction need not survive it; but only a hint can name the
   * row.
   */
  private Handling.Written writeWithoutSavepoint(Lane lane, Handling.Batch batch) {
    try {
      lane.writer.write(batch.payload(), 0, batch.payload().rows());
      return new Handling.Written(
          lane.writer.finish().plus(batch.unsent(batch.bad())), batch.bad());
    } catch (DbError e) {
      Block block = batch.block();
      int row = e.hintedRow();
      if (!e.isAboutARow()) {
        throw e;
      } else if (row < 0
          || row >= batch.payload().rows()
          || attempt.layouts().of(block.origin().document()).sparse()) {
        throw new Failure(
            "%s to %s: %s"
                .formatted(
                    Words.place(attempt.fileName(block.origin().document()), block.line(0)),
                    Words.count(block.line(block.count() - 1)),
                    e.describe()),
            "Use --max-errors N to set such rows aside.");
      }
      lane.session.undoAll();
      return new Handling.Written(
          Counts.NONE, List.of(handling.explain(batch, row, e, lane.session)));
    }
  }

  private static void note(Lane lane, @Nullable Span span, Counts counts) {
    lane.counts = lane.counts.plus(counts);
    if (span != null) {
      lane.spans.add(span);
    }
  }

  private void lend(Consumer<Session> use) {
    if (plan.oneStatement()) {
      throw new StatementSplit();
    }
    try {
      Lane lane = lanes.take();
      confirm(lane);
      use.accept(lane.session);
      lanes.give(lane);
    } catch (InterruptedException e) {
      throw Stopper.cancellation();
    }
  }

  private void confirm(Lane lane) {
    note(lane, null, lane.writer.finish());
    confirmed.addAll(lane.unconfirmed);
    lane.unconfirmed.clear();
  }

  private void finish(List<Lane> all) {
    Lane lead = all.get(0);
    Stage stage = attempt.route().stage();
    try {
      if (stage != null) {
        merge(lead, stage);
      } else {
        lanes.onEach(
            all, lane -> attempt.route().deferral().finish(lane.session, job.meters()::phase));
      }
      if (attempt.table().is(TableInfo.Trait.CONSTRAINED)
          || attempt.table().maySuppressRows()
          || attempt.target().settings().before != null) {
        lanes.onEach(all, lane -> lane.session.checkConstraintsNow());
      }
    } catch (DbError e) {
      throw stage != null ? e : escalate(e, false);
    }
    if (attempt.target().settings().mode == Mode.REPLACE) {
      Replacement.requireRows(lead.counts.loaded());
    }
  }

  private void merge(Lane lead, Stage stage) {
    RejectTally tally = job.standing().tally;
    Counts staged = lead.counts;
    Merge merge = attempt.mergeOn(lead.session, stage);
    Counts merged =
        merge.run(
            staged.loaded(),
            tally.room(),
            attempt.route().deferral(),
            attempt.route().cause().caution() != Caution.FAST);
    rejects.merge(late -> merge.forEachRefused(attempt::fileName, late));
    merge.cleanUp();
    lead.counts =
        merged.plus(new Counts(0, tally.count(), staged.filtered(), staged.blank(), 0, 0, 0));
  }

  private RuntimeException escalate(DbError error, boolean ownFault) {
    boolean blocked = error.isLockConflict() && plan.connections() > 1;
    return plan.careful() || !(error.isAboutARow() || blocked)
        ? error
        : retry(ownFault && !blocked);
  }

  /**
   * A row that is bad by itself can be named by trying again just the batches that had no verdict.
   */
  private Trouble retry(boolean ownFault) {
    Caution caution = attempt.route().cause().caution();
    if (!ownFault || job.run().isLenient() || plan.oneStatement()) {
      return new Trouble(plan.staged() ? Caution.CAREFUL : caution.next(), null);
    }
    long first = 0;
    while (confirmed.contains(first)) {
      first++;
    }
    return new Trouble(caution, new Trouble.Probe(first, latest.get(), plan.staged()));
  }
}
