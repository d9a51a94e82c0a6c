package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.internal.report.Reports;
import dev.sluice.report.Progress;
import java.time.Duration;
import java.util.OptionalDouble;
import org.junit.jupiter.api.Test;

class ProgressDisplayTest {
  private static final Progress HALFWAY =
      new Reports.Progress(
          Progress.LOADING,
          2_000_000,
          200L << 20,
          OptionalDouble.of(0.5),
          12,
          2,
          4,
          Duration.ofSeconds(4));

  @Test
  void aWideLineShowsEverything() {
    assertThat(ProgressDisplay.line(HALFWAY, 120, true))
        .isEqualTo(
            "50%  [##########----------]  2.0M rows  500k rows/s  50.0 MB/s  4.0 s left  queue 2/4  12 rejected");
  }

  @Test
  void aNarrowLineKeepsWhatMattersMost() {
    assertThat(ProgressDisplay.line(HALFWAY, 39, true)).isEqualTo("50%  500k rows/s  12 rejected");
  }

  @Test
  void aLaterPhaseIsNamed() {
    var building =
        new Reports.Progress(
            "building index 1 of 2",
            1000,
            1,
            OptionalDouble.of(1),
            0,
            0,
            4,
            Duration.ofSeconds(75));
    assertThat(ProgressDisplay.line(building, 80, true))
        .isEqualTo("building index 1 of 2  1,000 rows  1 min 15 s");
  }
}
