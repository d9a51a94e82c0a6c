package dev.sluice.internal.load;

import static java.util.Objects.requireNonNull;

import dev.sluice.internal.db.DbError;
import dev.sluice.internal.encode.KeyDealer;
import dev.sluice.internal.encode.Payload;
import dev.sluice.internal.format.Block;
import dev.sluice.internal.merge.KeySplit;
import dev.sluice.internal.merge.Merge;
import dev.sluice.internal.merge.Stage;
import dev.sluice.internal.plan.Caution;
import dev.sluice.report.Counts;
import dev.sluice.report.Progress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * An upsert or skip-existing load on several connections. Rows are dealt out by key, so each
 * connection stages and merges keys that no other has. Whatever would need the input's order across
 * them, such as a bad row, rolls all back and is left to one connection.
 */
final class SplitMerge {
  /** The number of shares is fixed before the first row, so a late connection is done without. */
  private static final Duration TIME_TO_CONNECT = Duration.ofSeconds(1);

  private final Attempt attempt;
  private final Job job;
  private final Stage stage;
  private final Handling handling;

  SplitMerge(Attempt attempt) {
    this.attempt = attempt;
    job = attempt.job();
    stage = requireNonNull(attempt.route().stage());
    handling = new Handling(attempt);
  }

  void run() {
    attempt.lead().set(AtomicLoad.IMPATIENT);
    try (Lanes lanes = attempt.lanes(attempt.target().site().lock())) {
      List<Lane> all = lanes.gather(TIME_TO_CONNECT);
      try {
        lanes.onEach(all, this::begin);
        write(all);
        lanes.onEach(all, this::merge);
      } catch (DbError e) {
        throw e.isAboutARow() || e.isLockConflict() ? oneConnection() : e;
      }
      Commitment.commitRepeatable(job, all);
    }
  }

  private static Trouble oneConnection() {
    return new Trouble(Caution.STAGED, null);
  }

  private void begin(Lane lane) {
    lane.session.checkConstraintsNow();
    stage.create(lane.session, "TEMPORARY");
  }

  private void write(List<Lane> all) {
    Attempt.Route route = attempt.route();
    KeySplit split = requireNonNull(route.split());
    Supplier<KeyDealer> newDealer =
        () ->
            new KeyDealer(
                split.key(),
                split.exact(),
                route.destination().wire(),
                all.size(),
                route.batching().batchBytes());
    Map<Thread, KeyDealer> dealers = new ConcurrentHashMap<>();
    attempt
        .feed()
        .run(
            Progress.LOADING,
            block ->
                write(
                    block,
                    dealers.computeIfAbsent(Thread.currentThread(), worker -> newDealer.get()),
                    all));
  }

  private void write(Block block, KeyDealer dealer, List<Lane> all) {
    Handling.Batch batch =
        handling.convert(
            block,
            use -> {
              throw oneConnection();
            });
    List<Payload> shares = batch.bad().isEmpty() ? dealer.deal(batch.payload()) : null;
    if (shares == null) {
      throw oneConnection();
    }
    for (int turn = 0; turn < all.size(); turn++) {
      // Each batch begins at another lane, so that the workers do not queue for the same one.
      int index = (int) ((block.origin().sequence() + turn) % all.size());
      Lane lane = all.get(index);
      synchronized (lane) {
        if (lane.isDueBefore(block)) {
          lane.counts = lane.counts.plus(lane.writer.finish());
        }
        lane.writer.write(shares.get(index), 0, shares.get(index).rows());
        lane.counts = lane.counts.plus(turn == 0 ? batch.unsent(List.of()) : Counts.NONE);
      }
    }
  }

  private void merge(Lane lane) {
    Counts staged = lane.counts.plus(lane.writer.finish());
    Merge merge = attempt.mergeOn(lane.session, stage);
    Counts merged = merge.run(staged.loaded(), 0, attempt.route().deferral(), false);
    merge.forEachRefused(
        attempt::fileName,
        refused -> {
          throw oneConnection();
        });
    merge.cleanUp();
    lane.counts = merged.plus(new Counts(0, 0, 0, staged.blank(), 0, 0, 0));
  }
}
