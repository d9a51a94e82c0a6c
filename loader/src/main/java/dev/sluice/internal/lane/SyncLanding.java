package dev.sluice.internal.lane;

import static java.util.Objects.requireNonNull;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Message;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.merge.KeySplit;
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
import org.jspecify.annotations.Nullable;

/**
 * A staged landing that also deletes the rows that the input lacks, or only counts what it would
 * do.
 */
public final class SyncLanding implements Landing {
  /** The table's rows that one lane answers for, and how many of them are to go. */
  private record Share(String condition, long unwanted) {}

  private final StagedLanding staged;
  private final Pruning pruning;
  private final @Nullable KeySplit split;
  private final SparedKeys spared;
  private final boolean lenient;
  private final boolean forecasts;
  private final Wording wording;
  private final Map<Session, Share> shares = new ConcurrentHashMap<>();

  public SyncLanding(
      Session lead, StagedLanding staged, @Nullable KeySplit split, Wording wording) {
    this.staged = staged;
    this.split = split;
    this.wording = wording;
    TargetTable target = staged.target();
    pruning = new Pruning(lead, target, staged.stage());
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
          Session session = lane.session();
          String share =
              all.size() == 1
                  ? "true"
                  : requireNonNull(split).isInShare(all.indexOf(lane), all.size());
          staged.mergeOn(session).prepare(lane.counts().loaded());
          shares.put(session, new Share(share, pruning.mark(session, share, lenient)));
        });
    long unwanted = shares.values().stream().mapToLong(Share::unwanted).sum();
    Failure refusal =
        pruning.review(all.getFirst().session(), unwanted, staged.notices()).orElse(null);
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
  public Counts finish(Session session, Counts sent, long room, LateRejects late) {
    Share share = requireNonNull(shares.remove(session));
    if (forecasts) {
      return staged
          .mergeOn(session)
          .forecast(sent.loaded())
          .plus(StagedLanding.unsent(sent))
          .plus(Reports.Counts.ofDeleted(share.unwanted()));
    }

    long early = pruning.beforeMerge(session, share.condition());
    Counts merged =
        staged.finish(
            session,
            sent,
            room,
            inOrder ->
                late.merge(next ->
                    inOrder.accept(record -> {
                      if (lenient) {
                        spared.requireKey(record.reject());
                      }
                      next.accept(record);
                    })));

    if (lenient) {
      spared.drop(session);
    }
    long last =
        staged
            .target()
            .settings()
            .companions
            .deleteLast(session, open -> deleteRest(open, share.unwanted() - early));
    return merged.plus(Reports.Counts.ofDeleted(early + last));
  }

  private long deleteRest(Session session, long left) {
    long deleted = pruning.afterMerge(session, left);
    if (deleted < left) {
      staged
          .notices()
          .accept(
              "A trigger kept, or another session took, "
                  + Words.count(left - deleted, "row")
                  + " that the input lacks.");
    }
    return deleted;
  }
}
