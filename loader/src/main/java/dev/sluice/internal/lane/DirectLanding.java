package dev.sluice.internal.lane;

import dev.sluice.internal.db.Session;
import dev.sluice.internal.table.Deferral;
import dev.sluice.report.Counts;
import java.util.List;
import java.util.function.Consumer;

/** Rows go straight to the table. What was deferred is done after them. */
public record DirectLanding(Deferral deferral, Consumer<String> phase) implements Landing {
  @Override
  public void begin(Session session) {
    deferral.begin(session);
  }

  @Override
  public List<String> keyColumns() {
    return deferral.keyColumns();
  }

  @Override
  public Counts finish(Lane lane, Counts sent, long room, LateRejects late) {
    deferral.finish(lane.session(), lane.keys().ifStored(sent.loaded()), phase);
    return sent;
  }
}
