package dev.sluice.internal.load;

import static java.util.Objects.requireNonNull;

import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.commit.CommitProtocol;
import dev.sluice.internal.commit.FinalCommit;
import dev.sluice.internal.commit.HiddenTableCommit;
import dev.sluice.internal.commit.JointCommit;
import dev.sluice.internal.control.Cancellation;
import dev.sluice.internal.db.DbError;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.encode.BadRecord;
import dev.sluice.internal.encode.Lineage;
import dev.sluice.internal.encode.OmittedField;
import dev.sluice.internal.lane.KeyDistributor;
import dev.sluice.internal.lane.Landing;
import dev.sluice.internal.lane.Lane;
import dev.sluice.internal.lane.Lanes;
import dev.sluice.internal.lane.RowNumbering;
import dev.sluice.internal.lane.Sequencer;
import dev.sluice.internal.lane.Watermark;
import dev.sluice.internal.plan.Plan;
import dev.sluice.internal.plan.Setback;
import dev.sluice.internal.reject.RejectSpool;
import dev.sluice.internal.source.RecordBatch;
import dev.sluice.internal.source.Span;
import dev.sluice.internal.table.Deferral;
import dev.sluice.internal.table.IdSupply;
import dev.sluice.internal.write.StatementSplit;
import dev.sluice.options.Method;
import dev.sluice.report.CommitStatus;
import dev.sluice.report.Counts;
import dev.sluice.report.Progress;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Drives a load that commits once the whole input is accepted, on one connection or several. */
final class AtomicDriver implements AutoCloseable {
  /** Past 64 subtransactions, every other session's snapshots slow down. */
  private static final int MOST_SAVEPOINTS = 48;

  /** The number of shares is fixed before the first row, so a late connection is done without. */
  private static final Duration TIME_TO_CONNECT = Duration.ofSeconds(1);

  /**
   * An attempt that is rolled back.
   *
   * @param suspects the batches that had no verdict
   */
  record Failed(Setback setback, RuntimeException error, ReadPass.Range suspects) {}

  /** A worker found that the attempt cannot succeed, though the server has refused nothing. */
  private static final class Abandoned extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final Setback setback;

