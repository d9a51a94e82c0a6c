package dev.sluice.internal.load;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Threads;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.catalog.TableName;
import dev.sluice.internal.db.Backoff;
import dev.sluice.internal.db.Connector;
import dev.sluice.internal.db.DbError;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.Sessions;
import dev.sluice.internal.format.Document;
import dev.sluice.internal.input.Input;
import dev.sluice.internal.input.ReadSettings;
import dev.sluice.internal.ledger.Entry;
import dev.sluice.internal.ledger.History;
import dev.sluice.internal.mapping.TableSettings;
import dev.sluice.internal.plan.Caution;
import dev.sluice.internal.plan.Compatibility;
import dev.sluice.internal.plan.RunSettings;
import dev.sluice.internal.reject.RejectFiles;
import dev.sluice.internal.reject.RejectNames;
import dev.sluice.internal.reject.RejectTally;
import dev.sluice.internal.table.Scratch;
import dev.sluice.options.Commit;
import dev.sluice.options.Mode;
import dev.sluice.options.OptionException;
import dev.sluice.report.LoadReport;
import dev.sluice.report.Preview;
import dev.sluice.report.Progress;
import dev.sluice.report.Rejects;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.LoggerFactory;

/** One load from start to end: attempts until one commits or fails for good, then the report. */
public final class LoadRun implements AutoCloseable {
  private static final long TICK_MILLIS = 100;

  private final Supplier<List<Input>> inputs;
  private final ReadSettings read;
  private final Job job;
  private final Standing standing;
  private final Thread ticker;

  public LoadRun(
      Connector connector,
      Supplier<List<Input>> inputs,
      ReadSettings read,
      TableSettings table,
      RunSettings run) {
    this.inputs = inputs;
    this.read = read;

    List<Document> documents = new ArrayList<>();
    standing = new Standing(new RejectFiles(run.rejects, documents), run.notices);
    var sessions = new Sessions(connector, run.patience, standing::notice);
    job =
        new Job(
            documents,
            table,
            run,
            sessions,
            new Stopper(sessions, run.cancelled),
            new Meters(),
            standing);
    ticker = Threads.start("progress", this::tick);
  }

  public LoadReport load() {
    return explained(
        () -> {
          open();
          Attempt committed = attemptUntilCommitted();
          job.stopper().rowsCommitted();
          standing.rejectFiles.finished();
          new Epilogue(committed).run();
          return report();
        });
  }

  public Preview preview() {
    return explained(
        () -> {
          open();
          standing.tally = new RejectTally(job.run().maxErrors, 0);
          try (Session lead = job.sessions().begin()) {
            return Previewer.of(
                new Preparation(job, lead, new Trouble(Caution.FAST, null), true).prepare());
          }
        });
  }

  private <R> R explained(Supplier<R> work) {
    try {
      return work.get();
    } catch (OptionException e) {
      throw e;
    } catch (RuntimeException | OutOfMemoryError e) {
      job.stopper().absorbInterrupt();
      throw Explanations.exception(e, job, report());
    }
  }

  private void open() {
    Set<String> seen = new HashSet<>();
    Path rejects = job.run().rejects;
    for (Input input : inputs.get()) {
      if (input.identity() != null && !seen.add(input.identity())) {
        throw new Failure(input.name() + " is given twice, which would load its rows twice.", "");
      }
      job.documents()
          .add(
              new Document(
                  job.documents().size(),
                  input,
                  read,
                  job.stopper()::check,
                  job.run().flushInterval != null || job.run().commit == Commit.BATCH));
    }
    if (rejects != null && RejectNames.isAnyOf(rejects, seen)) {
      throw new Failure(
          rejects + " is an input of this load, so it cannot also take the rejected rows.",
          "Give --rejects another name.");
    }
  }

  private Attempt attemptUntilCommitted() {
    Trouble cause = new Trouble(Caution.FAST, null);
    Backoff backoff = null;
    while (true) {
      try {
        return attempt(cause);
      } catch (Trouble next) {
        cause = next;
      } catch (DbError e) {
        backoff = backoff != null ? backoff : job.reconnecting();
        if (!standing.retriesAttempts || !e.isWorthRetrying() || !backoff.pause()) {
          throw e;
        }
        job.notice("Trying again after: " + e.describe());
      }
    }
  }

