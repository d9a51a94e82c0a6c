package dev.sluice.internal.load;

import static java.util.Objects.requireNonNull;

import dev.sluice.internal.catalog.Catalog;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.catalog.TableName;
import dev.sluice.internal.db.DbError;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.Sql;
import dev.sluice.internal.db.UnknownCommit;
import dev.sluice.internal.ledger.Entry;
import dev.sluice.internal.ledger.Ledger;
import dev.sluice.internal.reject.RejectSpool;
import dev.sluice.options.Mode;
import dev.sluice.report.Counts;
import dev.sluice.report.Reject;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Commits an accepted load, and finds out what became of a commit whose answer was lost. */
final class Commitment {
  private final Attempt attempt;
  private final Job job;
  private final Standing standing;
  private final RejectSpool rejects;

  Commitment(Attempt attempt, RejectSpool rejects) {
    this.attempt = attempt;
    this.job = attempt.job();
    this.standing = job.standing();
    this.rejects = rejects;
  }

  /** The first lane is the lead. It commits last, since it gives a new table its name. */
  void commit(Lanes pool, List<Lane> all) {
    job.meters().phase("committing");
    List<String> marks = publishRejects();
    List<Lane> lanes = new ArrayList<>(all.subList(1, all.size()));
    // A lane that got no rows still holds a lock, which would keep a new table from being renamed.
    lanes.stream().filter(lane -> lane.counts.read() == 0).forEach(lane -> lane.session.close());
    lanes.removeIf(lane -> lane.counts.read() == 0);
    lanes.add(all.get(0));
    Ledger ledger = attempt.ledger();
    long number = attempt.history().nextNumber();
    // Replacing is one transaction, and has given the table new files.
    boolean replaced = ledger != null && job.table().mode == Mode.REPLACE;
    TableInfo table =
        replaced ? Catalog.read(attempt.lead(), attempt.target().site()) : attempt.table();
    Map<Lane, Entry> entries = new HashMap<>();
    for (Lane lane : lanes) {
      if (ledger != null && (!lane.spans.isEmpty() || attempt.history().isEmpty())) {
        Entry.Kind kind = replaced ? Entry.Kind.FINISHED : Entry.Kind.SHARE;
        entries.put(lane, new Entry(number++, kind, lane.spans, lane.counts, marks));
      }
    }
    pool.onEach(lanes, lane -> record(lane, table, entries.get(lane)));
    standing.nextEntry = number;
    if (ledger != null && job.input().rereadable()) {
      job.stopper().uninterrupted(() -> commitRecorded(lanes, marks));
    } else {
      job.stopper().uninterrupted(() -> commitUnrecorded(lanes, marks));
    }
  }

  private void record(Lane lane, TableInfo table, @Nullable Entry entry) {
    if (entry != null && !requireNonNull(attempt.ledger()).record(lane.session, table, entry)) {
      // An earlier attempt's commit has landed after all.
      throw attempt.route().cause();
    }
  }

  /** Rejects reach the disk before their load commits, so that none can be lost. */
  private List<String> publishRejects() {
    Consumer<Reject> listener = standing.rejectsDelivered ? null : job.run().onReject;
    rejects.forEach(
        record -> {
          if (job.writesRejects()) {
            standing.rejectFiles.write(record);
          }
          if (listener != null) {
            listener.accept(record.reject());
          }
        });
    standing.rejectsDelivered = true;
    return standing.rejectFiles.mark();
  }

  /** Whatever is cut short here, another attempt finishes from the ledger. */
  private void commitRecorded(List<Lane> lanes, List<String> marks) {
    standing.rejectFiles.keep(marks);
    standing.openQuestion = "The same command finds out, and finishes the load.";
    for (Lane lane : lanes) {
      try {
        lane.session.commit();
      } catch (DbError e) {
        standing.retriesAttempts = true;
        if (!e.isConnectionLoss()) {
          standing.openQuestion = null;
        }
        throw e;
      }
      standing.committed = standing.committed.plus(lane.counts);
    }
    standing.openQuestion = null;
  }

  /** Only the lead's commit shows: any others are to a table that is still hidden. */
  private void commitUnrecorded(List<Lane> lanes, List<String> marks) {
    Session lead = attempt.lead();
    lanes.subList(0, lanes.size() - 1).forEach(lane -> lane.session.commit());
    TableName scratch = attempt.target().scratch();
    if (scratch != null) {
      lead.execute(
          "ALTER TABLE %1$s RENAME TO %2$s; COMMENT ON TABLE %3$s IS NULL"
              .formatted(
                  scratch.sql(),
                  Sql.name(attempt.target().name().table()),
                  attempt.target().name().sql()));
    }
    List<String> before = standing.rejectFiles.keep(marks);
    try {
      commitAndFindOut(job, lead);
    } catch (DbError e) {
      if (standing.openQuestion == null) {
        standing.rejectFiles.keep(before);
      }
      throw e;
    }
    lanes.forEach(lane -> standing.committed = standing.committed.plus(lane.counts));
  }

  /**
   * Commits lanes whose work it is harmless to repeat. Cut short, the whole load is tried again.
   */
  static void commitRepeatable(Job job, List<Lane> lanes) {
    job.meters().phase("committing");
    Standing standing = job.standing();
    Runnable commitEach =
        () -> {
          for (Lane lane : lanes) {
            try {
              commitAndFindOut(job, lane.session);
            } catch (DbError e) {
              standing.repeats = standing.committed.read() > 0;
              standing.resumable = standing.repeats;
              standing.retriesAttempts = standing.repeats && standing.openQuestion == null;
              if (standing.openQuestion != null) {
                standing.openQuestion =
                    "Part of the rows may be in. The same command finishes the load.";
              }
              throw e;
            }
            standing.committed = standing.committed.plus(lane.counts);
          }
        };
    job.stopper().uninterrupted(commitEach);
  }

  private static void commitAndFindOut(Job job, Session session) {
    Standing standing = job.standing();
    try {
      job.sessions().commitAndFindOut(session, job.reconnecting());
    } catch (UnknownCommit e) {
      standing.openQuestion = e.question();
      throw e.loss();
    }
    if (standing.repeats) {
      standing.repeats = false;
      standing.committed = Counts.NONE;
    }
  }
}
