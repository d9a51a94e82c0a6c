package dev.sluice.bench;

import dev.sluice.bench.Target.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** What a scenario's contenders did. A figure that is missing is NaN, and so are its ratios. */
record Result(Scenario scenario, List<Entry> entries) {
  /** Stands for a contender's name, and has a time only if every peer has one. */
  static final String FASTEST_PEER = "the fastest peer";

  record Run(double seconds, double clientCpu, double serverCpu, double megabytes) {}

  /** The runs of one contender. After a failure it has no figures. */
  static final class Entry {
    final Contender contender;
    final List<Run> runs = new ArrayList<>();
    long rows;
    @Nullable String failure;

    Entry(Contender contender) {
      this.contender = contender;
    }

    String name() {
      return contender.name();
    }

    double seconds() {
      return median(Run::seconds);
    }

    double megabytes() {
      return sorted(Run::megabytes)[Math.max(0, runs.size() - 1)];
    }

    double median(ToDoubleFunction<Run> figure) {
      double[] values = sorted(figure);
      return (values[(values.length - 1) / 2] + values[values.length / 2]) / 2;
    }

    double[] sorted(ToDoubleFunction<Run> figure) {
      return runs.isEmpty()
          ? new double[] {Double.NaN}
          : runs.stream().mapToDouble(figure).sorted().toArray();
    }

    void fail(String why) {
      failure = why;
      runs.clear();
    }
  }

  double seconds(String name) {
    List<String> peers =
        scenario.contenders().stream()
            .filter(contender -> contender.kind().isPeer())
            .map(Contender::name)
            .toList();
    return name.equals(FASTEST_PEER)
        ? peers.stream().mapToDouble(this::seconds).min().orElse(Double.NaN)
        : figure(name, Entry::seconds);
  }

  double megabytes(String name) {
    return figure(name, Entry::megabytes);
  }

  /** How many times as fast the first is as the second. */
  double speedup(String name, String other) {
    return seconds(other) / seconds(name);
  }

  List<Verdict> verdicts() {
    return scenario.targets().stream().map(target -> target.judge().apply(this)).toList();
  }

  boolean failed() {
    return entries.stream().anyMatch(entry -> entry.failure != null);
  }

  private double figure(String name, ToDoubleFunction<Entry> figure) {
    return entries.stream()
        .filter(entry -> entry.name().equals(name))
        .mapToDouble(figure)
        .findFirst()
        .orElse(Double.NaN);
  }
}
