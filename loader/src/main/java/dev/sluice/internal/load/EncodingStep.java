package dev.sluice.internal.load;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Message;
import dev.sluice.internal.base.RecordError;
import dev.sluice.internal.catalog.TableContext;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.db.DbError;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.encode.BadRecord;
import dev.sluice.internal.encode.Payload;
import dev.sluice.internal.lane.Lane;
import dev.sluice.internal.merge.SparedKeys;
import dev.sluice.internal.plan.Fact;
import dev.sluice.internal.plan.Facts;
import dev.sluice.internal.plan.Precaution;
import dev.sluice.internal.plan.Setback;
import dev.sluice.internal.report.Reports;
import dev.sluice.internal.source.BatchEncoder;
import dev.sluice.internal.source.RecordBatch;
import dev.sluice.internal.source.Span;
import dev.sluice.internal.write.ConstraintPrecheck;
import dev.sluice.internal.write.RowWriter;
import dev.sluice.internal.write.SavepointBisector;
import dev.sluice.internal.write.ServerErrors;
import dev.sluice.internal.write.ValuePrecheck;
import dev.sluice.report.Counts;
import dev.sluice.report.FailureKind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Encodes an attempt's batches, and has the server check them first for the faults that have been
 * met.
 */
final class EncodingStep {
  private final Attempt attempt;
  private final ValuePrecheck values = new ValuePrecheck();
  private final ConstraintPrecheck rows;
  private final WarmUp warmUp = new WarmUp();
  private final boolean lenient;
  private final boolean mayBeBinary;
  private volatile boolean checksValues;
  private volatile boolean checksRows;

  /** A batch's outcome on the server. */
  record Written(Counts counts, List<BadRecord> rejects) {}

  EncodingStep(Attempt attempt) {
    this.attempt = attempt;
    Facts facts = attempt.plan().facts();
    rows = new ConstraintPrecheck(attempt.table(), attempt.prepared().destination());
    lenient = facts.has(Fact.SETS_ROWS_ASIDE);
    // With no stage to fall back on, the one statement has to be able to take any spelling.
    mayBeBinary =
        !attempt.plan().oneStatement()
            || attempt.target().context().has(TableContext.Fact.MAY_USE_TEMP);
    checksValues = facts.takes(Precaution.CHECK_VALUES);
    checksRows = facts.takes(Precaution.CHECK_ROWS);
  }

  /** Says what kind of fault an error about a row stands for. */
  static Setback setbackOf(DbError error, TableInfo table) {
    if (ServerErrors.mayBeAboutAValue(error, table)) {
      return Setback.BAD_VALUE;
    } else if (error.is("23514") || error.is("23502")) {
      return Setback.BROKEN_CHECK;
    }
    return error.dependsOnOtherRows() ? Setback.CONFLICT : Setback.BAD_ROW;
  }

  Encoded encode(RecordBatch batch, ValuePrecheck.Lender lender) {
    long start = System.nanoTime();
    long[] asking = {0};
    BatchEncoder encoder = attempt.prepared().encoders().take();
    if (lenient) {
      BatchEncoder.Judge judge =
          doubts -> {
            long asked = System.nanoTime();
            Map<Integer, RecordError> faults = values.judge(doubts, lender);
            asking[0] += System.nanoTime() - asked;
            return faults;
          };
      encoder.encodeLeniently(batch, judge, checksValues);
    } else {
      warmUp.run(() -> encoder.encodeStrictly(batch, mayBeBinary));
    }
    attempt.job().meters.converted(encoder.payload(), System.nanoTime() - start - asking[0]);
    if (checksRows && lenient && !attempt.plan().isStaged()) {
      encoder.rejectRows(rows.judge(encoder.payload(), lender));
    }
    return new Encoded(batch, encoder);
  }

  /** An encoded batch, with the records found bad so far. Closing gives back its buffers. */
  final class Encoded implements AutoCloseable {
    final RecordBatch batch;
    final Payload payload;
    final List<BadRecord> bad;
    private final BatchEncoder encoder;
    private final Map<Integer, RecordError> refused = new HashMap<>();

    private Encoded(RecordBatch batch, BatchEncoder encoder) {
      this.batch = batch;
      this.encoder = encoder;
      payload = encoder.payload();
      bad = encoder.badRecords();
    }

