package dev.sluice.internal.lane;

import dev.sluice.internal.encode.OmittedField;
import dev.sluice.internal.encode.Payload;
import dev.sluice.internal.table.IdSupply;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gives rows the ids that their table would, drawn in input order, so that the rows can then take
 * any lane.
 *
 * <p>One session draws them all, since each has its own cache of a sequence. It writes no rows
 * unless there is no other: it would have to end its COPY for each batch.
 */
public final class RowNumbering {
  private final List<IdSupply> supplies;
  private final Lanes lanes;
  private final Sequencer turn = new Sequencer(0);
  private final @Nullable Lane drawer;

  /** No row is sent yet, and the lanes are sealed. */
  public RowNumbering(List<IdSupply> supplies, Lanes lanes) {
    this.supplies = supplies;
    this.lanes = lanes;
    drawer = lanes.reserve();
  }

  /** Several workers call this at once. */
  public void number(long batch, Payload rows) throws InterruptedException {
    List<OmittedField> fields =
        supplies.stream().map(ids -> new OmittedField(ids.column(), rows)).toList();
    List<long[]> drawn = new ArrayList<>();
    turn.await(batch);
    Lane lane = drawer != null ? drawer : lanes.take();
    lane.confirm();
    for (int index = 0; index < fields.size(); index++) {
      drawn.add(supplies.get(index).take(lane.session(), fields.get(index).rowsWithout()));
    }
    if (drawer == null) {
      lanes.give(lane);
    }
    turn.pass();
    for (int index = 0; index < fields.size(); index++) {
      fields.get(index).addIds(drawn.get(index));
    }
  }

  /** Follows the last row. */
  public void finish() {
    if (drawer != null) {
      lanes.discard(drawer);
    }
  }
}
