package dev.sluice;

import static java.util.Objects.requireNonNull;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Message;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.mapping.TableSettings;
import dev.sluice.internal.plan.Compatibility;
import dev.sluice.internal.report.Reports;
import dev.sluice.internal.table.ScratchCopy;
import dev.sluice.options.Commit;
import dev.sluice.options.Defer;
import dev.sluice.options.ExtraFields;
import dev.sluice.options.Method;
import dev.sluice.options.Mode;
import dev.sluice.report.Batching;
import dev.sluice.report.LoadPlan;
import dev.sluice.report.LoadReport;
import dev.sluice.report.Progress;
import dev.sluice.report.Trial;
import dev.sluice.report.Tuning;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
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

  private record Candidate(String label, UnaryOperator<Loader> change) {}

  private final Loader original;
  private final long start = System.nanoTime();
  private final long budgetNanos;
  private final Map<Candidate, Trial> trials = new LinkedHashMap<>();
  private long sampleRows;

  Tuner(Loader original, Duration budget) {
    this.original = original;
    this.budgetNanos = budget.toNanos();
  }

  Tuning run() {
    Compatibility.refuse(
        original.connector().isSingle(), "Tuning needs a data source, not one connection.");
    TableSettings real = original.table().settings();
    Compatibility.refuse(
        real.create || real.before != null || real.extraFields == ExtraFields.ADD,
        Message.of(
            "Tuning needs a table that exists as it is, so it takes none of --create, --before and --extra-fields add."));
    Compatibility.refuse(
        real.schema != null || original.settings().newFiles != null,
        Message.of(
            "Tuning loads one table again and again, so it takes neither --schema nor --new-files."));
    original.check();
    Compatibility.refuse(
        !original.source().isRereadable(),
        "Tuning reads its input many times, so it needs a file.");
    LoadPlan plan = new Dispatch(original).plan();
    try (var twin = new ScratchCopy(original.connector(), real.name)) {
      Loader base = rehearsal(twin, plan);
      List<Candidate> candidates = candidates(plan);
      Loader sampled =
          sample(base, twin, budgetNanos * SHARE_FOR_SURVEY / (ROUNDS + 1) / candidates.size());
      takeTurns(sampled, twin, candidates, SHARE_FOR_SURVEY);
      Trial best = confirm(sampled, twin, candidates);
      return new Reports.Tuning(plan.table(), sampleRows, List.copyOf(trials.values()), best);
    }
  }

  /** The twin is loaded by the plan that the real table would get. */
  private Loader rehearsal(ScratchCopy twin, LoadPlan plan) {
    Table table =
        original
            .table()
            .with(settings -> {
              settings.name = twin.name();
              settings.after = null;
              settings.mode =
                  switch (settings.mode) {
                    case REPLACE -> Mode.APPEND;
                    case SYNC -> Mode.UPSERT;
                    default -> settings.mode;
                  };
              settings.maxDeletes = null;
              settings.defer = plan.defersIndexes() ? Defer.INDEXES : Defer.NONE;
            });
    return original
        .into(table)
        .with(run -> {
          run.rehearsal = true;
          run.oneConnection = plan.connections() == 1;
          run.commit = Commit.END;
          run.loadId = null;
          run.expectedRows = null;
          run.rejects = null;
          run.rowsPerSecond = 0;
          run.bytesPerSecond = 0;
          run.onReject = reject -> {};
          run.notices = notice -> {};
          run.progress = null;
        });
  }

  private static List<Candidate> candidates(LoadPlan plan) {
    Batching usual = plan.batching();
    List<Candidate> all = new ArrayList<>(List.of(new Candidate("defaults", loader -> loader)));
    for (int workers :
        new TreeSet<>(
            List.of(
                Math.max(usual.workers() / 2, 1), usual.workers() * 3 / 2, usual.workers() * 2))) {
      if (workers != usual.workers()) {
        all.add(new Candidate("workers " + workers, loader -> loader.workers(workers)));
      }
    }
    for (int records : List.of(500, 5_000)) {
      all.add(
          new Candidate("batch size " + Words.count(records), loader -> loader.batchSize(records)));
    }
    if (16 * usual.bufferedBytes() < Runtime.getRuntime().maxMemory() / 4) {
      all.add(
          new Candidate(
              "batch size x4",
              loader ->
                  loader.batchSize(4L * usual.batchSize()).batchBytes(4L * usual.batchBytes())));
    }
    for (int batches : List.of(1, 4 * usual.queueLimit())) {
      all.add(new Candidate("queue limit " + batches, loader -> loader.queueLimit(batches)));
    }
    if (plan.method() == Method.COPY) {
      all.add(new Candidate("method insert", loader -> loader.method(Method.INSERT)));
    }
    return all;
  }

  /** Grows the sample until a run takes its share of the budget. This also warms the JVM. */
  private Loader sample(Loader base, ScratchCopy twin, double nanosPerRun) {
    long most = base.source().settings().limit;
    long limit = Math.min(FIRST_SAMPLE, most);
    for (int step = 0; ; step++) {
      Loader sampled = base.from(base.source().limit(limit));
      LoadReport report = load(sampled, twin);
      sampleRows = report.read();
      double growth = nanosPerRun / report.timing().elapsed().toNanos();
      if (sampleRows == 0) {
        throw new Failure("The input has no records to tune with.", "");
      } else if (step > 1 && (step > 4 || sampleRows < limit || growth < 1.25)) {
        return sampled;
      }
      limit = Math.min(Math.max((long) (limit * Math.min(growth, 8)), FIRST_SAMPLE / 10), most);
    }
  }

  private static LoadReport load(Loader loader, ScratchCopy twin) {
    twin.empty();
    return loader.run();
  }

  private void takeTurns(
      Loader sampled, ScratchCopy twin, List<Candidate> candidates, double untilShare) {
    for (int round = 0; round < 4 * ROUNDS; round++) {
      for (Candidate candidate : candidates) {
        if (System.nanoTime() - start > untilShare * budgetNanos && !trials.isEmpty()) {
          return;
        }
        LoadReport report = load(candidate.change().apply(sampled), twin);
        LoadPlan plan = report.plan().orElseThrow();
        Trial before = trials.get(candidate);
        double rate = report.read() * 1e9 / report.timing().elapsed().toNanos();
        List<Double> rates =
            Stream.concat(
                    before == null ? Stream.empty() : before.rates().stream(), Stream.of(rate))
                .sorted()
                .toList();
        trials.put(
            candidate, new Reports.Trial(candidate.label(), plan.method(), plan.batching(), rates));
        tell();
      }
    }
  }

  private void tell() {
    Consumer<Progress> listener = original.settings().progress;
    long elapsed = System.nanoTime() - start;
    if (listener != null) {
      listener.accept(
          new Reports.Progress(
              "tuning",
              0,
              0,
              OptionalDouble.of(Math.min((double) elapsed / budgetNanos, 1)),
              0,
              0,
              0,
              Duration.ofNanos(elapsed)));
    }
  }

  /** The fastest of many is partly the luckiest, so the gains are combined and measured afresh. */
  private Trial confirm(Loader sampled, ScratchCopy twin, List<Candidate> candidates) {
    Candidate defaults = candidates.get(0);
    Trial usual = requireNonNull(trials.get(defaults));
    List<Candidate> gains =
        trials.keySet().stream()
            .filter(candidate ->
                requireNonNull(trials.get(candidate)).rowsPerSecond()
                    > SMALLEST_GAIN * usual.rowsPerSecond())
            .sorted(
                Comparator.comparingDouble(
                    candidate -> requireNonNull(trials.get(candidate)).rowsPerSecond()))
            .toList();
    if (gains.isEmpty()) {
      return usual;
    }
    // The greatest gain is applied last, and so wins over another value of the same setting.
    Function<Loader, Loader> all =
        gains.stream()
            .map(gain -> (Function<Loader, Loader>) gain.change())
            .reduce(Function.identity(), Function::andThen);
    var combined = new Candidate("best together", all::apply);
    var again = new Candidate(defaults.label() + " again", defaults.change());
    takeTurns(sampled, twin, List.of(again, combined), 1);
    Trial challenger = trials.get(combined);
    return challenger != null && isClearlyFaster(challenger, requireNonNull(trials.get(again)))
        ? challenger
        : usual;
  }

  /** Its slower quarter must still beat the other's faster quarter. */
  private static boolean isClearlyFaster(Trial trial, Trial other) {
    List<Double> rates = trial.rates();
    List<Double> others = other.rates();
    return Math.min(rates.size(), others.size()) >= FEWEST_RUNS
        && trial.rowsPerSecond() > SMALLEST_GAIN * other.rowsPerSecond()
        && rates.get(rates.size() / 4) > others.get(others.size() - 1 - others.size() / 4);
  }
}
