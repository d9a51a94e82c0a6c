package dev.sluice.internal.lane;

import static dev.sluice.internal.lane.CopyLengths.LONG;
import static dev.sluice.internal.lane.CopyLengths.SHORT;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class CopyLengthsTest {
  @Test
  void areShortUntilTheLoadHasHadHalfOfTheSharedBuffers() {
    var lengths = new CopyLengths(6 * SHORT, Duration.ofMillis(1));
    assertThat(LongStream.generate(() -> lengths.after(SHORT)).limit(4))
        .containsExactly(SHORT, SHORT, LONG, LONG);
  }

  @Test
  void areLongForADistantServer() {
    assertThat(new CopyLengths(100 * SHORT, Duration.ofMillis(20)).after(SHORT)).isEqualTo(LONG);
  }
}
