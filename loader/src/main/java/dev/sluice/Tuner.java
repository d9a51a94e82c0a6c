package dev.sluice;

import static java.util.Comparator.comparingDouble;

import dev.sluice.TuningCandidates.Candidate;
import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Message;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.mapping.TableSettings;
import dev.sluice.internal.plan.Compatibility;
import dev.sluice.internal.report.Reports;
import dev.sluice.internal.table.Twin;
import dev.sluice.options.Commit;
import dev.sluice.options.ExtraFields;
import dev.sluice.options.Setting;
import dev.sluice.report.LoadReport;
import dev.sluice.report.Progress;
import dev.sluice.report.Trial;
import dev.sluice.report.Tuning;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Measures flow settings on the first records of the input and a twin of the table. Settings take
 * turns, so that a slow spell hits them alike, and a gain counts only if a second series confirms
 * it.
 */
final class Tuner {
  private static final long FIRST_SAMPLE = 20_000;
  private static final int ROUNDS = 4;
  private static final int FEWEST_RUNS = 3;
  private static final double SHARE_FOR_SURVEY = 0.7;
  private static final double SMALLEST_GAIN = 1.05;

  private final Loader real;
  private final List<FlowChoice> cells;
  private final long start = System.nanoTime();
  private final long budgetNanos;
  private final Set<String> notes = new LinkedHashSet<>();
  private long sampleLimit;
  private long sampleRows;

  Tuner(Loader real, Duration budget, TuningGrid grid) {
    this.real = real;
    this.cells = grid.cells();
    this.budgetNanos = budget.toNanos();
  }

  Tuning run() {
    check();
    var chooser = new TuningCandidates(real, this::note);
    try (Twin twin = Twin.of(real.connector(), real.table().settings().name)) {
      noteWhatDiffers(twin);
      var rehearsal = new Rehearsal(real, twin);
      List<Candidate> candidates =
          chooser.among(cells.isEmpty() ? chooser.nearDefaults(!twin.isTemporary()) : cells);
      sizeSample(
          rehearsal,
          chooser.defaults(),
          budgetNanos * SHARE_FOR_SURVEY / (ROUNDS + 1) / candidates.size());
      List<TrialRuns> survey = takeTurns(rehearsal, candidates, false);
      List<TrialRuns> recheck =
          challenger(survey)
              .filter(_ -> elapsed() < budgetNanos)
              .flatMap(chooser::ifUsable)
              .map(one -> takeTurns(rehearsal, List.of(chooser.defaults(), one), true))
              .orElse(List.of());
      List<Trial> trials =
          Stream.concat(survey.stream(), recheck.stream()).map(TrialRuns::trial).toList();
      noteLimits(trials);
      boolean confirmed =
          !recheck.isEmpty() && isClearlyFaster(trials.getLast(), trials.get(survey.size()));
      return new Reports.Tuning(
          chooser.defaults().plan(),
          twin.server(),
          sampleRows,
          trials,
          confirmed ? trials.getLast() : trials.getFirst(),
          List.copyOf(notes));
    }
  }

  private void check() {
    Compatibility.refuse(
        real.connector().isSingle(), "Tuning needs a data source, not one connection.");
    TableSettings table = real.table().settings();
    Compatibility.refuse(
        table.create || table.before != null || table.extraFields == ExtraFields.ADD,
        Message.of(
            "Tuning needs a table that exists as it is, so it takes none of --create, --before and --extra-fields add."));
    Compatibility.refuse(
        table.schema != null || real.settings().newFiles != null,
        Message.of(
            "Tuning loads one table again and again, so it takes neither --schema nor --new-files."));
    real.check();
    cells.forEach(cell -> cell.applyTo(real).check());
    Compatibility.refuse(
        !real.source().isRereadable(), "Tuning reads its input many times, so it needs a file.");
  }

  /** Grows the sample until a run takes its share of the budget. This also warms the JVM. */
  private void sizeSample(Rehearsal rehearsal, Candidate defaults, double nanosPerRun) {
    long most = real.source().settings().limit;
    sampleLimit = Math.min(FIRST_SAMPLE, most);
    for (int step = 0; ; step++) {
      LoadReport report = rehearsal.load(defaults.plan(), sampleLimit);
      sampleRows = report.read();
      double growth = nanosPerRun / report.timing().elapsed().toNanos();
      if (sampleRows == 0) {
        throw new Failure("The input has no records to tune with.", "");
      } else if (elapsed() > budgetNanos
          || (step > 1 && (step > 4 || sampleRows < sampleLimit || growth < 1.25))) {
        return;
      }
      sampleLimit =
          Math.min(Math.max((long) (sampleLimit * Math.min(growth, 8)), FIRST_SAMPLE / 10), most);
    }
  }

