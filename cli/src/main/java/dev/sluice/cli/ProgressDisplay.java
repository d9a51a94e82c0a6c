package dev.sluice.cli;

import static java.util.stream.Collectors.joining;

import dev.sluice.report.Progress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;

/** A live line on a terminal; elsewhere, a plain line now and then. */
final class ProgressDisplay implements Consumer<Progress> {
  private static final Duration FIRST_LIVE = Duration.ofMillis(300);
  private static final Duration PLAIN_EVERY = Duration.ofSeconds(10);
  private static final int BAR_CELLS = 20;

  /** A piece of the line. In a narrow window the least important go first. */
  private record Part(String text, int importance) {}

  private final Terminal terminal;
  private final long start = System.nanoTime();
  private Duration due;

  ProgressDisplay(Terminal terminal) {
    this.terminal = terminal;
    due = terminal.columns() > 0 ? FIRST_LIVE : PLAIN_EVERY;
  }

  @Override
  public void accept(Progress progress) {
    Duration running = Duration.ofNanos(System.nanoTime() - start);
    if (running.compareTo(due) < 0) {
      return;
    } else if (terminal.columns() > 0) {
      terminal.show(line(progress, terminal.columns() - 1, true));
    } else {
      terminal.note(line(progress, Integer.MAX_VALUE, false));
      due = running.plus(PLAIN_EVERY);
    }
  }

  static String line(Progress progress, int width, boolean withBar) {
    List<Part> parts = parts(progress, withBar);
    while (parts.size() > 1 && joined(parts).length() > width) {
      parts.remove(Collections.min(parts, Comparator.comparingInt(Part::importance)));
    }
    return joined(parts);
  }

  private static String joined(List<Part> parts) {
    return parts.stream().map(Part::text).collect(joining("  "));
  }

  private static List<Part> parts(Progress progress, boolean withBar) {
    List<Part> parts = new ArrayList<>();
    boolean loading = progress.phase().equals(Progress.LOADING);
    double seconds = Math.max(Units.seconds(progress.elapsed()), 1e-3);
    double done = progress.fraction().orElse(-1);
    if (!loading) {
      parts.add(new Part(progress.phase(), 9));
    }
    if (done >= 0 && (loading || done < 1)) {
      parts.add(new Part((int) (100 * done) + "%", 8));
      if (withBar) {
        int filled = (int) (BAR_CELLS * done);
        parts.add(new Part("[" + "#".repeat(filled) + "-".repeat(BAR_CELLS - filled) + "]", 0));
      }
    }
    if (loading || progress.records() > 0) {
      parts.add(new Part(Units.brief((double) progress.records()) + " rows", done < 0 ? 8 : 3));
    }
    if (loading) {
      parts.add(new Part(Units.brief(progress.records() / seconds) + " rows/s", 6));
      parts.add(new Part(Units.size(progress.bytes() / seconds) + "/s", 2));
      if (done > 0) {
        parts.add(
            new Part(
                Units.time(Duration.ofMillis((long) (1000 * seconds * (1 - done) / done)))
                    + " left",
                5));
      }
      parts.add(new Part("queue " + progress.queued() + "/" + progress.queueLimit(), 1));
    } else {
      parts.add(new Part(Units.time(progress.elapsed()), 4));
    }
    if (loading || progress.rejected() > 0) {
      parts.add(
          new Part(
              Units.brief((double) progress.rejected()) + " rejected",
              progress.rejected() > 0 ? 7 : 1));
    }
    return parts;
  }
}
