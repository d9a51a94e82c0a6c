package dev.sluice;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.internal.report.Reports;
import dev.sluice.options.Method;
import dev.sluice.report.Trial;
import java.util.List;
import org.junit.jupiter.api.Test;

class TuningTest {
  private static Trial trial(String label, double rate) {
    return new Reports.Trial(label, Method.COPY, new Reports.Batching(1, 1, 1, 1), List.of(rate));
  }

  @Test
  void aServerThatSlowsDownBetweenTheSeriesShowsNoGain() {
    List<Trial> trials =
        List.of(
            trial("defaults", 100),
            trial("workers 4", 125),
            trial("defaults again", 50),
            trial("best together", 50));
    var tuning = new Reports.Tuning("public.t", 1, trials, trials.get(0));
    assertThat(trials.stream().map(tuning::gain)).containsExactly(1.0, 1.25, 1.0, 1.0);
  }
}
