package dev.sluice.internal.load;

import dev.sluice.internal.catalog.Constraint;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.ledger.History;
import dev.sluice.internal.ledger.Ledger;
import dev.sluice.internal.mapping.Layouts;
import dev.sluice.internal.merge.KeySplit;
import dev.sluice.internal.merge.Merge;
import dev.sluice.internal.merge.Stage;
import dev.sluice.internal.plan.Plan;
import dev.sluice.internal.table.Deferral;
import dev.sluice.internal.write.Destination;
import dev.sluice.report.Batching;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One try at a load, prepared: the table is locked, the inputs are bound to it, and there is a
 * plan.
 *
 * @param ledger the ledger, if this attempt writes to it
 * @param presence SQL that each further session runs at the start of its transactions
 */
record Attempt(
    Job job,
    Session lead,
    Target target,
    Layouts layouts,
    Route route,
    @Nullable Ledger ledger,
    History history,
    String presence) {

  /** The plan, and all that follows from it. */
  record Route(
      Plan plan,
      Batching batching,
      Destination destination,
      Deferral deferral,
      @Nullable Stage stage,
      @Nullable Constraint key,
      @Nullable KeySplit split,
      Trouble cause) {}

  TableInfo table() {
    return target.table();
  }

  Plan plan() {
    return route.plan();
  }

  private Lane laneOn(Session session, CopyLengths lengths) {
    return new Lane(session, route.destination().writerOn(session, plan().oneStatement()), lengths);
  }

  /** Returns lanes whose sessions have the lead's settings, and run {@code preamble} first. */
  Lanes lanes(String preamble) {
    Map<String, String> settings = lead.settings();
    CopyLengths lengths = CopyLengths.of(this);
    return new Lanes(
        job,
        laneOn(lead, lengths),
        plan().connections(),
        session -> {
          session.begin(settings, presence + "; " + preamble);
          if (route.stage() == null) {
            route.deferral().begin(session);
          }
          return laneOn(session, lengths);
        });
  }

  Feed feed() {
    return new Feed(job, route.batching(), history.spans()).loading(layouts);
  }

  Merge mergeOn(Session session, Stage stage) {
    return new Merge(
        session,
        stage,
        stage.mergeInto(session, table(), target.settings().mode, route.key()),
        plan().connections(),
        job.meters()::phase);
  }

  String fileName(int document) {
    return job.documents().get(document).name();
  }
}