    Abandoned(Setback setback) {
      super("The load could not be planned for: " + setback, null, false, false);
      this.setback = setback;
    }
  }

  private final Attempt attempt;
  private final Job job;
  private final Plan plan;
  private final Landing landing;
  private final EncodingStep encoding;
  private final ReadPass.Range range;
  private final Sequencer turn;
  private final Lanes lanes;
  private final RejectSpool rejects;
  private final Watermark sent = new Watermark();
  private final boolean tracksSpans;
  private final List<IdSupply> ids;
  private @Nullable KeyDistributor distributor;
  private @Nullable RowNumbering numbering;
  private int savepoints;
  private boolean allSent;

  AtomicDriver(Attempt attempt, ReadPass.Range suspects) {
    this.attempt = attempt;
    job = attempt.job();
    plan = attempt.plan();
    landing = attempt.prepared().landing();
    encoding = new EncodingStep(attempt);
    range = plan.errors() == Plan.Errors.IN_SUSPECT_BATCHES ? suspects : ReadPass.Range.ALL;
    turn = new Sequencer(range.first());
    tracksSpans =
        attempt.attemptLedger().isResumable() && (plan.usesLedger() || job.table.after != null);
    if (attempt.lanesMayCollide()) {
      attempt.lead().set(Attempt.IMPATIENT);
    }
    lanes = attempt.lanes(landing::begin);
    rejects = job.rejects.newSpool();
    ids = attempt.prepared().ids().stream().map(one -> new IdSupply(one, job.undoneIds)).toList();
    job.undoneIds = List.of();
  }

  /** Sends the input, and returns null once the ending, such as {@link #commit}, is done too. */
  @Nullable Failed run(Consumer<AtomicDriver> ending) {
    try {
      begin();
      if (plan.errors() == Plan.Errors.IN_SUSPECT_BATCHES) {
        attempt.pass().only(range).run("finding the bad row", this::write);
        return failed(Setback.NOT_LOCATED, new Abandoned(Setback.NOT_LOCATED));
      }
      attempt.pass().run(Progress.LOADING, this::write);
      ending.accept(this);
      return null;
    } catch (Abandoned e) {
      return failed(e.setback, e);
    } catch (StatementSplit e) {
      return failed(Setback.SPLIT_STATEMENT, e);
    } catch (DbError e) {
      if (e.isConnectionLoss() || job.cancellation.isAsked()) {
        throw e;
      }
      return failed(setbackOf(e), e);
    }
  }

  private Setback setbackOf(DbError error) {
    if (error.isAboutARow()) {
      return allSent ? Setback.CONFLICT : EncodingStep.setbackOf(error, attempt.table());
    } else if (Deferral.gaveWay(error)) {
      return Setback.GAVE_WAY;
    } else if (error.isLockConflict()) {
      return Setback.BLOCKED;
    }
    return error.verdict().state().startsWith("53") ? Setback.EXHAUSTED : Setback.REFUSED;
  }

  private Failed failed(Setback setback, RuntimeException error) {
    job.undoneIds = job.log.status() == CommitStatus.NOTHING ? ids : List.of();
    long first =
        lanes.seal().stream()
            .mapToLong(Lane::firstUnconfirmed)
            .reduce(sent.firstMissing(), Math::min);
    return new Failed(setback, error, new ReadPass.Range(first, sent.lastBegun()));
  }

  void begin() {
    lanes.topUp();
    attempt.target().beforeRows(attempt.lead());
    if (plan.errors() != Plan.Errors.BY_RETRYING) {
      attempt.lead().checkConstraintsNow();
    }
    landing.begin(attempt.lead());
    if (plan.distribution() == Plan.Distribution.BY_KEY) {
      distributor =
          new KeyDistributor(
              requireNonNull(attempt.prepared().split()),
              attempt.prepared().destination().wire(),
              lanes.gather(TIME_TO_CONNECT),
              attempt.batching().batchBytes());
    } else if (!ids.isEmpty()) {
      lanes.gather(TIME_TO_CONNECT);
      numbering = new RowNumbering(ids, lanes);
    }
  }

  /** Several workers call this at once, with the batches in order of their sequence numbers. */
  void write(RecordBatch batch) throws InterruptedException {
    long sequence = batch.sequence();
    sent.begin(sequence);
    boolean lenient = job.run.isLenient();
    boolean ordered = plan.distribution() == Plan.Distribution.IN_ORDER;
    try (EncodingStep.Encoded encoded = encoding.encode(batch, this::lend)) {
      boolean careful = plan.errors() != Plan.Errors.BY_RETRYING;
      if (!careful && !lenient && !encoded.bad.isEmpty()) {
        // The server may yet refuse an earlier record.
        throw new Abandoned(Setback.BAD_ROW);
      }
      addOmitted(encoded);
      // On one connection the rows go in order; on several, only the rejects do.
      if (ordered || lenient) {
        turn.await(sequence);
        setAside(encoded, careful ? writeCarefully(encoded) : encoded.bad);
      }
      if (!ordered && lenient) {
        turn.pass();
      }
      if (!careful) {
        send(encoded);
      }
      if (ordered) {
        turn.pass();
      }
    }
    sent.end(sequence);
  }

  /** Adds the values that the table's defaults would not give alike on several connections. */
  private void addOmitted(EncodingStep.Encoded encoded) throws InterruptedException {
    if (numbering != null) {
      numbering.number(encoded.batch.sequence(), encoded.payload);
    }
    for (Lineage.Constant time : attempt.prepared().times()) {
      new OmittedField(requireNonNull(time.slot().column()), encoded.payload).addConstant(time);
    }
  }

  private void setAside(EncodingStep.Encoded encoded, List<BadRecord> bad) {
    bad.forEach(rejects::add);
    List<String> needed = landing.neededOfBadRecords();
    if (!bad.isEmpty() && !needed.isEmpty()) {
      lend(session -> landing.setAside(session, encoded.valuesOfBadRecords(needed)));
    }
  }

  private void send(EncodingStep.Encoded encoded) throws InterruptedException {
    if (distributor != null) {
      if (!distributor.send(encoded.batch, encoded.payload, encoded.unsent(encoded.bad))) {
        throw new Abandoned(Setback.UNREADABLE_KEY);
      }
      return;
    }
    Span span = tracksSpans ? encoded.span() : null;
    Lane lane = lanes.take();
    lane.send(encoded.batch, encoded.payload, !plan.oneStatement());
    if (plan.method() == Method.INSERT) {
      lane.confirm();
    }
    giveBack(lane, span, encoded.unsent(encoded.bad));
  }

  private List<BadRecord> writeCarefully(EncodingStep.Encoded encoded) throws InterruptedException {
    Lane lane = lanes.take();
    boolean expendable =
        !job.run.isLenient()
            && plan.errors() == Plan.Errors.IN_EACH_BATCH
            && plan.method() == Method.COPY
            && savepoints++ >= MOST_SAVEPOINTS;
    EncodingStep.Written written =
        expendable
            ? encoded.writeOrNameBadRow(lane)
            : encoded.writeAroundBadRows(lane, job.rejects.tally().room());
    giveBack(lane, tracksSpans ? encoded.span() : null, written.counts());
    return written.rejects();
  }

  private void giveBack(Lane lane, @Nullable Span span, Counts counts) {
    lane.count(counts);
    if (span != null) {
      attempt.attemptLedger().cover(span);
    }
    if (span != null && FinalCommit.isRecorded(plan)) {
      lane.spans().add(span);
      if (attempt.attemptLedger().isDue(lane.spans()) && !plan.oneStatement()) {
        lane.confirm();
        attempt.attemptLedger().spill(lane.session(), attempt.table(), lane.spans());
      }
    }
    lanes.give(lane);
  }

  private void lend(Consumer<Session> use) {
    if (plan.oneStatement()) {
      throw new StatementSplit();
    }
    try {
      Lane lane = lanes.take();
      lane.confirm();
      use.accept(lane.session());
      lanes.give(lane);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Cancellation.failure();
    }
  }

  /** Wakes the workers that wait for a batch that has failed. */
  void abort() {
    turn.abandon();
  }

  /** Does all that comes between the last row and the commit, and returns the outcome. */
  Counts finish() {
    if (numbering != null) {
      numbering.finish();
    }
    List<Lane> all = lanes.seal();
    lanes.onEach(all, Lane::confirm);
    allSent = true;
    job.requireExpected(Lanes.total(all).plus(attempt.attemptLedger().history().counts()));
    landing.review(lanes);
    lanes.onEach(all, lane -> finish(lane, all.size() > 1));
    attempt.target().requireRows(Lanes.total(all));
    return Lanes.total(all);
  }

  void commit() {
    finish();
    List<Lane> all = lanes.seal();
    job.meters.phase("committing");
    lanes.onEach(all, lane -> attempt.prepared().sequences().beforeCommit(lane.session()));
    job.selection.record(
        attempt.lead(), attempt.table(), () -> attempt.attemptLedger().tally(rejects));
    CommitProtocol joint = new JointCommit(job.sessions, job.cancellation, job::recovering);
    new FinalCommit(job.log, job.rejects, attempt.attemptLedger(), plan, attempt.table())
        .run(
            lanes,
            rejects,
            attempt.target().isHidden() ? new HiddenTableCommit(attempt.target(), joint) : joint);
  }

  private void finish(Lane lane, boolean shared) {
    // Only one connection can put its late rejects in input order.
    Landing.LateRejects late =
        plan.distribution() == Plan.Distribution.IN_ORDER
            ? rejects::merge
            : inOrder ->
                inOrder.accept(record -> {
                  throw new Abandoned(Setback.CONFLICT);
                });
    lane.recount(landing.finish(lane, lane.counts(), job.rejects.tally().room(), late));
    TableInfo table = attempt.table();
    // Nothing may be left that could make a COMMIT fail.
    if (shared
        || table.is(TableInfo.Trait.CONSTRAINED)
        || table.maySuppressRows()
        || job.table.before != null) {
      lane.session().checkConstraintsNow();
    }
  }

  @Override
  public void close() {
    try (rejects) {
      lanes.close();
    }
  }
}
