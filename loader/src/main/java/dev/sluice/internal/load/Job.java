package dev.sluice.internal.load;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Message;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.commit.CommitLog;
import dev.sluice.internal.commit.RejectDelivery;
import dev.sluice.internal.commit.Resumption;
import dev.sluice.internal.commit.Selection;
import dev.sluice.internal.control.Cancellation;
import dev.sluice.internal.control.Listeners;
import dev.sluice.internal.control.Meters;
import dev.sluice.internal.db.Backoff;
import dev.sluice.internal.db.Connector;
import dev.sluice.internal.db.Sessions;
import dev.sluice.internal.mapping.TableSettings;
import dev.sluice.internal.plan.RunSettings;
import dev.sluice.internal.report.Reports;
import dev.sluice.internal.source.Records;
import dev.sluice.internal.table.IdSupply;
import dev.sluice.report.Counts;
import dev.sluice.report.LoadPlan;
import dev.sluice.report.LoadReport;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Everything that lasts for a whole load, across its attempts. */
final class Job implements AutoCloseable {
  final Records records;
  final Selection selection;
  final TableSettings table;
  final RunSettings run;
  final Sessions sessions;
  final Cancellation cancellation;
  final Listeners listeners;
  final Meters meters = new Meters();
  final CommitLog log = new CommitLog();
  final RejectDelivery rejects;
  final Resumption resumption;

  /** The ids of an attempt that was rolled back, until the next takes them. */
  List<IdSupply> undoneIds = List.of();

  private @Nullable Backoff recovery;

  Job(
      Connector connector,
      Records records,
      Selection selection,
      TableSettings table,
      RunSettings run) {
    this.selection = selection;
    this.records = records;
    this.table = table;
    this.run = run;
    sessions = new Sessions(connector, run.timeouts, this::notice);
    cancellation = new Cancellation(sessions::haltAll, run.cancelled);
    listeners = new Listeners(run, cancellation::isAsked);
    rejects = new RejectDelivery(run, records, listeners);
    resumption = new Resumption(records, run, log, cancellation::check, this::notice);
  }

  void notice(CharSequence text) {
    listeners.notice(Message.from(text).in(run.wording));
  }

  void requireExpected(Counts counts) {
    Long expected = run.expectedRows;
    long records = counts.read() - counts.blank();
    if (expected != null && expected != records) {
      throw Failure.ofInput(
          Message.of(
              "The input has %s, where --expect-rows says %s.",
              Words.count(records, "record"), Words.count(expected)),
          "");
    }
  }

  Backoff waitingForLock() {
    return new Backoff(run.timeouts.lock(), cancellation::check);
  }

  /** Returns how to wait, from now on, for a server that has gone away. */
  Backoff reconnecting() {
    return new Backoff(run.timeouts.silence().multipliedBy(3).dividedBy(2), cancellation::check);
  }

  /** Returns the one wait that asking about a lost commit and trying again share. */
  Backoff recovering() {
    recovery = recovery != null ? recovery : reconnecting();
    return recovery;
  }

  @Override
  public void close() {
    cancellation.absorbInterrupt();
    try (cancellation;
        sessions;
        records;
        rejects) {
      listeners.close();
    }
  }

  LoadReport report(@Nullable LoadPlan plan) {
    return new Reports.LoadReport(
        log.counts(),
        rejects.summary(log.counts()),
        Optional.ofNullable(plan),
        meters.timing(),
        meters.traffic(),
        List.of());
  }
}
