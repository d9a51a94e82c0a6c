package dev.sluice;

import dev.sluice.internal.columnar.FileRecords;
import dev.sluice.internal.commit.Selection;
import dev.sluice.internal.db.Connector;
import dev.sluice.internal.feed.NewFiles;
import dev.sluice.internal.input.Addresses;
import dev.sluice.internal.load.LoadRun;
import dev.sluice.internal.mapping.TableSettings;
import dev.sluice.internal.plan.RunSettings;
import dev.sluice.internal.remote.Pace;
import dev.sluice.internal.report.Totals;
import dev.sluice.internal.schema.SchemaLoad;
import dev.sluice.internal.source.Records;
import dev.sluice.options.Commit;
import dev.sluice.report.LoadPlan;
import dev.sluice.report.LoadReport;
import dev.sluice.report.Preview;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Turns a loader's settings into runs of the engine: one, or one for each table of a schema. */
record Dispatch(Connector connector, Source source, TableSettings table, RunSettings run) {
  Dispatch(Loader loader) {
    this(loader.connector(), loader.source(), loader.table().settings(), loader.settings());
  }

  LoadReport load() {
    if (table.schema != null) {
      return onSchema(SchemaLoad::load);
    } else if (run.newFiles == null) {
      return onAll(LoadRun::load);
    }
    List<LoadReport> reports = new ArrayList<>();
    NewFiles files;
    do {
      files = new NewFiles(table, run);
      reports.add(onNew(files, LoadRun::load));
    } while (files.leftSomeForLater());
    return Totals.ofSteps(reports);
  }

  Preview preview() {
    if (table.schema != null) {
      return onSchema(SchemaLoad::preview);
    }
    return run.newFiles == null
        ? onAll(LoadRun::preview)
        : onNew(new NewFiles(table, run), LoadRun::preview);
  }

  LoadPlan plan() {
    return onAll(LoadRun::glance).plan();
  }

  private <R> R onAll(Function<LoadRun, R> work) {
    try (Addresses addresses = addresses()) {
      return perform(addresses, source.records(run, addresses), Selection.ALL, work);
    }
  }

  private <R> R onNew(NewFiles files, Function<LoadRun, R> work) {
    try (Addresses addresses = addresses().passingOver(files::isUnchanged)) {
      files.among(source.find(addresses));
      return perform(addresses, FileRecords.of(files::chosen, source.settings(), run), files, work);
    }
  }

  private <R> R perform(
      Addresses addresses, Records records, Selection selection, Function<LoadRun, R> work) {
    try (var load = new LoadRun(connector, records, selection, table, run)) {
      addresses.attach(load::checkpoint, load::notice);
      return work.apply(load);
    }
  }

  private <R> R onSchema(Function<SchemaLoad, R> work) {
    try (Addresses addresses = addresses();
        var load =
            new SchemaLoad(connector, source.find(addresses), source.settings(), table, run)) {
      addresses.attach(load::checkpoint, load::notice);
      return work.apply(load);
    }
  }

  private Addresses addresses() {
    return new Addresses(
        run.flushInterval != null
            ? Pace.LIVE
            : run.commit == Commit.BATCH ? Pace.STREAMING : Pace.WHOLE);
  }
}
