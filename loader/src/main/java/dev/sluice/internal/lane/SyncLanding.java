package dev.sluice.internal.lane;

import static java.util.Objects.requireNonNull;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Message;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.merge.Merge;
import dev.sluice.internal.merge.Pruning;
import dev.sluice.internal.merge.SparedKeys;
import dev.sluice.internal.plan.Fact;
import dev.sluice.internal.report.Reports;
import dev.sluice.internal.table.TargetTable;
import dev.sluice.options.Wording;
import dev.sluice.report.Counts;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A staged landing that also deletes the rows that the input lacks, or only counts what it would
 * do.
 */
public final class SyncLanding implements Landing {
  /** What a lane has left to do once it is reviewed. */
  private record Pending(Merge merge, Pruning.Marked unwanted) {}

  private final StagedLanding staged;
  private final Pruning pruning;
  private final SparedKeys spared;
  private final boolean lenient;
  private final boolean forecasts;
  private final Wording wording;
  private final Map<Lane, Pending> pending = new ConcurrentHashMap<>();

  public SyncLanding(Session lead, StagedLanding staged, Wording wording) {
    this.staged = staged;
    this.wording = wording;
    TargetTable target = staged.target();
    pruning = new Pruning(lead, target, staged.stage(), staged.notices());
    spared = new SparedKeys(staged.stage(), target.info(), requireNonNull(target.key()));
    lenient = staged.plan().facts().has(Fact.SETS_ROWS_ASIDE);
    forecasts = staged.plan().facts().has(Fact.FORECAST);
  }

  @Override
  public void begin(Session session) {
    staged.begin(session);
    if (lenient) {
      spared.create(session);
    }
  }

  @Override
  public List<String> neededOfBadRecords() {
    return spared.key().columns();
  }

  @Override
  public void setAside(Session session, List<SparedKeys.Spared> records) {
    spared.add(session, records);
  }

  @Override
  public void review(Lanes lanes) {
    List<Lane> all = lanes.seal();
    staged.target().requireRows(Lanes.total(all));
    lanes.onEach(
        all,
        lane -> {
          Merge merge = staged.mergeOn(lane);
          long rows = lane.counts().loaded();
          pending.put(lane, new Pending(merge, pruning.mark(lane.session(), merge, rows, lenient)));
        });
    long unwanted =
        all.stream().mapToLong(lane -> requireNonNull(pending.get(lane)).unwanted().rows()).sum();
    Failure refusal = pruning.review(all.getFirst().session(), unwanted).orElse(null);
    if (refusal != null && forecasts) {
      staged
          .notices()
          .accept(
              Message.of("It would be refused. %s %s", refusal.problem(), refusal.wayOut())
                  .in(wording));
    } else if (refusal != null) {
      throw refusal;
    }
  }

  @Override
  public Counts finish(Lane lane, Counts sent, long room, LateRejects late) {
    Pending work = requireNonNull(pending.remove(lane));
    if (forecasts) {
      return work.merge()
          .forecast(sent.loaded())
          .plus(StagedLanding.unsent(sent))
          .plus(Reports.Counts.ofDeleted(work.unwanted().rows()));
    }
    Counts counts =
        work.unwanted()
            .deleteAround(() -> staged.finish(work.merge(), sent, room, requiringKeys(late)));
    if (lenient) {
      spared.drop(lane.session());
    }
    return counts;
  }

  private LateRejects requiringKeys(LateRejects late) {
    return inOrder ->
        late.merge(next ->
            inOrder.accept(record -> {
              if (lenient) {
                spared.requireKey(record.reject());
              }
              next.accept(record);
            }));
  }
}
