package dev.sluice.internal.load;

import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.commit.AttemptLedger;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.lane.Lane;
import dev.sluice.internal.lane.Lanes;
import dev.sluice.internal.plan.Plan;
import dev.sluice.internal.table.SentKeys;
import dev.sluice.internal.table.TargetTable;
import dev.sluice.report.Batching;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * One try at a load, prepared: the table is locked, the records are bound to it, and there is a
 * plan.
 */
record Attempt(Job job, Session lead, PreparedLoad prepared, AttemptLedger attemptLedger) {
  /** Two lanes can wait for each other's uncommitted key, and the server cannot see the cycle. */
  static final Map<String, String> IMPATIENT = Map.of("lock_timeout", "1000");

  Plan plan() {
    return prepared.plan();
  }

  TargetTable target() {
    return prepared.target();
  }

  TableInfo table() {
    return prepared.target().info();
  }

  Batching batching() {
    return prepared.summary().batching();
  }

  boolean lanesMayCollide() {
    return plan().connections() > 1 && table().is(TableInfo.Trait.EXCLUSIVE_KEYS);
  }

  /** Returns the lanes. Each but the lead starts like it, and is then passed to {@code setUp}. */
  Lanes lanes(Consumer<Session> setUp) {
    Map<String, String> settings = lead.settings();
    String preamble = lead.preamble() + "; " + target().context().lock();
    lead.setPreamble(preamble);
    Function<Session, Lane> laneOn =
        session ->
            new Lane(
                session,
                prepared.destination().writerOn(session, plan().oneStatement()),
                attemptLedger.newSpans(),
                prepared.sequences(),
                new SentKeys(prepared.landing().keyColumns()));
    return new Lanes(
        job.sessions,
        job::notice,
        laneOn.apply(lead),
        plan().sessions(),
        session -> {
          session.begin(settings, preamble);
          setUp.accept(session);
          return laneOn.apply(session);
        });
  }

  ReadPass pass() {
    return new ReadPass(job, batching(), attemptLedger.history().spans(), prepared.bound());
  }
}
