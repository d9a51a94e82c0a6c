package dev.sluice.internal.encode;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SeenIntegersTest {
  @ParameterizedTest
  @ValueSource(longs = {0, -1, 63, 64, -32_768, 32_767, 32_768, Long.MIN_VALUE, Long.MAX_VALUE})
  void noticesOnlyARepeat(long repeated) {
    var seen = new SeenIntegers();
    seen.add(LongStream.range(-40_000, 40_000).toArray(), 80_000);
    seen.add(new long[] {Long.MIN_VALUE, Long.MAX_VALUE, repeated}, 2);
    assertThat(seen.areDistinct()).isTrue();

    seen.add(new long[] {repeated, 50_000}, 2);
    seen.add(new long[] {50_001}, 1);
    assertThat(seen.areDistinct()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(ints = {2048, 2049})
  void givesUpBeyondItsMemory(int count) {
    var seen = new SeenIntegers();
    seen.add(LongStream.range(0, count).map(n -> n << 20).toArray(), count);

    assertThat(seen.areDistinct()).isEqualTo(count == 2048);
  }
}