  private Attempt attempt(Trouble cause) {
    job.stopper().check();
    job.meters().phase("preparing");
    Session lead = job.sessions().begin();
    standing.retriesAttempts |= job.run().commit == Commit.BATCH && !job.sessions().isSingle();
    var preparation = new Preparation(job, lead, cause, false);
    boolean committed = false;
    try (lead) {
      Compatibility.refuse(
          lead.isNested() && job.run().commit == Commit.BATCH,
          "--commit batch cannot run inside the caller's transaction.");
      Attempt attempt = preparation.prepare();
      resume(attempt.history());
      if (attempt.history().isFinished() && job.table().mode == Mode.REPLACE) {
        verifyOnly(attempt);
      } else if (job.run().commit == Commit.BATCH) {
        new BatchLoad(attempt).run();
      } else if (attempt.route().split() != null) {
        new SplitMerge(attempt).run();
      } else {
        new AtomicLoad(attempt).run();
      }
      committed = true;
      return attempt;
    } finally {
      TableName scratch = preparation.scratch();
      if (scratch != null && !committed) {
        job.stopper().absorbInterrupt();
        Scratch.drop(job.sessions(), scratch);
      }
    }
  }

  private void resume(History history) {
    standing.openQuestion = null;
    standing.nextEntry = history.nextNumber();
    standing.tally = new RejectTally(job.run().maxErrors, history.asCounts().rejected());
    if (history.spans().stream().anyMatch(span -> span.document() >= job.documents().size())) {
      throw new Failure(
          "This load had more inputs when it began.",
          "Give it the same ones, or use --restart or another --load-id.");
    }
    Entry last = history.last();
    boolean unfinished = last != null && !history.isFinished();
    if (unfinished && history.earlier().read() > 0) {
      job.notice(
          "Resuming: " + Words.count(history.earlier().read(), "record") + " already committed.");
    }
    if (last != null && unfinished && !last.rejects().isEmpty()) {
      if (!standing.rejectFiles.resume(last.rejects(), last.kind() == Entry.Kind.SHARE)) {
        job.notice(
            "This load's earlier reject file was moved or changed, so further rejects go to a new one.");
      }
      return;
    }
    if (!history.isFinished()) {
      standing.rejectFiles.resume(List.of(), false);
      standing.rejectFiles.requireFree(!job.run().restart);
    }
  }

  private void verifyOnly(Attempt attempt) {
    attempt
        .feed()
        .run(
            "checking the input",
            block -> {
              throw new Failure(
                  "The input has grown since the load with this --load-id replaced the table.",
                  "Give it a new --load-id.");
            });
  }

  private LoadReport report() {
    Rejects rejects =
        standing.committed.rejected() == 0
            ? new Rejects(List.of(), Map.of(), List.of())
            : standing.tally.summary(standing.rejectFiles.paths());
    return new LoadReport(
        standing.committed,
        rejects,
        Optional.ofNullable(standing.plan),
        job.meters().timing(),
        job.meters().traffic());
  }

  private void tick() {
    Consumer<Progress> listener = job.run().progress;
    try {
      while (true) {
        Thread.sleep(TICK_MILLIS);
        job.stopper().poll();
        try {
          if (listener != null) {
            listener.accept(job.meters().progress(standing.tally.count()));
          }
        } catch (RuntimeException e) {
          LoggerFactory.getLogger(LoadRun.class)
              .warn("The progress listener failed, and is not called again", e);
          listener = null;
        }
      }
    } catch (InterruptedException e) {
      // The load is over.
    }
  }

  @Override
  public void close() {
    job.stopper().absorbInterrupt();
    ticker.interrupt();
    Threads.join(ticker, 10 * TICK_MILLIS);
    standing.rejectFiles.close();
    job.documents().forEach(Document::close);
    job.sessions().close();
    job.stopper().restoreInterrupt();
  }
}
