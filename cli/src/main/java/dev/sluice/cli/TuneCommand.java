package dev.sluice.cli;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.options.OptionException;
import dev.sluice.report.Trial;
import dev.sluice.report.Tuning;
import dev.sluice.sink.SluiceException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;

/** {@code sluice tune}. */
final class TuneCommand implements Subcommand {
  private static final Duration BUDGET = Duration.ofSeconds(30);

  private final TuneFlags flags = new TuneFlags();
  private final Request request = new Request();
  private final Repeated files = Repeated.files(true, "The file to take a sample of.");
  private final Terminal terminal;
  private final Interruption interruption;

  TuneCommand(Terminal terminal, Interruption interruption) {
    this.terminal = terminal;
    this.interruption = interruption;
  }

  @Override
  public List<FlagGroup> groups() {
    return Stream.concat(Stream.of(flags), request.groups().stream()).toList();
  }

  @Override
  public void describe(CommandSpec spec) {
    spec.name("tune")
        .add(files.spec())
        .usageMessage()
        .header("Find the fastest flow settings for a file and a table.")
        .customSynopsis("sluice tune FILE --table NAME [--report FILE.html] [--json] [flags]")
        .description(
            "%nLoads a sample of the file into a scratch twin of the table, again and again, and leaves the database as it was.%n")
        .footerHeading("%nExample:%n")
        .footer("  sluice tune trips.csv -t trips --report tune.html");
  }

  @Override
  public Integer call() {
    Duration budget = requireNonNullElse(flags.budget.value(), BUDGET);
    Path report = flags.report.value();
    boolean json = flags.json.isGiven();
    try {
      if (report != null && Files.exists(report) && !report.toString().matches("(?i).*\\.html?")) {
        throw new OptionException("--report would overwrite " + report + ", which is not a page.");
      }
      Tuning tuning =
          request.run(
              files.values(),
              loader -> loader,
              interruption,
              loader ->
                  loader
                      .onNotice(terminal::note)
                      .onProgress(new ProgressDisplay(terminal))
                      .tune(budget));
      terminal.result(json ? asJson(tuning) : asText(tuning));
      if (report != null) {
        Files.writeString(report, TunePage.of(tuning));
      }
      return Main.LOADED;
    } catch (IOException e) {
      terminal.error("Cannot write " + report + ": " + e);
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

  static String verdict(Tuning tuning) {
    return tuning.best().equals(tuning.defaults())
        ? "No setting beat the defaults by more than the noise."
        : "The best setting is " + change(tuning.best(), tuning) + " against the defaults.";
  }

  static String change(Trial trial, Tuning tuning) {
    return String.format(Locale.ROOT, "%+d%%", Math.round(100 * (tuning.gain(trial) - 1)));
  }

  private static String asText(Tuning tuning) {
    List<List<String>> rows =
        tuning.trials().stream()
            .map(trial ->
                List.of(
                    trial.label(),
                    Units.number(trial.rowsPerSecond()),
                    change(trial, tuning),
                    Units.brief(Collections.min(trial.rates()))
                        + " to "
                        + Units.brief(Collections.max(trial.rates())),
                    Integer.toString(trial.rates().size()),
                    Units.size((double) trial.batching().bufferedBytes())))
            .toList();
    return Grid.of(List.of("setting", "rows/s", "change", "range", "runs", "memory"), rows)
        + "\n\nEach run loaded "
        + Units.rows(tuning.sampleRows())
        + ". "
        + verdict(tuning)
        + " Use:\n  "
        + tuning.best().flags();
  }

  private static String asJson(Tuning tuning) {
    return Json.text(
        Json.object(
            "status", "tuned",
            "flags", tuning.best().flags(),
            "table", tuning.table(),
            "sample_rows", tuning.sampleRows(),
            "gain", tuning.gain(tuning.best()),
            "trials", tuning.trials().stream().map(TuneCommand::asJson).toList()));
  }

  private static Object asJson(Trial trial) {
    Map<String, @Nullable Object> json =
        Json.object(
            "label",
            trial.label(),
            "flags",
            trial.flags(),
            "method",
            trial.method(),
            "rows_per_second",
            Math.round(trial.rowsPerSecond()),
            "runs",
            trial.rates().stream().map(Math::round).toList(),
            "memory_bytes",
            trial.batching().bufferedBytes());
    json.putAll(LoadJson.batching(trial.batching()));
    return json;
  }
}
