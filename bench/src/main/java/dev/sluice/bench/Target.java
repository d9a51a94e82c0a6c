package dev.sluice.bench;

import java.math.BigDecimal;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/** A goal, and how to judge a result by it. A figure that was not measured is NaN. */
record Target(String claim, Function<Result, Verdict> judge) {
  enum Status {
    MET,
    MISSED,
    NOT_MEASURED
  }

  record Verdict(String claim, String measured, Status status) {
    static Verdict atLeast(String claim, double ratio, double bound) {
      return of(claim, ratio, "%.2fx", ratio >= bound);
    }

    static Verdict of(String claim, double value, String format, boolean met) {
      return Double.isNaN(value)
          ? new Verdict(claim, "", Status.NOT_MEASURED)
          : new Verdict(claim, format.formatted(value), met ? Status.MET : Status.MISSED);
    }
  }

  static Target faster(String other, double times) {
    return faster("sluice", other, times);
  }

  static Target faster(String name, String other, double times) {
    String claim = name + " at least " + plain(times) + "x as fast as " + other;
    return new Target(claim, result -> Verdict.atLeast(claim, result.speedup(name, other), times));
  }

  static Target within(String name, String other, double times) {
    String claim = name + " at most " + plain(times) + "x the time of " + other;
    return atMost(claim, r -> r.seconds(name) / r.seconds(other), "%.2fx", times);
  }

  static Target underSeconds(double seconds) {
    String claim = "sluice under " + plain(seconds) + " s";
    return atMost(claim, result -> result.seconds("sluice"), "%.2f s", seconds);
  }

  static Target underMegabytes(String name, int megabytes) {
    String claim = name + " under " + megabytes + " MB";
    return atMost(claim, result -> result.megabytes(name), "%.0f MB", megabytes);
  }

  static Target memoryWithin(String name, String other, double times) {
    String claim = name + " at most " + plain(times) + "x the memory of " + other;
    return atMost(claim, r -> r.megabytes(name) / r.megabytes(other), "%.2fx", times);
  }

  Target or(Target other) {
    String either = claim + ", or " + other.claim;
    return new Target(
        either,
        result -> {
          Verdict first = judge.apply(result);
          Verdict second = other.judge.apply(result);
          Status status =
              first.status() == Status.MET || second.status() == Status.MISSED
                  ? first.status()
                  : second.status();
          List<String> figures = List.of(first.measured(), second.measured());
          return new Verdict(
              either,
              String.join(", ", figures.stream().filter(f -> !f.isEmpty()).toList()),
              status);
        });
  }

  static String plain(double number) {
    return BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
  }

  private static Target atMost(
      String claim, ToDoubleFunction<Result> figure, String format, double bound) {
    return new Target(
        claim,
        result -> {
          double value = figure.applyAsDouble(result);
          return Verdict.of(claim, value, format, value <= bound);
        });
  }
}
