package dev.sluice.cli;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.options.OptionException;
import dev.sluice.report.Tuning;
import dev.sluice.sink.SluiceException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;

/** {@code sluice tune}. */
final class TuneCommand implements Subcommand {
  private static final Duration BUDGET = Duration.ofSeconds(30);

  /** A load's flags that tuning refuses. They are known, so that the refusal can say why. */
  private static final List<String> REFUSED =
      List.of("--schema", "--before", "--create", "--new-files");

  /** Those that a sample has no use for. They pass, so that one argument file serves both. */
  private static final List<String> UNUSED =
      List.of(
          "--after",
          "--max-deletes",
          "--rejects",
          "--expect-rows",
          "--commit",
          "--load-id",
          "--restart");

  private final TuneGridFlags values = new TuneGridFlags();
  private final TuneFlags flags = new TuneFlags();
  private final Request request = new Request();
  private final Repeated files = Repeated.files(true, "The file to take a sample of.");
  private final Terminal terminal;
  private final Interruption interruption;

  TuneCommand(Terminal terminal, Interruption interruption) {
    this.terminal = terminal;
    this.interruption = interruption;
    for (FlagGroup group : request.groups()) {
      REFUSED.forEach(name -> group.revise(name, flag -> flag.hidden(true)));
      UNUSED.forEach(name -> group.revise(name, flag -> flag.hidden(true)));
      group.revise("--table", flag -> flag.description("The table to tune for. Required."));
      group.revise("--extra-fields", flag -> flag.paramLabel("fail|ignore"));
      group.revise(
          "--type",
          flag -> flag.description("The type of a field that only SQL reads; repeatable."));
    }
  }

  @Override
  public List<FlagGroup> groups() {
    return Stream.concat(Stream.of(values, flags), request.groups().stream()).toList();
  }

  @Override
  public void describe(CommandSpec spec) {
    spec.name("tune")
        .add(files.spec())
        .usageMessage()
        .header("Find the fastest flow settings for a file and a table.")
        .customSynopsis("sluice tune FILE --table NAME [--report FILE.html] [--json] [flags]")
        .description(
            "%nLoads a sample of the file into a scratch twin of the table, again and again, and leaves the database as it was. It tries every combination of the values that you list, or else a few around the defaults.%n")
        .footerHeading("%nExamples:%n")
        .footer(
            "  sluice tune trips.csv -t trips --report tune.html",
            "  sluice tune trips.csv -t trips \\",
            "      --batch-size 1000,10000,100000 --queue-limit 1,4,16");
  }

  @Override
  public Integer call() {
    Path page = flags.report.value();
    boolean json = flags.json.isGiven();
    try {
      if (page != null) {
        checkPlaceFor(page);
      }
      var results = new TuneResults(tune(), files.values(), Instant.now());
      terminal.result(json ? results.asJson() : results.asText());
      if (page != null) {
        Files.writeString(page, new TunePage(results).html());
      }
      return Main.LOADED;
    } catch (IOException e) {
      terminal.error("Cannot write " + page + ": " + e);
      return Main.FAILED;
    } catch (SluiceException e) {
      CommandFailure failure = CommandFailure.of(e);
      terminal.error(failure.message());
      if (json) {
        Map<String, @Nullable Object> fields = Json.object("status", "failed");
        fields.putAll(CommandFailure.json(failure));
        terminal.result(Json.text(fields));
      }
      return e instanceof OptionException ? Main.WRONG_FLAGS : Main.FAILED;
    }
  }

  private Tuning tune() {
    Duration budget = requireNonNullElse(flags.budget.value(), BUDGET);
    var grid = values.grid();
    return request.run(
        files.values(),
        loader -> loader,
        interruption,
        loader ->
            loader
                .onNotice(terminal::note)
                .onProgress(new ProgressDisplay(terminal))
                .tune(budget, grid));
  }

  /** It is better to learn this before the measuring than after. */
  private static void checkPlaceFor(Path page) {
    Path folder = page.toAbsolutePath().getParent();
    if (Files.exists(page) && !page.toString().matches("(?i).*\\.html?")) {
      throw new OptionException("--report would overwrite " + page + ", which is not a page.");
    } else if (folder != null && !Files.isDirectory(folder)) {
      throw new OptionException("--report cannot be written: there is no folder " + folder + ".");
    }
  }
}
