package dev.sluice.internal.load;

import static java.util.Objects.requireNonNull;

import dev.sluice.internal.catalog.Catalog;
import dev.sluice.internal.commit.Selection;
import dev.sluice.internal.control.Cancellation;
import dev.sluice.internal.db.Connector;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.mapping.TableSettings;
import dev.sluice.internal.plan.Fact;
import dev.sluice.internal.plan.RunSettings;
import dev.sluice.internal.source.RecordBatch;
import dev.sluice.internal.source.Records;
import dev.sluice.options.OptionException;
import dev.sluice.report.LoadPlan;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A load whose batches are handed to it by the caller's own workers, and which the caller commits.
 */
public final class PushedLoad implements AutoCloseable {
  /** What one writer's loads share, so that a load for each batch need not plan again. */
  public static final class Memory {
    private record Known(PreparedLoad prepared, String signature) {}

    private final AtomicLong loads = new AtomicLong();
    private volatile @Nullable Known known;
  }

  private final Job job;
  private final Memory memory;
  private @Nullable Session lead;
  private @Nullable Attempt attempt;
  private volatile @Nullable AtomicDriver driver;
  private @Nullable RuntimeException failure;

  /** The records must be of a kind that is read once, since no attempt can follow the first. */
  public PushedLoad(
      Connector connector, Records records, TableSettings table, RunSettings run, Memory memory) {
    job = new Job(connector, records, Selection.ALL, table, run);
    this.memory = memory;
    memory.loads.incrementAndGet();
  }

  /** Several threads may call this at once, with sequence numbers that count up from 0. */
  public void write(RecordBatch batch) {
    try {
      driver().write(batch);
    } catch (RuntimeException e) {
      throw fail(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw fail(Cancellation.failure());
    }
  }

  public void commit() {
    try {
      AtomicDriver open = driver();
      open.commit();
      open.close();
      AfterCommit.run(requireNonNull(attempt));
    } catch (RuntimeException e) {
      throw fail(e);
    }
  }

  private synchronized AtomicDriver driver() {
    if (failure != null) {
      throw failure;
    }
    AtomicDriver open = driver;
    if (open == null) {
      job.records.open(job.cancellation::check, job::notice);
      lead = job.sessions.begin();
      attempt = prepare(lead);
      open = new AtomicDriver(attempt, ReadPass.Range.ALL);
      driver = open;
      open.begin();
    }
    return open;
  }

  private Attempt prepare(Session session) {
    var preparation = new Preparation(job, session, Set.of(), Purpose.LOAD);
    Memory.Known known = memory.known;
    if (known != null) {
      session.set(known.prepared().settings());
      session.execute(known.prepared().target().context().lock());
      if (Catalog.signature(session, known.prepared().target().info()).equals(known.signature())) {
        return preparation.reuse(known.prepared());
      }
    }
    Attempt fresh = preparation.prepare();
    if (!job.table.isMoreThanRows() && !fresh.plan().facts().has(Fact.DEFERS)) {
      memory.known = new Memory.Known(fresh.prepared(), Catalog.signature(session, fresh.table()));
    }
    return fresh;
  }

  /** Every later call reports the first failure, since the others only follow from it. */
  private synchronized RuntimeException fail(RuntimeException thrown) {
    if (failure == null) {
      LoadPlan plan = attempt == null ? null : attempt.prepared().summary();
      failure =
          thrown instanceof OptionException
              ? thrown
              : memory.loads.get() > 1
                  ? FailureReport.amongBatches(thrown, job, job.report(plan))
                  : FailureReport.exception(thrown, job, job.report(plan));
    }
    AtomicDriver open = driver;
    if (open != null) {
      open.abort();
    }
    return failure;
  }

  /** Rolls back, unless the load is committed. */
  @Override
  public synchronized void close() {
    AtomicDriver open = driver;
    try (job) {
      if (open != null) {
        open.close();
      } else if (lead != null) {
        lead.close();
      }
    } catch (RuntimeException e) {
      throw FailureReport.exception(e, job, job.report(null));
    }
  }
}
