package dev.sluice;

import dev.sluice.internal.report.Reports;
import dev.sluice.report.LoadPlan;
import dev.sluice.report.LoadReport;
import dev.sluice.report.Traffic;
import dev.sluice.report.Trial;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The runs of one choice of settings in one series. */
final class TrialRuns {
  private final FlowChoice choice;
  private final boolean recheck;
  private final List<LoadReport> runs = new ArrayList<>();

  TrialRuns(FlowChoice choice, boolean recheck) {
    this.choice = choice;
    this.recheck = recheck;
  }

  FlowChoice choice() {
    return choice;
  }

  void add(LoadReport run) {
    runs.add(run);
  }

  Trial trial() {
    LoadPlan plan = runs.getLast().plan().orElseThrow();
    Traffic traffic = runs.getLast().traffic();
    long batches = Math.max(traffic.binaryBatches() + traffic.textBatches(), 1);
    Duration blocked = Duration.ZERO;
    Duration elapsed = Duration.ZERO;
    for (LoadReport run : runs) {
      blocked = blocked.plus(run.timing().readerBlocked());
      elapsed = elapsed.plus(run.timing().elapsed());
    }
    return new Reports.Trial(
        choice.spelled(),
        recheck,
        plan.method(),
        plan.batching(),
        runs.stream()
            .map(run -> run.read() * 1e9 / run.timing().elapsed().toNanos())
            .sorted()
            .toList(),
        batches,
        traffic.bytes() / batches,
        blocked.dividedBy(runs.size()),
        elapsed.dividedBy(runs.size()));
  }
}
