package dev.sluice.internal.load;

import dev.sluice.internal.db.Backoff;
import dev.sluice.internal.db.Sessions;
import dev.sluice.internal.format.Document;
import dev.sluice.internal.mapping.TableSettings;
import dev.sluice.internal.plan.InputFacts;
import dev.sluice.internal.plan.RunSettings;
import java.time.Duration;
import java.util.List;

/** Everything that lasts for a whole load, across its attempts. */
record Job(
    List<Document> documents,
    TableSettings table,
    RunSettings run,
    Sessions sessions,
    Stopper stopper,
    Meters meters,
    Standing standing) {

  InputFacts input() {
    return InputFacts.of(documents, run.largeBytes);
  }

  void notice(String text) {
    standing.notice(text);
  }

  /** A caller who takes the rejects through a listener gets no file unasked. */
  boolean writesRejects() {
    return run.isLenient() && (run.rejects != null || run.onReject == null);
  }

  Backoff backoff(Duration patience) {
    return new Backoff(patience, stopper::check);
  }

  /** Returns how to wait for a server that has gone away. */
  Backoff reconnecting() {
    return backoff(run.patience.silence().multipliedBy(3).dividedBy(2));
  }
}
