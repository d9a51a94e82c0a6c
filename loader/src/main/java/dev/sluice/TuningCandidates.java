package dev.sluice;

import dev.sluice.internal.base.Message;
import dev.sluice.internal.base.Words;
import dev.sluice.options.Commit;
import dev.sluice.options.Method;
import dev.sluice.options.Setting;
import dev.sluice.report.Batching;
import dev.sluice.report.LoadPlan;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/** Chooses the settings to measure, by the plan that each would get on the real table. */
final class TuningCandidates {
  /** A batch is held as read and as encoded, and the collector needs room too. */
  private static final int HEAP_SHARE = 4;

  /** Settings, and how the real load would go with them. */
  record Candidate(FlowChoice choice, LoadPlan plan) {}

  private final Loader real;
  private final Consumer<Message> notes;
  private final Candidate defaults;

  TuningCandidates(Loader real, Consumer<Message> notes) {
    this.real = real;
    this.notes = notes;
    defaults = planned(FlowChoice.DEFAULTS);
  }

  Candidate defaults() {
    return defaults;
  }

  /** Returns the defaults, and then those of the choices that the real load can use. */
  List<Candidate> among(List<FlowChoice> choices) {
    List<Candidate> usable = new ArrayList<>(List.of(defaults));
    choices.forEach(choice -> ifUsable(choice).ifPresent(usable::add));
    return usable;
  }

  Optional<Candidate> ifUsable(FlowChoice choice) {
    Candidate candidate = planned(choice);
    LoadPlan plan = candidate.plan();
    Object method = choice.values().get(Setting.METHOD);
    if (method != null && method != plan.method()) {
      notes.accept(Message.of("COPY is left out, since this load must go by INSERT."));
      return Optional.empty();
    } else if (!fitsInHeap(plan.batching().bufferedBytes())
        && plan.batching().bufferedBytes() > defaults.plan().batching().bufferedBytes()) {
      notes.accept(
          Message.of(
              "Settings that could hold more than %s MB of input are left out, since the heap is too small for them.",
              Words.count((Runtime.getRuntime().maxMemory() / HEAP_SHARE) >> 20)));
      return Optional.empty();
    } else if (choice.values().containsKey(Setting.WORKERS)
        && plan.batching().workers() > 1
        && plan.connections() == 1) {
      notes.accept(
          Message.of(
              "The load writes on one connection, so more workers only share the converting."));
    }
    return Optional.of(candidate);
  }

  /** Returns a few values of each setting that can matter, one setting at a time. */
  List<FlowChoice> nearDefaults(boolean severalConnections) {
    LoadPlan plan = defaults.plan();
    Batching usual = plan.batching();
    int workers = usual.workers();
    List<FlowChoice> choices = new ArrayList<>();
    if (severalConnections && plan.connections() > 1) {
      LongStream.of(Math.max(workers / 2, 1), workers * 3L / 2, workers * 2L)
          .map(count -> Math.min(count, Loader.MOST_WORKERS))
          .distinct()
          .filter(count -> count != workers)
          .forEach(count -> choices.add(FlowChoice.of(Setting.WORKERS, count)));
    }
    // The commit of each batch, which is what makes small ones slow, is not measured.
    if (real.settings().commit != Commit.BATCH) {
      LongStream.of(500, 5_000)
          .filter(records -> records != usual.batchSize())
          .forEach(records -> choices.add(FlowChoice.of(Setting.BATCH_SIZE, records)));
    }
    if (4L * usual.batchBytes() <= Loader.LARGEST_BATCH_BYTES
        && fitsInHeap(16 * usual.bufferedBytes())) {
      choices.add(
          FlowChoice.of(Setting.BATCH_SIZE, Math.min(4L * usual.batchSize(), Integer.MAX_VALUE))
              .with(Setting.BATCH_BYTES, 4L * usual.batchBytes()));
    }
    LongStream.of(1, Math.min(4L * usual.queueLimit(), Loader.MOST_QUEUED))
        .filter(batches -> batches != usual.queueLimit())
        .forEach(batches -> choices.add(FlowChoice.of(Setting.QUEUE_LIMIT, batches)));
    if (plan.method() == Method.COPY) {
      choices.add(FlowChoice.DEFAULTS.with(Setting.METHOD, Method.INSERT));
    }
    return choices;
  }

  private Candidate planned(FlowChoice choice) {
    Loader loader = choice.applyTo(real);
    // What is detected in the input is the same each time, and is told once.
    return new Candidate(
        choice, new Dispatch(choice.values().isEmpty() ? loader : loader.onNotice(_ -> {})).plan());
  }

  private static boolean fitsInHeap(long bytes) {
    return bytes < Runtime.getRuntime().maxMemory() / HEAP_SHARE;
  }
}
