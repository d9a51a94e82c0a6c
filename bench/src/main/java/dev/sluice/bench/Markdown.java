package dev.sluice.bench;

import dev.sluice.bench.Result.Entry;
import dev.sluice.bench.Result.Run;
import dev.sluice.bench.Target.Verdict;
import java.util.List;

/** Prints results on stdout. */
final class Markdown {
  private Markdown() {}

  static void print(Result result) {
    Entry first = result.entries().get(0);
    heading("%s, %,d rows".formatted(result.scenario().name(), first.rows));
    row(
        "Contender",
        "Seconds",
        "Range",
        "Time / " + first.name(),
        "Client CPU s",
        "Server CPU s",
        "Peak MB");
    System.out.println("|---|--:|--:|--:|--:|--:|--:|");
    for (Entry entry : result.entries()) {
      double[] times = entry.sorted(Run::seconds);
      row(
          entry.name(),
          entry.failure == null ? number("%.2f", entry.seconds()) : "failed",
          times.length < 2 ? "" : "%.2f to %.2f".formatted(times[0], times[times.length - 1]),
          number("%.2fx", entry.seconds() / first.seconds()),
          number("%.2f", entry.median(Run::clientCpu)),
          number("%.2f", entry.median(Run::serverCpu)),
          number("%.0f", entry.megabytes()));
    }
    for (Entry entry : result.entries()) {
      if (entry.failure != null) {
        System.out.printf("%n**%s failed:** %s%n", entry.name(), entry.failure);
      }
    }
    if (!result.verdicts().isEmpty()) {
      System.out.println();
      print(result.verdicts());
    }
  }

  static void print(List<Verdict> verdicts) {
    row("Target", "Measured", "Met");
    System.out.println("|---|--:|---|");
    for (Verdict verdict : verdicts) {
      String met =
          switch (verdict.status()) {
            case MET -> "yes";
            case MISSED -> "**no**";
            case NOT_MEASURED -> "not measured";
          };
      row(verdict.claim(), verdict.measured(), met);
    }
  }

  static void heading(String title) {
    System.out.printf("%n### %s%n%n", title);
  }

  private static void row(String... cells) {
    System.out.println("| " + String.join(" | ", cells) + " |");
  }

  private static String number(String format, double value) {
    return Double.isNaN(value) ? "" : format.formatted(value);
  }
}
