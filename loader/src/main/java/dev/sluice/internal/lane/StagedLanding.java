package dev.sluice.internal.lane;

import dev.sluice.internal.db.Session;
import dev.sluice.internal.merge.Merge;
import dev.sluice.internal.merge.Stage;
import dev.sluice.internal.plan.Fact;
import dev.sluice.internal.plan.Plan;
import dev.sluice.internal.plan.Precaution;
import dev.sluice.internal.report.Reports;
import dev.sluice.internal.table.Deferral;
import dev.sluice.internal.table.TargetTable;
import dev.sluice.report.Counts;
import java.util.List;
import java.util.function.Consumer;

/**
 * Rows go to a temporary table, and are merged from there.
 *
 * @param inputs the names of the load's inputs
 */
public record StagedLanding(
    Stage stage,
    TargetTable target,
    Deferral deferral,
    Plan plan,
    List<String> inputs,
    Consumer<String> phase,
    Consumer<String> notices)
    implements Landing {
  @Override
  public void begin(Session session) {
    session.checkConstraintsNow();
    stage.create(session, "TEMPORARY");
  }

  Merge mergeOn(Lane lane) {
    Session session = lane.session();
    return new Merge(
            session,
            stage,
            stage.mergeInto(session, target.info(), target.settings().mode, target.key()),
            plan.connections(),
            phase)
        .of(lane.share())
        .onNotice(notices)
        .readOnce(!plan.facts().has(Fact.REREADABLE));
  }

  static Counts unsent(Counts sent) {
    return new Reports.Counts(0, sent.rejected(), sent.filtered(), sent.blank(), 0, 0, 0);
  }

  @Override
  public Counts finish(Lane lane, Counts sent, long room, LateRejects late) {
    return finish(mergeOn(lane), sent, room, late);
  }

  Counts finish(Merge merge, Counts sent, long room, LateRejects late) {
    boolean troubled =
        plan.facts().takes(Precaution.STAGE) || plan.facts().takes(Precaution.SAVEPOINTS);
    Counts merged = merge.run(sent.loaded(), room, deferral, troubled);
    long[] refused = {0};
    late.merge(next -> merge.forEachRefused(inputs::get, next.andThen(record -> refused[0]++)));
    merge.cleanUp();
    return merged.plus(unsent(sent)).plus(new Reports.Counts(0, refused[0], 0, 0, 0, 0, 0));
  }
}
