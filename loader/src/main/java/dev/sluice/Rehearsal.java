package dev.sluice;

import dev.sluice.internal.mapping.TableSettings;
import dev.sluice.internal.plan.RunSettings;
import dev.sluice.internal.table.Twin;
import dev.sluice.options.Commit;
import dev.sluice.options.Defer;
import dev.sluice.options.Mode;
import dev.sluice.report.LoadPlan;
import dev.sluice.report.LoadReport;

/** Loads a twin of the table by the plan that the real table would get, and leaves no trace. */
record Rehearsal(Loader real, Twin twin) {
  LoadReport load(LoadPlan plan, long records) {
    Source sample = real.source().limit(records);
    return twin.whileEmpty(
        connector -> new Dispatch(connector, sample, table(plan), run(plan)).load());
  }

  private TableSettings table(LoadPlan plan) {
    return real.table()
        .with(table -> {
          table.name = twin.name();
          table.after = null;
          table.mode =
              switch (table.mode) {
                case REPLACE -> Mode.APPEND;
                case SYNC -> Mode.UPSERT;
                default -> table.mode;
              };
          table.maxDeletes = null;
          table.defer = plan.defersIndexes() ? Defer.INDEXES : Defer.NONE;
        })
        .settings();
  }

  private RunSettings run(LoadPlan plan) {
    RunSettings run = real.settings().clone();
    run.rehearsal = true;
    run.oneConnection = plan.connections() == 1;
    run.method = plan.method();
    run.batchSize = plan.batching().batchSize();
    run.batchBytes = plan.batching().batchBytes();
    run.queueLimit = plan.batching().queueLimit();
    run.workers = plan.batching().workers();
    run.commit = Commit.END;
    run.loadId = null;
    run.expectedRows = null;
    run.rejects = null;
    run.rowsPerSecond = 0;
    run.bytesPerSecond = 0;
    run.onReject = _ -> {};
    run.notices = _ -> {};
    run.progress = null;
    return run;
  }
}
