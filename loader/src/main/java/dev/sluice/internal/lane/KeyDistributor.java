package dev.sluice.internal.lane;

import dev.sluice.internal.base.Reusables;
import dev.sluice.internal.catalog.Column;
import dev.sluice.internal.db.DbError;
import dev.sluice.internal.encode.KeyDealer;
import dev.sluice.internal.encode.Payload;
import dev.sluice.internal.encode.SeenIntegers;
import dev.sluice.internal.encode.WireFormat;
import dev.sluice.internal.merge.KeySplit;
import dev.sluice.internal.merge.Share;
import dev.sluice.internal.source.RecordBatch;
import dev.sluice.report.Counts;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sends each row to the lane that takes its key, so that each lane merges keys that no other has.
 */
public final class KeyDistributor {
  private final List<Lane> lanes;
  private final Reusables<KeyDealer> dealers;
  private volatile @Nullable DbError failure;

  public KeyDistributor(KeySplit split, WireFormat wire, List<Lane> lanes, int batchBytes) {
    this.lanes = lanes;
    SeenIntegers seen = split.isOneInteger() ? new SeenIntegers() : null;
    List<String> hashed = split.exact().stream().map(Column::name).toList();
    dealers =
        new Reusables<>(
            () -> new KeyDealer(split.key(), hashed, seen, wire, lanes.size(), batchBytes));
    for (int index = 0; index < lanes.size(); index++) {
      String condition = split.isInShare(index, lanes.size());
      lanes.get(index).assign(new Share(condition, () -> seen != null && seen.areDistinct()));
    }
  }

  /** Returns false, having sent nothing, if it cannot tell the lane of some row. */
  public boolean send(RecordBatch batch, Payload payload, Counts unsent) {
    KeyDealer dealer = dealers.take();
    List<Payload> shares = dealer.deal(payload);
    for (int turn = 0; shares != null && turn < lanes.size(); turn++) {
      // Each batch begins at another lane, so that the workers do not queue for the same one.
      int index = (int) ((batch.sequence() + turn) % lanes.size());
      Lane lane = lanes.get(index);
      synchronized (lane) {
        send(lane, batch, shares.get(index));
        lane.count(turn == 0 ? unsent : Counts.NONE);
      }
    }
    dealers.give(dealer);
    return shares != null;
  }

  /** The next worker on a failed lane would only learn that its transaction is aborted. */
  private void send(Lane lane, RecordBatch batch, Payload share) {
    DbError earlier = failure;
    if (earlier != null) {
      throw earlier;
    }
    try {
      lane.send(batch, share, true);
    } catch (DbError e) {
      failure = e;
      throw e;
    }
  }
}
