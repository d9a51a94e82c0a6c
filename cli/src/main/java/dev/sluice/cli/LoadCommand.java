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
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code sluice load}. */
@Command(
    name = "load",
    header = "Load files into a table.",
    customSynopsis = "sluice load [FILE... | -] --table [SCHEMA.]NAME [flags]",
    description =
        "%nWith no flag given, a failed load leaves the table as it was, and no value changes on the way. Flags may also come from a file: @FILE.%n",
    mixinStandardHelpOptions = true,
    sortOptions = false,
    footerHeading = "%nExamples:%n",
    footer = {
      "  sluice load trips.csv --table trips",
      "  sluice load export.csv.gz --table sales --create",
      "  sluice load 'logs/*.jsonl' -t logs --max-errors 100",
      "  sluice load users.csv -t users --mode upsert",
      "  tail -f app.csv | sluice load - -t app \\",
      "      --commit batch --flush-interval 1s",
      "",
      "Exit status: 0 all loaded, 1 the load failed, 2 wrong flags, 3 finished with rejected rows."
    })
final class LoadCommand implements Callable<Integer> {
  @Parameters(
      paramLabel = "FILE",
      description =
          "Files, folders, globs or named pipes, compressed or not. With - or none, standard input.")
  List<String> files = new ArrayList<>();

  @Mixin Request request = new Request();

  @ArgGroup(validate = false, order = 6, heading = "%nFlow:%n")
  FlowFlags flow = new FlowFlags();

  @ArgGroup(validate = false, order = 7, heading = "%nOutput:%n")
  OutputFlags output = new OutputFlags();

  static final class OutputFlags {
    @Option(
        names = "--dry-run",
        description =
            "Print the plan, any DDL and the first rows as they would be stored. Changes nothing.")
    boolean dryRun;

    @Option(
        names = "--json",
        description = "Print the summary as one JSON object on standard output, also on failure.")
    boolean json;

    @Option(
        names = {"-q", "--quiet"},
        description = "Print only errors and rejects.")
    boolean quiet;

    @Option(
        names = {"-v", "--verbose"},
        description = "Also print the flow settings and where the time went.")
    boolean verbose;
  }

  private final Terminal terminal;
  private final Interruption interruption;
  private final List<String> notices = new CopyOnWriteArrayList<>();
  private final List<ResultTable> results = new ArrayList<>();

  LoadCommand(Terminal terminal, Interruption interruption) {
    this.terminal = terminal;
    this.interruption = interruption;
  }

  @Override
  public Integer call() {
    try {
      if (files.isEmpty() && Boolean.getBoolean("sluice.typing")) {
        throw new OptionException("Name a FILE to load, or - for standard input.");
      } else if (output.dryRun) {
        return preview(
            request.run(files, flow::apply, interruption, loader -> watched(loader).dryRun()));
      }
      return finish(request.run(files, flow::apply, interruption, loader -> watched(loader).run()));
    } catch (SluiceException e) {
      return fail(e);
    }
  }

  private Loader watched(Loader loader) {
    Loader told =
        loader
            .onNotice(this::notice)
            .onResult(output.json ? results::add : result -> terminal.result(Grid.of(result)));
    return output.quiet ? told : told.onProgress(new ProgressDisplay(terminal));
  }

  private void notice(String text) {
    notices.add(text);
    if (!output.quiet) {
      terminal.note(text);
    }
  }

  private int preview(Preview preview) {
    if (output.json) {
      terminal.result(LoadJson.of(preview, notices));
    } else {
      terminal.result("Plan for " + preview.plan().table() + ": " + preview.plan().reason() + ".");
      preview.ddl().ifPresent(ddl -> terminal.result(ddl + ";"));
      terminal.result(Grid.of(preview.firstRows()));
      terminal.note("This was a dry run: nothing was changed.");
    }
    return Main.LOADED;
  }

  private int finish(LoadReport report) {
    var summary = new Summary(report, terminal);
    if (!output.quiet) {
      summary.printOutcome(output.verbose);
    }
    summary.printRejects();
    if (output.json) {
      terminal.result(LoadJson.of(report, null, null, notices, results));
    }
    ClassDataArchive.dumpInBackground();
    return report.rejected() > 0 ? Main.REJECTED_ROWS : Main.LOADED;
  }

  private int fail(SluiceException e) {
    String message = String.valueOf(e.getMessage());
    LoadException failed = e instanceof LoadException load ? load : null;
    terminal.error(message);
    if (failed != null) {
      new Summary(failed.report(), terminal).printRejects();
    }
    if (output.json) {
      terminal.result(
          LoadJson.of(
              failed == null ? null : failed.report(),
              Terminal.redacted(message),
              failed == null ? null : failed.reject().orElse(null),
              notices,
              results));
    }
    return e instanceof OptionException ? Main.WRONG_FLAGS : Main.FAILED;
  }
}