    Span span() {
      return encoder.span();
    }

    /** Returns the bad records found so far, each with its values for these columns. */
    List<SparedKeys.Spared> valuesOfBadRecords(List<String> columns) {
      return allFaults().entrySet().stream()
          .map(one ->
              new SparedKeys.Spared(
                  encoder.badRecord(one.getKey(), one.getValue()).reject(),
                  encoder.valuesOf(one.getKey(), columns)))
          .toList();
    }

    /** Returns the counts of the records that are not sent. */
    Counts unsent(List<BadRecord> rejects) {
      return new Reports.Counts(0, rejects.size(), 0, encoder.blank(), 0, 0, 0);
    }

    /** Writes all rows, and throws if the server refuses one. */
    Written write(Lane lane) {
      RowWriter writer = lane.writerFor(payload);
      writer.write(payload, 0, payload.rows());
      return new Written(writer.finish().plus(unsent(bad)), bad);
    }

    /** Writes around the bad rows, stopping at the first for which there is no room. */
    Written writeAroundBadRows(Lane lane, long room) {
      List<BadRecord> rejects = new ArrayList<>();
      refused.clear();
      Counts counts =
          SavepointBisector.write(
              lane.session(),
              lane.writerFor(payload),
              payload,
              (row, error) ->
                  rejects.add(explain(row, error, lane.session())) && rejects.size() <= room);
      rejects.addAll(bad);
      rejects.sort(Comparator.comparingLong(BadRecord::ordinal));
      if (rejects.size() > room) {
        rejects.set((int) room, examine((int) room, lane));
      }
      return new Written(counts.plus(unsent(rejects)), rejects);
    }

    private SortedMap<Integer, RecordError> allFaults() {
      SortedMap<Integer, RecordError> all = new TreeMap<>(encoder.faults());
      all.putAll(refused);
      return all;
    }

    /** Learns more of the bad record at this index, which is about to stop the load. */
    private BadRecord examine(int index, Lane lane) {
      Map.Entry<Integer, RecordError> culprit = List.copyOf(allFaults().entrySet()).get(index);
      int record = culprit.getKey();
      RecordError fault = culprit.getValue();
      boolean byTable = refused.containsKey(record) && fault.value() == null;
      BadRecord found = encoder.badRecord(record, fault);
      if (byTable) {
        String state = found.reject().sqlState();
        found =
            FailingSql.find(attempt, lane.session(), payload, record, state)
                .map(sql -> encoder.badRecord(record, sql.blame(fault, state)))
                .orElse(found);
      }
      var first = new FirstRows(attempt, batch, lane);
      return !lenient && first.include(record)
          ? found.with(first.compareWith(record, fault, byTable).orElse(found.symptoms()))
          : found;
    }

    /**
     * For a load that any error ends: the transaction need not survive, but only a hint can name
     * the row.
     */
    Written writeOrNameBadRow(Lane lane) {
      try {
        return write(lane);
      } catch (DbError e) {
        int row = e.hintedRow();
        if (!e.isAboutARow()) {
          throw e;
        } else if (row < 0 || row >= payload.rows() || encoder.isSparse()) {
          throw new Failure(
              FailureKind.BAD_ROW,
              batch.place() + ": " + e.describe(),
              Message.of("Use --max-errors N to set such rows aside."),
              e);
        }
        lane.session().undoAll();
        return new Written(Counts.NONE, List.of(explain(row, e, lane.session())));
      }
    }

    private BadRecord explain(int row, DbError error, Session session) {
      int record = payload.record(row);
      Setback kind = setbackOf(error, attempt.table());
      RecordError fault = null;
      if (kind == Setback.BAD_VALUE) {
        checksValues = true;
        fault =
            encoder.findBadValue(
                record, doubts -> values.judge(doubts, use -> use.accept(session)));
      } else if (kind == Setback.BROKEN_CHECK) {
        checksRows = true;
      }
      fault = fault != null ? fault : ServerErrors.ofRow(error.verdict(), attempt.table());
      refused.put(record, fault);
      return encoder.badRecord(record, fault);
    }

    @Override
    public void close() {
      batch.release();
      encoder.close();
      attempt.prepared().encoders().give(encoder);
    }
  }
}
