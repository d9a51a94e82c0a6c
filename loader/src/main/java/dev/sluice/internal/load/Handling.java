package dev.sluice.internal.load;

import dev.sluice.internal.base.Fault;
import dev.sluice.internal.catalog.Site;
import dev.sluice.internal.db.DbError;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.encode.BadRecord;
import dev.sluice.internal.encode.Converter;
import dev.sluice.internal.encode.Payload;
import dev.sluice.internal.format.Block;
import dev.sluice.internal.format.Span;
import dev.sluice.internal.write.RowScreen;
import dev.sluice.internal.write.Screen;
import dev.sluice.internal.write.Sifter;
import dev.sluice.internal.write.Verdicts;
import dev.sluice.report.Counts;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** What a worker does with a block under any plan: convert it, and if need be sift it. */
final class Handling {
  private final Attempt attempt;
  private final Job job;
  private final Screen screen = new Screen();
  private final WarmUp warmUp = new WarmUp();
  private final RowScreen rowScreen;
  private final boolean mayBeBinary;

  @SuppressWarnings("ThreadLocalUsage") // The workers' threads end with the attempt.
  private final ThreadLocal<Converter> converters;

  /** A converted block, with the records found bad so far. */
  record Batch(Block block, Converter converter, List<BadRecord> bad) {
    Payload payload() {
      return converter.payload();
    }

    /** Returns the counts of the records that are not sent. */
    Counts unsent(List<BadRecord> rejects) {
      return new Counts(0, rejects.size(), 0, converter.blank(), 0, 0, 0);
    }
  }

  /** A batch's outcome on the server. */
  record Written(Counts counts, List<BadRecord> rejects) {}

  Handling(Attempt attempt) {
    this.attempt = attempt;
    this.job = attempt.job();

    rowScreen = new RowScreen(attempt.table(), attempt.route().destination());
    // With no stage to fall back on, the one statement has to be able to take any spelling.
    mayBeBinary =
        !attempt.plan().oneStatement() || attempt.target().site().has(Site.Fact.MAY_USE_TEMP);
    converters =
        ThreadLocal.withInitial(
            () ->
                new Converter(
                    attempt.layouts()::of,
                    attempt.route().destination().wire(),
                    attempt.route().batching().batchBytes()));
  }

  Batch convert(Block block, Screen.Lender lender) {
    long start = System.nanoTime();
    long[] asking = {0};
    Converter converter = converters.get();
    if (job.run().isLenient()) {
      Converter.Judge judge =
          doubts -> {
            long asked = System.nanoTime();
            Map<Integer, Fault> faults = screen.judge(doubts, lender);
            asking[0] += System.nanoTime() - asked;
            return faults;
          };
      converter.convertLeniently(block, judge, job.standing().doubtsAll);
    } else {
      warmUp.run(() -> converter.convertStrictly(block, mayBeBinary));
    }
    job.meters().converted(converter.payload(), System.nanoTime() - start - asking[0]);
    if (job.standing().screensRows && job.run().isLenient() && !attempt.plan().staged()) {
      converter.rejectRows(rowScreen.judge(converter.payload(), lender));
    }
    return new Batch(block, converter, converter.badRecords(block));
  }

  /** Writes the batch around its bad rows, stopping at the first for which there is no room. */
  Written sift(Lane lane, Batch batch, long room) {
    List<BadRecord> rejects = new ArrayList<>();
    Counts counts =
        Sifter.write(
            lane.session,
            lane.writer,
            batch.payload(),
            (row, error) -> {
              rejects.add(explain(batch, row, error, lane.session));
              return rejects.size() <= room;
            });
    rejects.addAll(batch.bad());
    rejects.sort(Comparator.comparingLong(BadRecord::ordinal));
    return new Written(counts.plus(batch.unsent(rejects)), rejects);
  }

  BadRecord explain(Batch batch, int row, DbError error, Session session) {
    int record = batch.payload().record(row);
    Fault fault = null;
    if (Verdicts.mayBeAboutAValue(error, attempt.table())) {
      fault =
          batch
              .converter()
              .findBadValue(
                  batch.block(),
                  record,
                  doubts -> screen.judge(doubts, use -> use.accept(session)));
    }
    learnFrom(error);
    return batch
        .converter()
        .badRecord(
            batch.block(),
            record,
            fault != null ? fault : Verdicts.ofRow(error.verdict(), attempt.table()));
  }

  /** Has later batches screened for this kind of fault, and says whether they were not before. */
  boolean learnFrom(DbError error) {
    Standing standing = job.standing();
    boolean value = Verdicts.mayBeAboutAValue(error, attempt.table());
    boolean row = !value && (error.is("23514") || error.is("23502"));
    boolean news = (value && !standing.doubtsAll) || (row && !standing.screensRows);
    standing.doubtsAll = standing.doubtsAll || value;
    standing.screensRows = standing.screensRows || row;
    return news;
  }

  Span span(Batch batch) {
    Block block = batch.block();
    return Span.of(
        block,
        job.documents().get(block.origin().document()).dialect(),
        block.count() - batch.converter().blank());
  }
}
