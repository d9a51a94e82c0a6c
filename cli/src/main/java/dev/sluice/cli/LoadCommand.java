package dev.sluice.cli;

import dev.sluice.Loader;
import dev.sluice.options.OptionException;
import dev.sluice.report.LoadException;
import dev.sluice.report.LoadReport;
import dev.sluice.report.Preview;
import dev.sluice.report.ResultTable;
import dev.sluice.sink.SluiceException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import picocli.CommandLine.Model.CommandSpec;

/** {@code sluice load}. */
final class LoadCommand implements Subcommand {
  private final Request request = new Request();
  private final FlowFlags flow = new FlowFlags();
  private final OutputFlags output = new OutputFlags();
  private final Repeated files =
      Repeated.files(
          false,
          "Files, folders, globs, named pipes, or http(s):// and s3:// addresses, compressed or not. With - or none, standard input.");
  private final Terminal terminal;
  private final Interruption interruption;
  private final List<String> notices = new CopyOnWriteArrayList<>();
  private final List<ResultTable> results = new ArrayList<>();

  LoadCommand(Terminal terminal, Interruption interruption) {
    this.terminal = terminal;
    this.interruption = interruption;
  }

  @Override
  public List<FlagGroup> groups() {
    List<FlagGroup> groups = new ArrayList<>(request.groups());
    groups.addAll(List.of(flow, output));
    return groups;
  }

  @Override
  public void describe(CommandSpec spec) {
    spec.name("load")
        .add(files.spec())
        .usageMessage()
        .header("Load files into a table.")
        .customSynopsis(
            "sluice load [FILE... | -] --table [SCHEMA.]NAME [flags]",
            "       sluice load FOLDER --schema NAME [flags]")
        .description(
            "%nWith no flag given, a failed load leaves the table as it was, and no value changes on the way. Flags may also come from a file: @FILE.%n")
        .footerHeading("%nExamples:%n")
        .footer(
            "  sluice load trips.csv --table trips",
            "  sluice load export.csv.gz --table sales --create",
            "  sluice load 'logs/*.jsonl' -t logs --max-errors 100",
            "  sluice load users.csv -t users --mode upsert",
            "  sluice load inbox/ -t events --new-files",
            "  sluice load northwind/ --schema public",
            "  tail -f app.csv | sluice load - -t app \\",
            "      --commit batch --flush-interval 1s",
            "",
            "Exit status: 0 all loaded, 1 the load failed, 2 wrong flags, 3 finished with rejected rows.");
  }

  @Override
  public Integer call() {
    try {
      if (files.values().isEmpty() && Boolean.getBoolean("sluice.typing")) {
        throw new OptionException("Name a FILE to load, or - for standard input.");
      } else if (output.quiet.isGiven() && output.verbose.isGiven()) {
        throw new OptionException("Give either --quiet or --verbose, not both.");
      } else if (output.dryRun.isGiven()) {
        return preview(
            request.run(
                files.values(), flow::apply, interruption, loader -> watched(loader).dryRun()));
      }
      return finish(
          request.run(files.values(), flow::apply, interruption, loader -> watched(loader).run()));
    } catch (SluiceException e) {
      return fail(e);
    }
  }

  private Loader watched(Loader loader) {
    Loader told =
        loader
            .onNotice(this::notice)
            .onResult(
                output.json.isGiven() ? results::add : result -> terminal.result(Grid.of(result)));
    return output.quiet.isGiven() ? told : told.onProgress(new ProgressDisplay(terminal));
  }

  private void notice(String text) {
    notices.add(text);
    if (!output.quiet.isGiven()) {
      terminal.note(text);
    }
  }

  private int preview(Preview preview) {
    if (output.json.isGiven()) {
      terminal.result(LoadJson.of(preview, notices));
    } else {
      (preview.tables().isEmpty() ? List.of(preview) : preview.tables()).forEach(this::show);
      terminal.note("This was a dry run: nothing was changed.");
    }
    return Main.LOADED;
  }

  private void show(Preview preview) {
    terminal.result("Plan for " + preview.plan().table() + ": " + preview.plan().reason() + ".");
    if (output.verbose.isGiven()) {
      terminal.result(Summary.flow(preview.plan().batching()) + ".");
    }
    preview.ddl().ifPresent(ddl -> terminal.result(ddl + ";"));
    if (!preview.firstRows().columns().isEmpty()) {
      terminal.result(Grid.of(preview.firstRows()));
    }
    preview
        .counts()
        .ifPresent(
            counts -> terminal.result("It would leave " + Summary.changes(counts, true) + "."));
  }

  private int finish(LoadReport report) {
    var summary = new Summary(report, terminal);
    if (!output.quiet.isGiven()) {
      summary.printOutcome(output.verbose.isGiven());
    }
    summary.printRejects();
    if (output.json.isGiven()) {
      terminal.result(LoadJson.of(report, null, null, notices, results));
    }
    ClassDataArchive.dumpInBackground();
    return report.rejected() > 0 ? Main.REJECTED_ROWS : Main.LOADED;
  }

  private int fail(SluiceException e) {
    CommandFailure failure = CommandFailure.of(e);
    LoadException failed = e instanceof LoadException load ? load : null;
    terminal.error(failure.message());
    if (failed != null) {
      new Summary(failed.report(), terminal).printRejects();
    }
    if (output.json.isGiven()) {
      terminal.result(
          LoadJson.of(
              failed == null ? null : failed.report(),
              failure,
              failed == null ? null : failed.reject().orElse(null),
              notices,
              results));
    }
    return e instanceof OptionException ? Main.WRONG_FLAGS : Main.FAILED;
  }
}