  /** Runs whole rounds, and at least one, so that every setting has as many runs. */
  private List<TrialRuns> takeTurns(
      Rehearsal rehearsal, List<Candidate> candidates, boolean recheck) {
    List<TrialRuns> series =
        candidates.stream().map(one -> new TrialRuns(one.choice(), recheck)).toList();
    double deadline = (recheck ? 1 : SHARE_FOR_SURVEY) * budgetNanos;
    long began = elapsed();
    for (int rounds = 1; ; rounds++) {
      for (int index = 0; index < candidates.size(); index++) {
        series.get(index).add(rehearsal.load(candidates.get(index).plan(), sampleLimit));
        tell();
      }
      long halfRound = (elapsed() - began) / rounds / 2;
      if (rounds == 4 * ROUNDS || elapsed() + halfRound > deadline) {
        return series;
      }
    }
  }

  /**
   * Returns what to measure afresh, since the fastest of many is partly the luckiest. The greatest
   * gain is applied last: it replaces another cell of a grid, and joins a gain in another setting.
   */
  private static Optional<FlowChoice> challenger(List<TrialRuns> survey) {
    double usual = survey.getFirst().trial().rowsPerSecond();
    return survey.stream()
        .filter(runs -> runs.trial().rowsPerSecond() > SMALLEST_GAIN * usual)
        .sorted(comparingDouble(runs -> runs.trial().rowsPerSecond()))
        .map(TrialRuns::choice)
        .reduce(FlowChoice::with);
  }

  /** Its slower quarter must still beat the other's faster quarter. */
  static boolean isClearlyFaster(Trial trial, Trial other) {
    List<Double> rates = trial.rates();
    List<Double> others = other.rates();
    return Math.min(rates.size(), others.size()) >= FEWEST_RUNS
        && trial.rowsPerSecond() > SMALLEST_GAIN * other.rowsPerSecond()
        && rates.get(rates.size() / 4) > others.get(others.size() - 1 - others.size() / 4);
  }

  private void noteWhatDiffers(Twin twin) {
    if (twin.isTemporary()) {
      note(
          Message.of(
              "This role may not create a table beside the real one, so the runs went to a temporary table, on one connection. That writes no log, and so its rates are higher."));
    }
    if (real.settings().commit == Commit.BATCH) {
      note(
          Message.of(
              "Each run committed once. With {--commit batch}, small batches are slower than this shows."));
    }
  }

  /** Says where a figure shows less than it seems to. */
  private void noteLimits(List<Trial> trials) {
    for (Trial trial : trials) {
      long batches = Math.ceilDiv(sampleRows, trial.batching().batchSize());
      if (!cells.isEmpty()
          && trial.settings().containsKey(Setting.BATCH_SIZE)
          && trial.batches() > batches
          && 2 * trial.bytesPerBatch() > trial.batching().batchBytes()) {
        note(
            Message.of(
                "Batches of %s rows reach their limit of %s first. Raise --batch-bytes to get them whole.",
                Words.count(trial.batching().batchSize()),
                FlowChoice.size(trial.batching().batchBytes())));
      }
    }
    if (trials.stream().anyMatch(trial -> trial.rates().size() < FEWEST_RUNS)) {
      note(Message.of("There was time for too few runs to be sure. Raise --budget."));
    }
    if (sampleRows == sampleLimit
        && sampleLimit < real.source().settings().limit
        && trials.stream().anyMatch(trial -> trial.batches() <= trial.batching().queueLimit())) {
      note(
          Message.of(
              "With some settings the whole sample fits in the queue, so the reader is never blocked. Raise --budget for a larger one."));
    }
  }

  private void note(Message note) {
    notes.add(note.in(real.settings().wording));
  }

  private long elapsed() {
    return System.nanoTime() - start;
  }

  private void tell() {
    Consumer<Progress> listener = real.settings().progress;
    if (listener != null) {
      OptionalDouble fraction = OptionalDouble.of(Math.min((double) elapsed() / budgetNanos, 1));
      listener.accept(
          new Reports.Progress("tuning", 0, 0, fraction, 0, 0, 0, Duration.ofNanos(elapsed())));
    }
  }
}
